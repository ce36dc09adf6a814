// What a writer of spans provides. index.ts lists them.
import type { Offsets } from "../../../data/spans/alignment.ts";

export type WrittenSpan = Offsets & { label: string };

/** A row as it is written. Its text is spelled as in its own file, and offsets count the code points of that. */
export interface SpanDocument {
  id: string;
  text: string;
  /** In the order of their starts. */
  spans: WrittenSpan[];
  /** False where neither gold nor a vote nor a model says anything of the row. */
  isLabelled: boolean;
  /** Whether spaces already separate the text's tokens, as in rows that were read from CoNLL. */
  isTokenised: boolean;
  title?: string;
  /** The row's own columns, with `--with-columns`. */
  columns?: Record<string, unknown>;
}

export interface SpanFormat {
  /** Its name in messages. */
  title: string;
  /** The ends of names that such a file may have. */
  extensions: string[];
  /** Those of them that tell the format without an option. */
  telling?: string[];
  holdsOverlaps?: boolean;
  /** Whether a row without a label can be told from a row without spans. */
  holdsUnlabelled?: boolean;
  holdsColumns?: boolean;
  /** Whether the documents are the rows of one JSON array, in a file that ends in `.json`. */
  mayBeArray?: boolean;
  /** One document's text in the file. It calls `lose` with a sentence for anything that it can't write as it is. */
  write(document: SpanDocument, file: { isArray: boolean; lose(what: string): void }): string;
}
