// What each panel sends its page, and what the page sends back.
import type {
  ClassTable,
  ConflictMap,
  ConflictWords,
  HandLabel,
  Matched,
  RowDetail,
  RowName,
  RowSet,
  RowsPage,
  RunComparison,
  RunReport,
  SliceTable,
  ThumbnailsWanted,
} from "../../server/lsp/messages.ts";

export const PAGE_SIZE = 100;

export interface Pages {
  rows: {
    to: { set: RowSet; offset: number; page: RowsPage };
    from:
      | { turn: -1 | 1 }
      | { open: RowName }
      | { like: RowName }
      | { newLfAmong: string[] }
      | { goTo: string }
      | WantsThumbnails;
  };
  row: {
    to: {
      title: string;
      /** Why this row comes now or, without a row, why none does. */
      reason: string;
      /** There is no detail once the rows have run out. */
      detail?: RowDetail;
      matched: Matched[];
      /** What the last key did. */
      note?: { text: string; isFailure: boolean };
      canUndo: boolean;
      /** What to do once the rows have run out. */
      nextStep?: string;
    };
    /** `id` is the row that the user saw, and `isFirstOffer` says whether its likeliest class, or the proposed list, was chosen. */
    from:
      | { act: "label"; id: string; label: HandLabel["label"]; isFirstOffer?: boolean }
      | { act: "skip"; id: string }
      | { act: "more-like-this"; row: RowName }
      | { act: "undo" }
      | { act: "next-step" }
      | WantsThumbnails
      | { goTo: string };
  };
  "heat-map": { to: ConflictMap & { words?: ConflictWords }; from: { a: string; b: string } };
  run: {
    to: { number: number; summary: string; report?: RunReport; slices?: SliceTable; classes?: ClassTable };
    from: { goTo: string };
  };
  runs: { to: RunComparison & { runs: [number, number] }; from: never };
}

export interface WantsThumbnails {
  thumbnails: ThumbnailsWanted;
}

/** The answer: a `data:` URL for each digest whose picture can be read. It is no new content for the page. */
export interface Thumbnails {
  thumbnails: Record<string, string>;
}

/** A page sends this when it loads, which it does again each time that it has been hidden. */
export const READY = "ready";

/** Comes with a page's content, and is shown above it. */
export interface Caveat {
  caveat?: string;
}

/** Shown in place of a page's content. */
export interface Notice {
  notice: string;
}
