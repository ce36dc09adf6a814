// Finds the tags in a cell, however a file writes them.
import { cellText, tryParseJson } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";

/** The separators that people put between tags, the least likely inside a tag's name first. */
const SEPARATORS = [/\r?\n/, /\|/, /;/, /[,，、]/, /\t/, /\//, /\s+/];
/** A list as Python, R or a database prints it: `['a', 'b']`, `['a' 'b']`, `c("a", "b")`, `{a,b}` or `<a><b>`. */
const BRACKETED = /^(?:c?\((.*)\)|\[(.*)\]|\{(.*)\}|<(.*)>)$/s;
const QUOTED = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;
const NO_TAGS = /^(?:none|set\(\)|character\(0\))$/i;

/**
 * The entries of a cell, each to be read as one tag. A text is split at the first separator that leaves only known
 * names, so a tag may have a comma or a space in it. If none does, the first that occurs shows the unknown name.
 */
export function entriesOf(cell: Cell, isKnown: (entry: string) => boolean): Cell[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== "string" || isKnown(cell)) return [cell];
  const text = cell.trim();
  if (NO_TAGS.test(text)) return [];
  const json = text.startsWith("[") ? tryParseJson(text) : undefined;
  if (Array.isArray(json)) return json;
  const inner = BRACKETED.exec(text)?.slice(1).join("").replaceAll("><", "|");
  const quoted = Array.from(inner?.matchAll(QUOTED) ?? [], ([, single, double]) =>
    (single ?? double).replace(/\\(.)/g, "$1"),
  );
  if (quoted.length > 0) return quoted;
  const list = inner ?? text;
  if (isKnown(list) && list.trim() !== "") return [list];
  const splits = SEPARATORS.filter((separator) => separator.test(list)).map((separator) =>
    list
      .split(separator)
      .map((entry) => entry.trim())
      .filter(Boolean),
  );
  return splits.find((entries) => entries.every(isKnown)) ?? splits[0] ?? (list === "" ? [] : [cellText(list)]);
}
