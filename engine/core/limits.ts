/** Past these, input is refused with a message. docs/data.md lists them. */
export const limits = {
  /** The rows in a corpus. Each takes some 60 bytes of memory. */
  rows: 100_000_000,
  /** The size of one row in a file that is read in parts. */
  rowBytes: 64 * 2 ** 20,
  /** How many times its size a gzipped file may unpack to, once that is past `fileBytes`. */
  unpacking: 200,
  /** The unpacked size of a file that is read whole: a little under the longest string that V8 can hold. */
  fileBytes: 500 * 2 ** 20,
  /** The memory of the thread that reads a workbook or a SQLite file. */
  readerMegabytes: 3072,
  /** How long that thread may work without giving a row, as it would on a view that never ends. */
  readerSeconds: 600,
  /** The pages of one PDF. */
  pages: 5000,
  /** The memory and the time in which one document must be read. */
  documentMegabytes: 2048,
  documentSeconds: 300,
  /** The size of a document's HTML, or of a Word file's unpacked XML. */
  markupBytes: 64 * 2 ** 20,
  /** The depth of a document's elements. Old pages reach hundreds, with tags that they never close. */
  elementNesting: 2000,
  /** The columns that one cell covers. A wider span is cut to this, as browsers do. */
  columnSpan: 1000,
  columns: 20_000,
  /** The LFs in one file, or in one array of votes. */
  lfs: 100_000,
  /** The depth of arrays and objects in one JSON row. */
  nesting: 64,
  /** Votes are stored as 16-bit integers. */
  classes: 30_000,
  /** Lines of titles and notes above a table's header. */
  preambleLines: 30,
  /** The candidate pairs in one document. A full paper with 200 chemicals and 200 diseases fits. */
  pairsInDocument: 50_000,
  /** The same where a filter prunes them, and counted before it does. */
  pairsBeforeFilter: 1_000_000,
  pairsInFile: 5_000_000,
  /** The pixels of one picture, as its header gives them. The largest photos that phones take just fit. */
  picturePixels: 200_000_000,
  pictureBytes: 256 * 2 ** 20,
  /** The depth of brackets, calls and `not` in one rule. docs/rules.md lists this and the next three. */
  ruleNesting: 64,
  /** The size of a file of rules, or of a file of phrases that they read. */
  ruleFileBytes: 16 * 2 ** 20,
  /** The size of a file of names in which a rule finds spans. */
  dictionaryBytes: 128 * 2 ** 20,
  /** The length of a rule's regular expression. */
  patternLength: 10_000,
} as const;

/** The seconds that an LF may spend on one row, unless `timeout` in lflens.json says otherwise. */
export const TIMEOUTS = { usual: 5, onDemand: 60 };
