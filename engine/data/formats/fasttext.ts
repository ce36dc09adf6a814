import { problem } from "../../core/problem.ts";
import { readText } from "../files/bytes.ts";
import { LINE_END } from "../files/decode.ts";
import { type Cells, fieldsOf, type Table } from "../table.ts";
import type { FileFormat, TextSource } from "./format.ts";

const PREFIX = "__label__";
const LABEL = /(?<!\S)__label__\S+[ \t]*/g;

export const fasttext: FileFormat = {
  signature: /^\s*__label__\S|^\s*[^\r\n`]*[ \t]__label__\S+[ \t]*\r?\n[^\r\n]*__label__\S/,
  read: async (source) => readLines(await readText(source), source),
  lines: { readStart: (text, source) => ({ table: readLines(text, source), layout: null }), readMore: readLines },
};

/** Each line is a row. Its words that start with `__label__` are its gold, and the others are its text. */
function readLines(text: string, { file, options }: TextSource): Table {
  const names = fieldsOf(options);
  const [records, lines] = [[] as Cells[], [] as number[]];
  let firstMixed: number | undefined;
  for (const [index, line] of text.split(LINE_END).entries()) {
    if (line.trim() === "") continue;
    const labels = [...new Set(line.match(LABEL)?.map((word) => word.trim().slice(PREFIX.length)))];
    const areTags = options.task === "multi-label" && labels.length > 0;
    if (labels.length > 1 && !areTags) firstMixed ??= index + 1;
    records.push([line.replace(LABEL, "").trim(), areTags ? labels : labels.length === 1 ? labels[0] : null]);
    lines.push(index + 1);
  }
  const message =
    'This line has several labels, and a row has one class. Such lines are rows without gold, unless you set "task": "multi-label".';
  return {
    file,
    columns: [names.text, names.label],
    records,
    lineOf: (record) => lines[record],
    mayCountFromOne: true,
    problems: firstMixed === undefined ? [] : [problem("unmatched-gold", message, { file, line: firstMixed })],
  };
}
