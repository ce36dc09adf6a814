import type { RowsPage } from "../../server/lsp/messages.ts";

export const PAGE_SIZE = 100;

export interface ToPage {
  lf: string;
  offset: number;
  /** Null once the LF no longer exists. */
  page: RowsPage | null;
}

/** The page asks for rows when it loads, and when the user turns it. */
export interface FromPage {
  turn: -1 | 0 | 1;
}
