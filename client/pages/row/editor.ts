import type { Matched, RowDetail } from "../../../server/lsp/messages.ts";
import type { Pages } from "../messages.ts";
import type { Child } from "../page.ts";
import type { ActionKeys, KeyTaker } from "./keys.ts";

export interface RowActions {
  send(message: Pages["row"]["from"]): void;
  /** Sends a message after which another row will show. */
  leave(message: Pages["row"]["from"]): void;
}

/** The parts of the row panel that depend on the task. Each row gets an editor of its own. */
export interface LabelEditor extends KeyTaker {
  /** The page replaces it when the figures change. */
  detail: RowDetail;
  readonly keys: ActionKeys;
  /** The tags or spans that are not saved yet. */
  readonly draft?: { readonly hasSteps: boolean; undo(): void; forgetSteps(): void };

  // These are in the order of the page, and the first two stay in sight while it scrolls.
  drawButtons(): Child[];
  drawTools?(): Child;
  drawText(cell: RowDetail["cells"][number], matched: Matched[]): Child[];
  drawChoices(): Child[];
  drawExplanation(matched: Matched[]): Child[];

  /** Gives the keyboard's focus to the box for typing, if there is one. */
  focus(): void;
  takeSelection?(event: MouseEvent): void;
}
