import Papa from "papaparse";
import { argmax } from "../../analysis/math/arithmetic.ts";
import { InputError } from "../../core/problem.ts";
import { decode, withLineFeeds } from "../files/decode.ts";

/** On a tie the earlier separator wins, since names contain it more rarely. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_RECORDS = 200;

export interface Line {
  /** The cells are trimmed, and empty ones at the end are dropped. */
  cells: string[];
  line: number;
}

/** Reads a hand-made list of names or pairs, which may or may not have a header. Empty lines are left out. */
export function readLooseTable(bytes: Buffer, file: string, { isList = false } = {}): Line[] {
  // The parser takes spaces after a closing quote only before a separator or a line's end.
  const text = `${withLineFeeds(decodeOrAdvise(bytes, file))}\n`;
  const parse = (delimiter: string, preview?: number): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(text, {
      delimiter,
      newline: "\n",
      preview,
      fastMode: delimiter === "\t" && !/(^|\t)".*"(\t|$)/m.test(text),
    });
  const splitLines = SEPARATORS.map(
    (separator) =>
      parse(separator, SAMPLE_RECORDS).data.filter((cells) => cells.filter((cell) => cell.trim()).length > 1).length,
  );
  const { data, errors } = parse(isList ? "\t" : SEPARATORS[argmax(splitLines)]);
  if (errors.length > 0)
    throw new InputError("A quote opens a cell here and is not closed at the cell's end.", {
      file,
      line: text.slice(0, errors[0].index).split("\n").length,
    });
  return data.flatMap((record, index) => {
    const cells = record.map((cell) => cell.trim());
    return cells.some(Boolean) ? { cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), line: index + 1 } : [];
  });
}

/** The config's `encoding` is about data files, so the usual advice would mislead. */
function decodeOrAdvise(bytes: Buffer, file: string): string {
  try {
    return decode(bytes, file);
  } catch (error) {
    throw new InputError("This line is not valid UTF-8. Save the file as UTF-8.", (error as InputError).location);
  }
}
