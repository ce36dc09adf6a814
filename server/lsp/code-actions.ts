import fs from "node:fs";
import path from "node:path";
import { modify } from "jsonc-parser";
import { type CodeAction, CodeActionKind, type CodeActionParams, type TextEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { VERBS } from "../../engine/advice/dependent.ts";
import { decode } from "../../engine/corpus/decode.ts";
import type { Dependency } from "../../engine/label-model/model.ts";
import { CONFIG_FILE, parseConfig } from "../../engine/project/config.ts";
import type { Snapshot } from "../../engine/project/snapshot.ts";
import { quoted } from "../../engine/wording.ts";
import type { OpenText } from "./diagnostics.ts";
import { SAVE_CONFIG } from "./messages.ts";
import { toPath, toUri } from "./places.ts";

/** A quick fix for each dependency that is hinted at on these lines. */
export function codeActionsFor(
  snapshot: Snapshot,
  { textDocument, range, context }: CodeActionParams,
  linesOf: OpenText,
): CodeAction[] {
  const configFile = path.join(snapshot.root, CONFIG_FILE);
  return snapshot.problems.flatMap(({ dependency, message, location = snapshot.locate("voteColumns") }) => {
    const line = (location.line ?? 1) - 1;
    const isHere =
      path.resolve(snapshot.root, location.file) === toPath(textDocument.uri) &&
      range.start.line <= line &&
      line <= range.end.line;
    const edits = dependency && isHere && declare(dependency, configFile, linesOf(configFile));
    if (!edits) return [];
    const uri = toUri(configFile);
    return {
      title: `Declare that ${quoted(dependency.from)} ${VERBS[dependency.kind]} ${quoted(dependency.to)}`,
      kind: CodeActionKind.QuickFix,
      diagnostics: context.diagnostics.filter((diagnostic) => diagnostic.message === message),
      edit: { changes: { [uri]: edits } },
      command: { title: `Save ${CONFIG_FILE}`, command: SAVE_CONFIG, arguments: [uri] },
    };
  });
}

/** Nothing where the config, as it is typed now, is broken or has the dependency already. */
function declare(
  dependency: Dependency<string>,
  file: string,
  openLines: string[] | undefined,
): TextEdit[] | undefined {
  try {
    const text = openLines?.join("\n") ?? decode(fs.readFileSync(file), CONFIG_FILE);
    const { dependencies } = parseConfig(text).config;
    if (dependencies.some(({ from, to }) => from === dependency.from && to === dependency.to)) return undefined;
    const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
    const document = TextDocument.create(toUri(file), "jsonc", 0, text);
    return modify(text, ["dependencies", -1], dependency, { formattingOptions }).map(({ offset, length, content }) => ({
      range: { start: document.positionAt(offset), end: document.positionAt(offset + length) },
      newText: content,
    }));
  } catch {
    return undefined;
  }
}
