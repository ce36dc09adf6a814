import path from "node:path";
import { type CodeAction, CodeActionKind, type CodeActionParams, type Diagnostic } from "vscode-languageserver";
import { CONFIG_FILE, type FileFix, type Fixable, Fixer, GOLD_FILE, isInside } from "../../../engine/index.ts";
import { FETCH_ENCODER, LOAD_ROWS, SAVE_CONFIG } from "../messages.ts";
import { toPath, toTextEdits, toUri } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { allUnlisted, diagnosticOfUnlisted, editToAdd } from "./unlisted-files.ts";

/** Each problem's fix costs a parse of its file, and a selection may span a thousand LFs. */
const MOST_PROBLEMS = 20;

/** The quick fixes of the problems on these lines. */
export async function codeActionsFor(
  workspace: Workspace,
  { textDocument, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const { documents } = workspace;
  // Actions are keyed by their edits, since the LFs that one call makes each have the problem but share one fix.
  const actions = new Map<string, CodeAction>();
  for (const { root, snapshot, rowsToLoad, missingEncoder } of workspace.projects) {
    const offerCommand = (code: string, title: string, command: string, target: object = {}): void => {
      const diagnostics = context.diagnostics.filter((diagnostic) => diagnostic.code === code);
      if (diagnostics.length === 0 || !isInside(root, toPath(textDocument.uri))) return;
      const call = { title, command, arguments: [{ project: toUri(root), ...target }] };
      actions.set(root + command, { title, kind: CodeActionKind.QuickFix, diagnostics, command: call });
    };
    offerCommand(`${rowsToLoad}-rows`, "Load Rows", LOAD_ROWS);
    if (missingEncoder)
      for (const code of missingEncoder.reads === "pictures" ? ["no-encoder", "no-image-encoder"] : ["no-encoder"])
        offerCommand(code, `Download ${missingEncoder.description}`, FETCH_ENCODER, {
          encoder: missingEncoder.name,
        });
    const fixer = new Fixer(root, snapshot, (open) => workspace.textOf(open));
    const isHere = ({ quickFixes, location = snapshot?.locate("voteColumns") }: Fixable): boolean => {
      if (quickFixes.length === 0 || !location) return false;
      const place = documents.placeOf(root, location);
      const line = (place.location.line ?? 1) - 1;
      return place.uri === documents.spell(textDocument.uri) && range.start.line <= line && line <= range.end.line;
    };
    for (const { message, quickFixes } of fixer.problems().filter(isHere).slice(0, MOST_PROBLEMS))
      for (const quickFix of quickFixes) {
        const fix = await fixer.fix(quickFix);
        if (!fix) continue;
        const key = JSON.stringify([fix.file, fix.edits]);
        // The client sends our diagnostics back without an id, so the same text marks the same problem.
        const diagnostics = context.diagnostics.filter((diagnostic) => diagnostic.message === message);
        actions.set(key, toAction(fix, [...new Set([...(actions.get(key)?.diagnostics ?? []), ...diagnostics])]));
      }
  }
  for (const unlisted of allUnlisted(workspace)) {
    const [uri, diagnostic] = diagnosticOfUnlisted(unlisted);
    const fix = uri === documents.spell(textDocument.uri) && (await editToAdd(workspace, unlisted.root, unlisted.file));
    if (fix) actions.set(uri, toAction(fix, [diagnostic]));
  }
  return [...actions.values()];
}

function toAction({ title, file, text, edits }: FileFix, diagnostics: Diagnostic[]): CodeAction {
  const uri = toUri(file);
  const name = path.basename(file);
  const save = { title: `Save ${name}`, command: SAVE_CONFIG, arguments: [uri] };
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    edit: { changes: { [uri]: toTextEdits(text, edits) } },
    command: [CONFIG_FILE, GOLD_FILE].includes(name) ? save : undefined,
  };
}
