// Turns quick fixes into edits of lflens.json, which keep its comments and layout.

import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parseTree } from "jsonc-parser";
import { attempt } from "../../core/attempt.ts";
import { InputError } from "../../core/problem.ts";
import {
  type ConfigQuickFix,
  type Edit,
  type Fix,
  type Respelling,
  removal,
  type UseFrame,
} from "../../core/quick-fix.ts";
import { foldName, quoted } from "../../core/wording.ts";
import type { NotationName } from "../../data/notation/notation.ts";
import { VERBS } from "../advice/dependent.ts";
import { parseConfig } from "../config/config.ts";
import type { Config } from "../config/schema.ts";

/** `text` may be newer than the config in which the problem was found. */
export function fixConfig(quickFix: ConfigQuickFix, text: string): Fix | undefined {
  if (quickFix.kind === "respell") return respell(quickFix, text);
  const config = configIn(text);
  if (!config) return undefined;
  if (quickFix.kind === "learn-from-positives") return learnFromPositives(config, text);
  if (quickFix.kind === "set-notation")
    return setNotation(quickFix.column, quickFix.notation as NotationName, config, text);
  if (quickFix.kind === "use-frame") return switchToFrame(quickFix, config, text);
  if (quickFix.kind === "use-encoder") return switchEncoder(quickFix.encoder, config, text);
  if (quickFix.kind === "add-lf-file") return addLfFile(quickFix.file, config, text);
  const declared = config.dependencies;
  const { kind, from, to } = quickFix.dependency;
  const claim = `${quoted(from)} ${VERBS[kind]} ${quoted(to)}`;
  const index = declared.findIndex((each) => each.from === from && each.to === to && each.kind === kind);
  const path = ["dependencies", index];

  let fix: Fix | undefined;
  if (quickFix.kind === "declare") {
    if (declared.some((each) => each.from === from && each.to === to)) return undefined;
    fix = { title: `Declare that ${claim}`, edits: write(["dependencies", -1], quickFix.dependency, text) };
  } else if (quickFix.kind === "redirect") {
    const { end, dependency, name } = quickFix;
    fix = respell({ kind: "respell", part: "value", path: [...path, end], from: dependency[end], to: name }, text);
  } else {
    const node = nodeAt(text, path);
    fix = node && { title: `Remove the dependency that ${claim}`, edits: removeItem(node, text) };
  }
  return fix && configIn(applyEdits(text, fix.edits)) ? fix : undefined;
}

/** Returns nothing if the config has an error. */
function configIn(text: string): Config | undefined {
  const parsed = attempt(InputError, () => parseConfig(text));
  return parsed instanceof InputError ? undefined : parsed.config;
}

function nodeAt(text: string, path: Respelling["path"]): Node | undefined {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

function respell({ part, path, from, to }: Respelling, text: string): Fix | undefined {
  const value = nodeAt(text, path);
  const node = part === "key" ? value?.parent?.children?.[0] : value;
  if (node?.value !== from || (part === "key" && nodeAt(text, [...path.slice(0, -1), to]))) return undefined;
  return {
    title: `Change ${quoted(from)} to ${quoted(to)}`,
    edits: [{ offset: node.offset, length: node.length, content: JSON.stringify(to) }],
  };
}

function learnFromPositives(config: Config, text: string): Fix | undefined {
  const loss = "positive-unlabelled";
  if (!config.classBalance || config.endModel.loss === loss) return undefined;
  return {
    title: "Train the end model by positive-unlabelled learning",
    edits: write(["endModel", "loss"], loss, text),
  };
}

function addLfFile(file: string, config: Config, text: string): Fix | undefined {
  const globs = [config.lfs].flat();
  if (globs.includes(file)) return undefined;
  const isList = nodeAt(text, ["lfs"])?.type === "array";
  return {
    title: `Add ${file} to "lfs" in lflens.json`,
    edits: isList ? write(["lfs", -1], file, text) : write(["lfs"], [...globs, file], text),
  };
}

function switchEncoder(encoder: string, config: Config, text: string): Fix | undefined {
  if (config.endModel.encoder === encoder) return undefined;
  return { title: `Use the multilingual encoder ${encoder}`, edits: write(["endModel", "encoder"], encoder, text) };
}

const NOTATION_TITLES: Record<NotationName, string> = {
  "day-first": "with the day first",
  "month-first": "with the month first",
  "year-first": "with the year first",
  "serial-days": "as a spreadsheet's dates",
  "unix-seconds": "as seconds since 1970",
  "unix-milliseconds": "as milliseconds since 1970",
  "unix-microseconds": "as microseconds since 1970",
  "unix-nanoseconds": "as nanoseconds since 1970",
  "time-of-day": "as times of day",
  "decimal-point": "as numbers with a decimal point",
  "decimal-comma": "as numbers with a decimal comma",
  text: "as text",
};

function setNotation(column: string, notation: NotationName, config: Config, text: string): Fix | undefined {
  if (config.notation?.[column] === notation) return undefined;
  return {
    title: `Read ${quoted(column)} ${NOTATION_TITLES[notation]}`,
    edits: write(["notation", column], notation, text),
  };
}

function switchToFrame({ corpus, dev, test, renamed }: UseFrame, config: Config, text: string): Fix | undefined {
  if (config.corpus === corpus) return undefined;
  const renaming = (name: string): UseFrame["renamed"][number] | undefined =>
    renamed.find(({ from }) => foldName(from) === foldName(name));
  const newName = (name: string): string => renaming(name)?.to ?? name;
  const changes: Setting[] = Object.entries({ corpus, dev, test }).flatMap(([key, value]) =>
    value ? [[[key], value]] : [],
  );
  for (const role of ["id", "text", "label", "bag"] as const) {
    const name = config.fields[role];
    const change = typeof name === "string" && renaming(name);
    // A gold column that the corpus lacks may still be in the dev or test rows.
    const isKept = role === "label" && (config.dev ?? config.test);
    if (change && (change.to || !isKept)) changes.push([["fields", role], change.to]);
  }
  if (config.voteColumns.some((name) => newName(name) !== name))
    changes.push([["voteColumns"], config.voteColumns.map(newName)]);
  const content = withSettings(text, changes);
  return { title: `Use the script's own rows: ${corpus}`, edits: [{ offset: 0, length: text.length, content }] };
}

/** A key of lflens.json, and its new value. */
export type Setting = [path: Respelling["path"], value: unknown];

export function withSettings(text: string, settings: Setting[]): string {
  return settings.reduce((latest, [path, value]) => applyEdits(latest, write(path, value, latest)), text);
}

function write(path: Respelling["path"], value: unknown, text: string): Edit[] {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return modify(text, path, value, { formattingOptions });
}

/**
 * Removes a row of a list, with one comma. jsonc-parser's `modify` would remove neighbouring comments too, and breaks
 * a list that ends on its last row's line.
 */
function removeItem(item: Node, text: string): Edit[] {
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  };
  const end = item.offset + item.length;
  const previous = item.parent?.children?.findLast(({ offset }) => offset < item.offset);
  const comma = commaAfter(item) ?? (previous && commaAfter(previous));
  if (comma === end) return [removal(text, item.offset, end + 1)];
  return [removal(text, item.offset, end), ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: "" }])];
}
