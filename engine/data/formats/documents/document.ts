// What the readers of documents give. It is plain data without the file's name, so that it can be cached by content.
import type { StructuredText } from "../../../core/documents/structure.ts";
import type { Problem } from "../../../core/problem.ts";
import type { JsonObject } from "../../table.ts";

/** The formats in which a file is one document. */
export const DOCUMENT_FORMATS = ["html", "pdf", "eml", "docx"] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

export interface Document extends StructuredText {
  /** The row's columns beside its id and text. Every document of a format has the same ones. */
  cells: JsonObject;
  problems: Problem[];
}

/** A document, or the sentences that say why there is none. */
export type Reading = Document | { refusal: string };

/** `encoding` is that of lflens.json, for documents that declare none. Bad input throws an InputError. */
export type DocumentReader = (bytes: Buffer, encoding?: string) => Promise<Document>;
