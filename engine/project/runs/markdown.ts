// Markdown that also reads as plain text, since its tables are padded.

/** One longer cell must not widen its whole column. */
const MOST_PADDING = 40;
/** What Markdown could read as emphasis, code, HTML, a link, a formula or the edge of a cell. */
const MARKUP = /[\\`*_[\]<>|&~$@]|:(?=\/\/)|(?<=www)\./gi;

/** A heading, a sentence and a table. A section without lines is left out. */
export function section(title: string, about: string, head: string[], lines: string[][]): string[] {
  if (lines.length === 0) return [];
  const [names, ...body] = [head, ...lines].map((line) => line.map(escaped));
  const widths = names.map((name, column) =>
    Math.min(MOST_PADDING, Math.max(name.length, ...body.map((line) => line[column].length), 3)),
  );
  const table = [names, widths.map((width) => "-".repeat(width)), ...body].map(
    (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`,
  );
  return [`## ${title}`, escaped(about), table.join("\n")];
}

/** Users' text stays text: on one line, without markup, and without control codes for a terminal. */
export function escaped(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").replace(MARKUP, "\\$&");
}
