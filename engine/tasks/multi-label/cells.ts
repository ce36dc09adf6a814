// Finds the tags in a cell, however a file writes them.
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { cellText, isObject } from "../../data/cells.ts";
import { flagOf } from "../../data/gold/tag-columns.ts";
import { parsedList } from "../../data/printed-list.ts";
import type { Cell } from "../../data/table.ts";

/** The separators that people put between tags, the least likely inside a tag's name first. doccano writes `#`. */
const SEPARATORS = [/\r?\n/, /[|｜]/, /[;；]/, /[,，、]/, /\t/, /#/, /\//, /[+&]/, /\s+/, /[|;,\n]/];
/** A list as R or a database prints it, or as people type it: `c("a", "b")`, `{a,"b c"}`, `[a, b]` or `<a><b>`. */
const BRACKETED = /^(?:c?\((.*)\)|\[(.*)\]|\{(.*)\}|<(.*)>)$/s;
const QUOTED_OR_BARE = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,;|][^,;|]*)/g;
const NO_TAGS = /^(?:none|set\(\)|character\(0\))$/i;

/**
 * The entries of a cell, each to be read as one tag. A text is split at the first separator that leaves only known
 * names, so a tag may have a comma or a space in it. If none does, the first that occurs shows the unknown name.
 */
export function entriesOf(cell: Cell, isKnown: (entry: string) => boolean): Cell[] {
  if (typeof cell === "string" && isKnown(cell)) return [cell];
  const value = parsedList(cell);
  if (Array.isArray(value)) return value;
  if (isObject(value)) {
    // Label Studio has `{"choices": ["a"]}`, and spaCy has `{"a": 1.0, "b": 0.0}`.
    if (Array.isArray(value.choices)) return value.choices;
    const areFlags = Object.values(value).every((each) => typeof flagOf(each) === "boolean");
    return areFlags ? Object.keys(value).filter((name) => flagOf(value[name])) : [value];
  }
  if (typeof value !== "string") return [value];
  const text = value.trim();
  if (NO_TAGS.test(text)) return [];
  const list = (BRACKETED.exec(text)?.slice(1).join("").replaceAll("><", "|") ?? text).trim();
  if (list === "" || isKnown(list)) return list === "" ? [] : [list];
  if (/(?:^|[,;|]\s*)["']/.test(list))
    return Array.from(
      list.matchAll(QUOTED_OR_BARE),
      ([, single, double, bare]) => bare?.trim() ?? (single ?? double).replace(/\\(.)/g, "$1"),
    );
  const splits = SEPARATORS.filter((separator) => separator.test(list)).map((separator) =>
    list
      .split(separator)
      .map((entry) => entry.trim())
      .filter(Boolean),
  );
  return splits.find((entries) => entries.every(isKnown)) ?? splits[0] ?? [list];
}

/** Whether the entries are a 0 or 1 for each tag, as scikit-learn and Hugging Face want them, and not tags' indexes. */
export function isMultiHot(entries: Cell[]): boolean {
  const texts = entries.map((entry) => cellText(entry).toLowerCase());
  const areFlags = texts.every((text) => /^(?:[01](?:\.0*)?|true|false)$/.test(text));
  return areFlags && (new Set(texts).size < texts.length || texts.some((text) => /^[tf]/.test(text)));
}

/** The tags that gold marks with a 1. Other entries stay as they are. */
export function withoutMultiHot(entries: Cell[], classes: string[]): Cell[] {
  if (!isMultiHot(entries)) return entries;
  // Of two tags, [0, 1] could be both or the second, and it has been read as both.
  if (entries.length === classes.length && classes.length > 2) return classes.filter((_, at) => flagOf(entries[at]));
  const cause =
    entries.length === classes.length
      ? "with two tags, [0, 1] could also be their indexes"
      : `there are ${classes.length} tags`;
  throw new InputError(
    `${quoted(cellText(entries))} seems to have a 0 or 1 for each tag, but ${cause}. List the tags' names.`,
  );
}
