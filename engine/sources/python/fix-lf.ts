// The quick fixes that delete a Python LF, or change its vote.

import { NONE } from "../../analysis/votes.ts";
import { type Edit, type Fix, removal } from "../../core/quick-fix.ts";
import type { FixContext, LfFixer } from "../lf-files/fixer.ts";
import { deletionFix, voteChangeFix } from "../lf-files/fixer.ts";
import { NOTEBOOK } from "../lf-files/notebook.ts";
import { appliedLists, literalsIn } from "./editing/lists.ts";
import { itemsOf, type Node, Source } from "./editing/source.ts";
import { answersOf, decoratedLfs, spellVote } from "./editing/votes.ts";

/** An LF that is safe to edit: a decorated function that other code only puts in lists, as `entries`. */
interface LfToFix extends FixContext {
  source: Source;
  statement: Node;
  definition: Node;
  entries: Node[];
}

export const fixLf: LfFixer = async ({ code: { location, isAlone }, change }, context) => {
  if (!isAlone || NOTEBOOK.test(location.file)) return undefined;
  const target = lfAt(location.line ?? 0, context);
  if (target && change.kind === "delete") return deleteLf(target, change.name);
  if (target && change.kind === "change-vote") return changeVote(target, change.from, change.to);
  return undefined;
};

function lfAt(line: number, context: FixContext): LfToFix | undefined {
  const source = new Source(context.text);
  const lineAt = (offset: number): number => context.text.slice(0, offset).split("\n").length;
  const statement = decoratedLfs(source).find((each) => lineAt(source.endOf(each)) >= line);
  if (!statement || lineAt(statement.from) > line || source.nodes.some(({ type }) => type.isError)) return undefined;
  const definition = statement.getChild("FunctionDefinition") as Node;
  const id = definition.getChild("VariableName") as Node;
  const name = source.textOf(id);
  const entries = source.mentionsOf(name).filter(({ from }) => from !== id.from);
  // Code can also reach it by a string, as with `globals()`.
  const isInString = source.nodes.some(
    (node) => node.name === "String" && node.from >= statement.to && source.textOf(node).slice(1, -1) === name,
  );
  const isElsewhere = context.otherFiles().some(({ text }) => text.split(/\P{XID_Continue}+/u).includes(name));
  const isOnlyListed = entries.every(({ parent, from }) => parent?.name === "ArrayExpression" && from >= statement.to);
  return isOnlyListed && !isInString && !isElsewhere
    ? { ...context, source, statement, definition, entries }
    : undefined;
}

function deleteLf({ source, statement, entries }: LfToFix, name: string): Fix | undefined {
  const applied = appliedLists(source).flatMap((list) => literalsIn(source, list));
  const lists = entries.map(({ parent }) => parent as Node);
  // In any other list, the places of the entries may matter.
  const isFree = (list: Node): boolean => {
    const holder = list.parent?.name === "AssignStatement" ? list.parent.firstChild : undefined;
    const uses = holder ? source.mentionsOf(source.textOf(holder)) : [];
    const isIndexed = uses.some(({ nextSibling }) => nextSibling?.name === "Subscript");
    return !isIndexed && (uses.length === 1 || applied.some(({ from }) => from === list.from));
  };
  const isOnceInEach = new Set(lists.map(({ from }) => from)).size === lists.length;
  if (!isOnceInEach || !lists.every((list) => isFree(list) && itemsOf(list).length > 1)) return undefined;

  const { text } = source;
  const end = source.endOf(statement);
  const next = end + (/^\s*\n/.exec(text.slice(end))?.[0].length ?? 0);
  const start = next === text.length ? text.slice(0, statement.from).trimEnd().length : statement.from;
  const own = { offset: start, length: (next === text.length ? end : next) - start, content: "" };
  return deletionFix(name, [own, ...entries.map((entry) => withoutEntry(source, entry))]);
}

function withoutEntry({ text }: Source, entry: Node): Edit {
  const { prevSibling: before, nextSibling: after } = entry;
  const end = after?.name === "," ? after.to : entry.to;
  const whole = removal(text, entry.from, end + (/^[ \t]*(?:#.*)?/.exec(text.slice(end)) as RegExpExecArray)[0].length);
  if (/[\r\n]/.test(text[whole.offset + whole.length - 1])) return whole;
  if (before?.name === "," && !text.slice(before.from, entry.from).includes("\n"))
    return { offset: before.from, length: entry.to - before.from, content: "" };
  return { offset: entry.from, length: end - entry.from + text.slice(end).search(/[^ \t]/), content: "" };
}

function changeVote({ source, statement, definition, answers }: LfToFix, from: number, to: number): Fix | undefined {
  const { classes } = answers;
  const votes = answersOf(source, definition).filter((answer) => source.integerOf(answer) !== NONE);
  if (votes.length === 0 || !votes.every((vote) => source.integerOf(vote) === from)) return undefined;
  const content = spellVote(source, to, classes, statement.from);
  const edits = votes.map((vote) => ({ offset: vote.from, length: vote.to - vote.from, content }));
  return voteChangeFix(classes[from], classes[to], edits);
}
