// Writes a suggested LF into a Python file, with its imports and its entry in the applier's list.

import type { AnswerSpace } from "../../analysis/answers.ts";
import { type AnyClue, helperOf } from "../../analysis/suggestions/clue.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Edit } from "../../core/quick-fix.ts";
import { claimName } from "../../core/wording.ts";
import { type DraftedVote, draftedVote } from "../lf-files/drafted-vote.ts";
import { wordsForName } from "../lf-files/naming.ts";
import type { LfWriter } from "../lf-files/runner.ts";
import { stringLiteral } from "./editing/characters.ts";
import { type Condition, conditionOf } from "./editing/condition.ts";
import { appliedLists, literalsIn } from "./editing/lists.ts";
import { ancestorsOf, childrenOf, itemsOf, type Node, Source } from "./editing/source.ts";
import { spanLfOf } from "./editing/span-lf.ts";
import { decoratedLfs, spellVote } from "./editing/votes.ts";

type Insertion = [offset: number, content: string];

const GAP = "\n\n\n";
const LONGEST_LINE = 88;

export const writeLf: LfWriter = ({ clue, className }, { text, answers, lfNames, ...data }) => {
  const source = new Source(text);
  // Python reads a name in its compatibility form.
  const taken = new Set([...lfNames, ...(text.normalize("NFKC").match(/\p{XID_Continue}+/gu) ?? [])]);
  const name = claimName(nameOf(clue), taken);
  const list = appliedLists(source).at(-1);
  const place = placeFor(source, list);

  const imports = new Map<string, string>();
  const imported = (wanted: string, origin: RegExp, statement: string): string => {
    const bound = source.globalsBefore(place.offset).map((binding) => source.textOf(binding));
    const present = bound.find((each) => origin.test(source.originOf(each) ?? ""));
    if (present) return present;
    const isFree = source.bindingsOf(wanted).length === 0 || origin.test(source.originOf(wanted) ?? "");
    const alias = isFree ? wanted : claimName(wanted, new Set(taken));
    imports.set(wanted, isFree ? statement : `${statement} as ${alias}`);
    return alias;
  };
  const local = (name: string): string =>
    imported(name, new RegExp(`^lflens\\.${name}$`), `from lflens import ${name}`);
  const helper = clue.kind === "like" ? "is_like" : helperOf(clue);
  const module = (name: string): string => imported(name, new RegExp(`^${name}$`), `import ${name}`);
  const byIndex = (index: number): string => spellVote(source, index, answers.classes, place.offset);
  const vote = (): string => voteOf(draftedVote(className, answers), answers, byIndex, local);
  const asFunction = (): string => {
    const condition = conditionOf(clue, data, module, local);
    const decorator = imported(
      "labeling_function",
      /^snorkel\.labeling\.(lf\.(core\.)?)?labeling_function$/,
      "from snorkel.labeling import labeling_function",
    );
    return [`@${decorator}()`, `def ${name}(x):`, ...bodyOf(condition, vote(), byIndex(NONE))].join("\n");
  };
  const code =
    answers.shape === "spans" ? `${name} = ${spanLfOf(clue, data.rows, vote(), module, local)}` : asFunction();

  const header = [...imports.values()].join("\n");
  const importsEnd = endOfImports(source, place.offset);
  const insertions: Insertion[] = [
    [importsEnd ?? place.offset, header && importsEnd !== undefined ? `\n${header}` : ""],
    [place.offset, place.before + (header && importsEnd === undefined ? header + GAP : "") + code + place.after],
    ...(list ? entryIn(source, list, name) : []),
  ];
  return { name, code: `${code}\n`, helper, edits: toEdits(insertions, text.includes("\r\n") ? "\r\n" : "\n") };
};

function bodyOf({ setUp, test }: Condition, vote: string, abstain: string): string[] {
  const oneLine = `return ${vote} if ${test} else ${abstain}`;
  const answer =
    oneLine.length + 4 <= LONGEST_LINE ? [oneLine] : [`if ${test}:`, `    return ${vote}`, `return ${abstain}`];
  return [...(setUp ? [setUp] : []), ...answer].map((line) => `    ${line}`);
}

