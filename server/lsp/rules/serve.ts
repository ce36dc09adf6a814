import path from "node:path";
import {
  type Connection,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import {
  findRuleDefinition,
  formatRules,
  InputError,
  type RuleProject,
  renameInRules,
  requireRenamable,
  type Token,
  typedConfigOf,
} from "../../../engine/index.ts";
import { restOfLine, toPath, toTextEdits, toUri } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { completionsAt } from "./completion.ts";
import { type OpenRules, openRules, surroundingsOf } from "./open-rules.ts";
import { outlineOf } from "./outline.ts";

/** An open file of rules, with the token under the cursor. */
interface Cursor extends OpenRules {
  token: Token | undefined;
  around: RuleProject | undefined;
}

/** Serves completion, definitions, rename, outline and formatting. Each answer is null for a file of another language. */
export function serveRules(connection: Connection, workspace: Workspace, takesSnippets: () => boolean): void {
  const opened = ({ uri }: TextDocumentIdentifier): OpenRules | undefined => openRules(workspace, toPath(uri));
  const atCursor =
    <Params extends TextDocumentPositionParams, Result>(answer: (cursor: Cursor, params: Params) => Result) =>
    async (params: Params): Promise<Result | null> => {
      const open = opened(params.textDocument);
      if (!open) return null;
      const token = open.source.tokenAt(open.document.offsetAt(params.position));
      try {
        return answer({ ...open, token, around: await surroundingsOf(workspace, open.source.file) }, params);
      } catch (error) {
        throw error instanceof InputError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
      }
    };

  connection.onCompletion(
    atCursor((cursor, { position }) => completionsAt(cursor, position, cursor.around, takesSnippets())),
  );
  connection.onDefinition(
    atCursor(({ source, token, around }) => {
      const location = token && findRuleDefinition(source, token, around);
      if (!location) return null;
      const file = path.resolve(around?.root ?? "", location.file);
      return { uri: toUri(file), range: restOfLine(location, workspace.documents.placeOf(file, { file }).lines) };
    }),
  );
  connection.onPrepareRename(
    atCursor(({ source, token, around, rangeOf }) => {
      requireRenamable(source, token, around);
      return { range: rangeOf(token), placeholder: token.value };
    }),
  );
  connection.onRenameRequest(
    atCursor(({ source, token, around }, { newName }) => {
      requireRenamable(source, token, around);
      const renamed = renameInRules(source, token, newName, around, around && typedConfigOf(around));
      return {
        changes: Object.fromEntries(renamed.map(({ file, text, edits }) => [toUri(file), toTextEdits(text, edits)])),
      };
    }),
  );
  connection.onDocumentSymbol(({ textDocument }) => {
    const open = opened(textDocument);
    return open ? outlineOf(open) : null;
  });
  connection.onDocumentFormatting(({ textDocument }) => {
    const text = opened(textDocument)?.source.text;
    if (text === undefined) return null;
    const content = formatRules(text);
    return content === text ? [] : toTextEdits(text, [{ offset: 0, length: text.length, content }]);
  });
}
