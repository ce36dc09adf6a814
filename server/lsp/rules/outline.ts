import { type DocumentSymbol, SymbolKind } from "vscode-languageserver";
import { counted } from "../../../engine/index.ts";
import type { OpenRules } from "./open-rules.ts";

export function outlineOf({ source, rangeOf }: OpenRules): DocumentSymbol[] {
  return source.statements.flatMap(({ kind, name, vote, items, tokens }) =>
    // Editors refuse a whole outline over one blank name.
    name?.value.trim()
      ? {
          name: name.value,
          kind: kind === "list" ? SymbolKind.Array : kind === "slice" ? SymbolKind.Boolean : SymbolKind.Function,
          detail:
            items?.kind === "inline"
              ? counted(items.values.length, "item")
              : kind === "slice"
                ? kind
                : vote?.whole.value,
          range: rangeOf({ start: tokens[0].start, end: tokens[tokens.length - 1].end }),
          selectionRange: rangeOf(name),
        }
      : [],
  );
}
