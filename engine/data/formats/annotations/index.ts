// Exports of annotation tools. They are recognised by their columns, whatever file format they were saved in.
import type { ReadOptions, Table } from "../../table.ts";
import type { AnnotationFormat } from "./annotated-rows.ts";
import { bioc } from "./bioc.ts";
import { labelStudio, labelStudioAnnotations, labelStudioFlat } from "./label-studio.ts";
import { prodigy } from "./prodigy.ts";
import { spacyCorpus } from "./spacy-corpus.ts";

const annotationFormats: AnnotationFormat[] = [
  prodigy,
  labelStudio,
  labelStudioAnnotations,
  labelStudioFlat,
  bioc,
  spacyCorpus,
];

function formatOf(table: Table, options: ReadOptions): AnnotationFormat | undefined {
  // `unpack: false` does not apply to BioC, whose documents have no text until they are unpacked.
  const possible = options.unpack === false ? [bioc] : annotationFormats;
  return possible.find((format) => format.recognises(table, options));
}

export function isAnnotationExport(table: Table, options: ReadOptions): boolean {
  return formatOf(table, options) !== undefined;
}

/** Unpacks an export into rows with gold. Any other table stays as it is. */
export function readAnnotations(table: Table, options: ReadOptions): Table {
  return formatOf(table, options)?.read(table, options) ?? table;
}
