import type { RowDetail } from "../../../server/lsp/messages.ts";
import type { Child } from "../page.ts";

export type Piece = Extract<RowDetail["document"], { pieces: unknown }>["pieces"][number];
export type ShownBlock = Piece["block"];
export type Excerpt = Extract<ShownBlock, { kind: "paragraph" }>["content"];

/** Draws an excerpt with its mentions, and with the matches that made LFs vote. */
export type Marker = (excerpt: Excerpt) => Child[];