/** A plain class goes by its index, as Snorkel needs, and all else by name. */
function voteOf(
  { name, isAgainst }: DraftedVote,
  { shape, classes }: AnswerSpace,
  byIndex: (index: number) => string,
  local: (name: string) => string,
): string {
  if (name === undefined) return local("NO_ENTITY");
  if (isAgainst) return `${local("against")}(${stringLiteral(name)})`;
  return shape === "one" && classes.includes(name) ? byIndex(classes.indexOf(name)) : stringLiteral(name);
}

function nameOf(clue: AnyClue): string {
  const [verb, ...words] = wordsForName(clue);
  const name = [verb, ...words].join("_").normalize("NFKC");
  return words.length > 0 && /^\p{XID_Continue}+$/u.test(name) ? name : `${verb}_symbol`;
}

/** The LF goes before the list that must hold it, or else after the last LF, or else at the end of the file. */
function placeFor(source: Source, list: Node | undefined): { offset: number; before: string; after: string } {
  const { text } = source;
  const breaksFor = (offset: number): string => {
    const above = text.slice(0, offset);
    return above.trim() === "" ? "" : GAP.slice(above.slice(above.trimEnd().length).split("\n").length - 1);
  };
  if (list) {
    let first = ancestorsOf(list).at(-2) as Node;
    const isHeading = (node: Node | null): node is Node =>
      /^#(?!!|.*coding[:=]| ?%%).*\r?\n$/.test(text.slice(source.lineStart(node?.from ?? first.from), first.from));
    while (isHeading(first.prevSibling)) first = first.prevSibling;
    const offset = source.lineStart(first.from);
    return { offset, before: breaksFor(offset), after: GAP };
  }
  const last = decoratedLfs(source).at(-1);
  if (last) return { offset: source.endOf(last), before: GAP, after: "" };
  return { offset: text.length, before: breaksFor(text.length), after: "\n" };
}

/** The end of the file's first run of imports, if that is before `offset`. It includes any from `__future__`. */
function endOfImports(source: Source, offset: number): number | undefined {
  const statements = childrenOf(source.top).filter(({ name, to }) => name !== "Comment" && to <= offset);
  const isImport = (node: Node | undefined): boolean => node?.name === "ImportStatement";
  const last = statements.find((node, at) => isImport(node) && !isImport(statements[at + 1]));
  return last && source.endOf(last);
}

function entryIn(source: Source, list: Node, name: string): Insertion[] {
  const literal = literalsIn(source, list).at(-1);
  if (!literal) {
    const isTight = /^(VariableName|CallExpression|MemberExpression|Array\w+|(Tuple|Parenthesized)Expression)$/.test(
      list.name,
    );
    return [
      [list.from, isTight ? "[*" : "[*("],
      [list.to, `${isTight ? "" : ")"}, ${name}]`],
    ];
  }
  const last = itemsOf(literal).at(-1);
  if (!last) return [[literal.from + 1, name]];
  const indent = source.text.slice(source.lineStart(last.from), last.from);
  const lineEnd = source.endOf(last);
  if (indent.trim() !== "" || lineEnd >= literal.to) return [[last.to, `, ${name}`]];
  const comma = literal.getChildren(",").find(({ from }) => from >= last.to);
  if (comma && comma.from > lineEnd) return [[last.to, `, ${name}`]];
  return [
    [last.to, comma ? "" : ","],
    [lineEnd, `\n${indent}${name},`],
  ];
}

/** Insertions at one offset become one edit, since editors differ in how they would order them. */
function toEdits(insertions: Insertion[], lineEnd: string): Edit[] {
  const contents = new Map<number, string>();
  for (const [offset, content] of insertions)
    if (content) contents.set(offset, (contents.get(offset) ?? "") + content.replaceAll("\n", lineEnd));
  return [...contents].map(([offset, content]) => ({ offset, length: 0, content }));
}
