// Compares the tables that are found in PDFs with those of the same documents in HTML.
//
//   npm run build && npx tsx test/bench/pdf-tables.ts PDF_FOLDER HTML_FOLDER [--misses]
import fs from "node:fs";
import path from "node:path";
import type { StructuredText, TableCell } from "../../engine/core/documents/structure.ts";
import { counted, percent } from "../../engine/core/wording.ts";
import { readHtml } from "../../engine/data/formats/documents/html/read.ts";
import { readPdf } from "../../engine/data/formats/documents/pdf/read.ts";

type Cell = TableCell & { lines: string[]; text: string };

/** Converters differ in spaces, dashes and signs, so only ASCII letters, digits and points are compared. */
const fold = (text: string): string => text.toLowerCase().replace(/[^a-z\d.]/g, "");
const isNumber = (line: string): boolean => /^\d+(\.\d+)?$/.test(line);
const isLabel = (line: string): boolean => /[a-z]{8}/.test(line);
const shareRow = (a: Cell, b: Cell): boolean => a.table === b.table && a.row < b.row + b.rows && b.row < a.row + a.rows;
const isAbove = (a: Cell, b: Cell): boolean =>
  a.table === b.table && a.row < b.row && a.column < b.column + b.columns && b.column < a.column + a.columns;

function cellsOf({ text, blocks }: StructuredText): Cell[] {
  return blocks
    .filter((block) => block.kind === "cell")
    .map((cell) => {
      const lines = text.slice(cell.start, cell.end).split("\n").map(fold).filter(Boolean);
      return { ...cell, lines, text: lines.join("") };
    });
}

const [pdfs, pages, option] = process.argv.slice(2);
const checks = new Map<string, boolean[]>();
let [pageCount, seconds] = [0, 0];
for (const name of fs.readdirSync(pdfs).sort()) {
  const note = (check: string, passed: boolean, what: string): void => {
    if (!checks.get(check)?.push(passed)) checks.set(check, [passed]);
    if (!passed && option === "--misses") console.log(`${name}\t${check}\t${what}`);
  };
  const expected = cellsOf(await readHtml(fs.readFileSync(path.join(pages, name.replace(/pdf$/, "html")))));
  const started = performance.now();
  const document = await readPdf(fs.readFileSync(path.join(pdfs, name)));
  seconds += (performance.now() - started) / 1000;
  pageCount += document.pages.length;
  const found = cellsOf(document);

  const labelOf = (cell: Cell): string | undefined =>
    expected.find((other) => shareRow(other, cell) && other.column < cell.column && isLabel(other.lines[0] ?? ""))
      ?.lines[0];
  for (const cell of expected) {
    const [label, [value]] = [labelOf(cell), cell.lines];
    const next = expected.find((other) => shareRow(other, cell) && other.column === cell.column + cell.columns);
    if (label === undefined || !isNumber(value)) continue;
    const rowOf = (each: Cell): string => found.flatMap((other) => (shareRow(other, each) ? other.text : [])).join("");
    const matches = found.filter((each) => each.lines.includes(value) && rowOf(each).includes(label));
    note("the row holds the label", matches.length > 0, `${label} ${value}`);

    const header = expected.find((other) => other.row === 1 && isAbove(other, cell))?.lines[0];
    if (
      header &&
      !expected.some((other) => other.table === cell.table && other.row === 1 && isNumber(other.lines[0]))
    ) {
      const isHeaded = matches.some((each) =>
        found.some((other) => isAbove(other, each) && other.text.includes(header)),
      );
      note("and the header is above", isHeaded, `${label} ${value} ${header}`);
    }
    const foreign = expected
      .filter((other) => other.table === cell.table && !shareRow(other, cell) && isNumber(other.lines[0]))
      .flatMap((other) => labelOf(other) ?? [])
      .filter((other) => !expected.some((own) => shareRow(own, cell) && own.text.includes(other)));
    if (matches.length > 0) {
      const isAlone = matches.some((each) => !foreign.some((other) => rowOf(each).includes(other)));
      note("the row holds no other row's label", isAlone, `${label} ${value}`);
    }
    if (next?.lines[0]) {
      const both = value + next.lines[0];
      const isJoined = found.some(
        (each) => each.lines.some((line) => line.includes(both)) && rowOf(each).includes(label),
      );
      note("the next cell is kept apart", matches.length > 0 || !isJoined, `${label} ${both}`);
    }
  }
}
for (const [check, results] of checks)
  console.log(
    `${check}: ${percent(results.filter(Boolean).length / results.length)} of ${counted(results.length, "number")}`,
  );
console.log(`${counted(pageCount, "page")} in ${seconds.toFixed(1)} s`);
