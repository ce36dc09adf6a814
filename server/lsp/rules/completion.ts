import { type CompletionItem, CompletionItemKind, InsertTextFormat, type Position } from "vscode-languageserver";
import { completeRule, type Role, type RuleProject } from "../../../engine/index.ts";
import type { OpenRules } from "./open-rules.ts";

const KINDS: Record<Role, CompletionItemKind> = {
  keyword: CompletionItemKind.Keyword,
  class: CompletionItemKind.EnumMember,
  column: CompletionItemKind.Field,
  function: CompletionItemKind.Function,
  list: CompletionItemKind.Variable,
  lf: CompletionItemKind.Method,
  slice: CompletionItemKind.Method,
  path: CompletionItemKind.File,
};

export function completionsAt(
  { source, document, rangeOf }: OpenRules,
  position: Position,
  around: RuleProject | undefined,
  takesSnippets: boolean,
): CompletionItem[] {
  const { replaced, items, snippets } = completeRule(source, document.offsetAt(position), around);
  // Editors filter by what is typed of the word, its opening quote included.
  const quote = /^[^\p{L}\p{N}_]?/u.exec(source.text.slice(replaced.start, replaced.end))?.[0] ?? "";
  const words = items.map(({ role, label, code, meaning }) => ({
    label,
    kind: KINDS[role],
    documentation: meaning,
    filterText: quote + label + quote,
    textEdit: { range: rangeOf(replaced), newText: code },
  }));
  const statements = (takesSnippets ? snippets : []).map(({ label, code, meaning }) => ({
    label,
    kind: CompletionItemKind.Snippet,
    detail: meaning,
    insertTextFormat: InsertTextFormat.Snippet,
    textEdit: { range: rangeOf(replaced), newText: code },
  }));
  return [...words, ...statements];
}
