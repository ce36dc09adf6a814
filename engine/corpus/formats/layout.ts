import Papa from "papaparse";
import { limits } from "../../limits.ts";
import { foldName } from "../../wording.ts";
import type { ReadOptions } from "../table.ts";

/** How a delimited file is laid out. */
export interface Layout {
  separator: string;
  /** Records above the first row of data, empty ones aside. */
  preamble: number;
  /** Whether the last of those names the columns. */
  hasHeader: boolean;
}

interface Candidate extends Layout {
  /** Compared from first to last; higher is better. */
  merits: number[];
}

const SEPARATORS = [",", "\t", ";", "|"];
const USUAL_NAMES = ["id", "text", "label"];
const TITLE_LINES = 2;
const SAMPLE_RECORDS = 200;
const SAMPLE_CHARACTERS = 2 ** 21;

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

export function parserOptions(separator: string, quote: boolean | undefined): Papa.ParseConfig<string[]> {
  // Papa's fast mode splits on separators and line ends alone, which is what "no quoting" means.
  return { delimiter: separator, newline: "\n", fastMode: quote === false };
}

/** Tries each separator on the top of the file, and keeps the one that makes the best table of it. */
export function findLayout(text: string, usualSeparator: string, options: ReadOptions): Layout {
  const top = text.slice(0, SAMPLE_CHARACTERS);
  const sample = (separator: string): string[][] =>
    Papa.parse<string[]>(top, { ...parserOptions(separator, options.quote), preview: SAMPLE_RECORDS }).data.filter(
      (record) => !record.every(isBlank),
    );
  const best = [...new Set([usualSeparator, ...SEPARATORS])]
    .map((separator) =>
      options.columns
        ? withGivenColumns(sample(separator), separator, options.columns, options.expectedColumns ?? [])
        : withHeader(sample(separator), separator, options.expectedColumns ?? []),
    )
    .reduce((leader, rival) => (outranks(rival, leader) ? rival : leader));

  const table = sample(best.separator).slice(best.hasHeader ? best.preamble - 1 : 0);
  const spaced = `${best.separator} `;
  const padded = table.length > 0 && table[0].length > 1 && table[0].slice(1).every((cell) => cell.startsWith(" "));
  const paddedThroughout =
    padded &&
    sample(spaced)
      .slice(best.preamble)
      .every((record) => record.length === table[0].length);
  return { ...best, separator: paddedThroughout ? spaced : best.separator };
}

function outranks(rival: Candidate, leader: Candidate): boolean {
  const deciding = rival.merits.findIndex((merit, index) => merit !== leader.merits[index]);
  return deciding >= 0 && rival.merits[deciding] > leader.merits[deciding];
}

function shareWithWidth(records: string[][], width: number): number {
  return records.filter((record) => record.length === width).length / Math.max(1, records.length);
}

function countNames(record: string[], names: string[]): number {
  const cells = new Set(record.map(foldName));
  return new Set(names.map(foldName).filter((name) => cells.has(name))).size;
}

// A project without headers may still have a dev, test or input file that has one.
function withGivenColumns(records: string[][], separator: string, columns: string[], expected: string[]): Candidate {
  const [first = []] = records;
  const hasHeader = countNames(first, [...columns, ...expected, ...USUAL_NAMES]) * 2 >= Math.max(1, first.length);
  const width = hasHeader ? records[0].length : columns.length;
  return {
    separator,
    hasHeader,
    preamble: Number(hasHeader),
    merits: [Number(hasHeader), shareWithWidth(records, width)],
  };
}

function withHeader(records: string[][], separator: string, expected: string[]): Candidate {
  const top = records.slice(0, limits.preambleLines + 1);
  const firstFull = Math.max(0, top.findIndex(fillsTable(records)));
  // Below the first full record, one usual name is a header's only if it is near the top and isn't a repeated value.
  const isRepeated = records.filter((record) => countNames(record, USUAL_NAMES) > 0).length > 1;
  const names = top.map((record, index) => {
    const usual = countNames(record, USUAL_NAMES);
    const isCredible = usual > 1 || index <= firstFull || (index <= TITLE_LINES && !isRepeated);
    return 2 * countNames(record, expected) + (isCredible ? usual : 0);
  });
  const mostNames = Math.max(0, ...names);
  const header = mostNames > 0 ? names.indexOf(mostNames) : firstFull;
  const width = records[header]?.length ?? 0;
  const table = records.slice(header);
  const evenness = width > 1 ? (shareWithWidth(table, width) * table.length) / records.length : 0;
  return { separator, hasHeader: true, preamble: header + 1, merits: [mostNames, evenness] };
}

/** A title is shorter than the table below it, even where a spreadsheet has padded it with empty cells. */
function fillsTable(records: string[][]): (record: string[]) => boolean {
  const extent = (record: string[]): number => record.findLastIndex((cell) => !isBlank(cell)) + 1;
  const typical = records.map(extent).sort((a, b) => a - b)[Math.floor(records.length / 2)];
  return (record) => extent(record) >= typical && 2 * record.filter((cell) => !isBlank(cell)).length >= typical;
}
