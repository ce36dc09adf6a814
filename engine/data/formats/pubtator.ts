import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { checkOffsets, RawText } from "../candidates/offsets.ts";
import { readText } from "../files/bytes.ts";
import { LINE_END } from "../files/decode.ts";
import { type Cell, fieldsOf, type ReadOptions, type Table } from "../table.ts";
import { withMentionsAsGold } from "./annotations/mentions-as-gold.ts";
import type { DataFile, FileFormat } from "./format.ts";

const TEXT_LINE = /^([^|\t]+)\|([ta])\|(.*)$/is;
const WHOLE = /^\d+$/;

interface Document {
  id: string;
  line: number;
  title: string;
  abstract?: string;
  /** The text for checking offsets. It is made at the first mention, when the abstract has been read. */
  raw?: RawText;
  mentions: Cell[];
  relations: Cell[];
}

const textOf = ({ title, abstract }: Document): string => (abstract ? `${title} ${abstract}` : title);

export const pubtator: FileFormat = {
  extension: /\.pubtator(?:\.txt)?$/,
  signature: /^(?:\s*# [^\r\n]*[\r\n])*\s*[^|\s]+\|t\|/,
  read: async (source) => readPubTator(await readText(source), source),
};

/** Each document is a record. Its text is the title, a space and the abstract, which is how the offsets count. */
function readPubTator(text: string, { file, options }: DataFile): Table {
  const readsSpans = options.task === "spans";
  if (!readsSpans) requireCandidates("A PubTator file", file, options);
  const documents: Document[] = [];
  for (const [index, line] of text.split(LINE_END).entries()) {
    if (line.trim() === "" || line.startsWith("# ")) continue;
    const fail = (reason: string): never => {
      throw new InputError(reason, { file, line: index + 1 });
    };
    const [, textId, part, content] = TEXT_LINE.exec(line) ?? [];
    if (part?.toLowerCase() === "t") {
      documents.push({ id: textId.trim(), line: index + 1, title: content, mentions: [], relations: [] });
      continue;
    }
    const cells = line.trimEnd().split("\t");
    const isMention = cells.length >= 5 && WHOLE.test(cells[1].trim()) && WHOLE.test(cells[2].trim());
    const isRelation =
      (cells.length === 4 || cells.length === 5) &&
      !/^-?\d*$/.test(cells[1].trim()) &&
      cells.every((cell) => cell.trim());
    if (!part && !isMention && !isRelation)
      fail(
        "This is no line of PubTator. One is ID|t|title or ID|a|abstract, or has tabs between ID, start, end, text, type and concept, or between ID, relation and two concepts.",
      );
    const [document, id] = [documents.at(-1), (textId ?? cells[0]).trim()];
    if (document?.id !== id)
      return fail(
        `This line is about document ${quoted(id)}, but ${document ? `the title above it is that of ${quoted(document.id)}` : "no title comes before it"}.`,
      );
    if (part) {
      if (document.abstract !== undefined || document.raw) fail("A document has one abstract, right below its title.");
      document.abstract = content;
    } else if (isMention) {
      const [, start, end, spelled, type, concept = ""] = cells;
      document.raw ??= new RawText(textOf(document));
      const fault = checkOffsets(document.raw, Number(start), Number(end), spelled);
      if (fault) fail(fault);
      document.mentions.push({ start: Number(start), end: Number(end), type, id: concept });
    } else document.relations.push([cells[2], cells[3], cells[1]]);
  }
  const table: Table = {
    file,
    columns: [fieldsOf(options).id, fieldsOf(options).text, "title", "mentions", "relations"],
    records: documents.map((each) => [each.id, textOf(each), each.title, each.mentions, each.relations]),
    lineOf: (record) => documents[record]?.line,
    problems: [],
  };
  return readsSpans ? withMentionsAsGold(table, options) : table;
}

/** Without candidates, each document would be a row, and LFs could read its relations, which are the gold. */
export function requireCandidates(subject: string, file: string, { hasCandidates }: ReadOptions): void {
  if (hasCandidates) return;
  throw new InputError(
    `${subject} is read as pairs of entities. Name their types in lflens.json, as in "candidates": { "pair": ["Chemical", "Disease"] }. To tag the entities themselves, set "task": "spans".`,
    { file },
  );
}
