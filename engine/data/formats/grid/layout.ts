import Papa from "papaparse";
import { isEmpty } from "../../cells.ts";
import type { ReadOptions } from "../../table.ts";
import { findHeader, type HeaderPosition, SAMPLE_RECORDS, type ScoredPosition } from "./header.ts";

/** The separator, quoting and header of a CSV or TSV file. */
interface Layout extends HeaderPosition {
  separator: string;
  quote?: boolean;
}

const SEPARATORS = [",", "\t", ";", "|"];
const SAMPLE_CHARACTERS = 2 ** 21;

export function parserOptions(separator: string, quote: boolean | undefined): Papa.ParseConfig<string[]> {
  // Papa's fast mode splits on separators and line ends alone, which is what "no quoting" means.
  return { delimiter: separator, newline: "\n", fastMode: quote === false };
}

export function findLayout(text: string, usualSeparator: string, options: ReadOptions): Layout {
  const top = text.slice(0, SAMPLE_CHARACTERS);
  if (options.exemptsCsv) {
    const ordinary = bestLayout(top, usualSeparator, { ...options, quote: undefined, header: undefined });
    if (ordinary.hasHeader && (options.header !== false || ordinary.scores[0] > 0)) return ordinary;
  }
  return bestLayout(top, usualSeparator, options);
}

/** Tries each separator on the top of the file, and keeps the one that makes the best table of it. */
function bestLayout(top: string, usualSeparator: string, options: ReadOptions): Layout & ScoredPosition {
  const { quote } = options;
  const sample = (separator: string): string[][] =>
    Papa.parse<string[]>(top, { ...parserOptions(separator, quote), preview: SAMPLE_RECORDS }).data.filter(
      (record) => !record.every(isEmpty),
    );
  const best = [...new Set([usualSeparator, ...SEPARATORS])]
    .map((separator) => ({ separator, ...findHeader(sample(separator), options) }))
    .reduce((best, other) => (outranks(other, best) ? other : best));

  // Some files have a space after every separator. The separator then includes it.
  const table = sample(best.separator).slice(best.hasHeader ? best.preamble - 1 : 0);
  const spaced = `${best.separator} `;
  const padded = table.length > 0 && table[0].length > 1 && table[0].slice(1).every((cell) => cell.startsWith(" "));
  const isEven = (records: string[][]): boolean => records.every((record) => record.length === table[0].length);
  const ofSpaced = padded ? sample(spaced).slice(best.preamble) : [];
  // In `2,"a, b", c`, splitting at ", " would give as many cells, but other ones.
  const splitsQuotes =
    quote !== false && isEven(table) && ofSpaced.flat().some((cell) => cell.includes(`${best.separator}"`));
  const paddedThroughout = padded && isEven(ofSpaced) && !splitsQuotes;
  return { ...best, quote, separator: paddedThroughout ? spaced : best.separator };
}

function outranks(other: ScoredPosition, best: ScoredPosition): boolean {
  const deciding = other.scores.findIndex((score, index) => score !== best.scores[index]);
  return deciding >= 0 && other.scores[deciding] > best.scores[deciding];
}
