import { InputError } from "../../../core/problem.ts";
import { conll, conllBilou, conllBioes } from "./conll.ts";
import type { SpanFormat } from "./format.ts";
import { labelStudio, labelStudioPredictions, prodigy, spacy } from "./json-tools.ts";
import { pubtator } from "./pubtator.ts";

/** The formats of other tools in which spans can be written, by their names in the option `format`. */
const SPAN_FORMATS = {
  conll,
  "conll-bilou": conllBilou,
  "conll-bioes": conllBioes,
  spacy,
  prodigy,
  "label-studio": labelStudio,
  "label-studio-predictions": labelStudioPredictions,
  pubtator,
} satisfies Record<string, SpanFormat>;

export type SpanFormatName = keyof typeof SPAN_FORMATS;
export const spanFormats = Object.keys(SPAN_FORMATS) as SpanFormatName[];

/** The format that the option names, or else the one that the file's name tells. Undefined stands for our own lines. */
export function spanFormatOf(
  file: string | undefined,
  name: SpanFormatName | undefined,
  hasSpans: boolean,
): SpanFormat | undefined {
  const endsIn = (extension: string): boolean => file?.toLowerCase().endsWith(extension) ?? false;
  const format = name ? SPAN_FORMATS[name] : Object.values(SPAN_FORMATS).find(({ telling }) => telling?.some(endsIn));
  if (format && !hasSpans)
    throw new InputError(
      `${format.title} is written only for the task "spans". Write a .csv or .jsonl file, and name no format.`,
    );
  if (!format && hasSpans && [".json", ".txt", ".tsv"].some(endsIn)) {
    const possible = spanFormats.filter((each) => SPAN_FORMATS[each].extensions.some(endsIn));
    throw new InputError(
      `The name of ${file} doesn't tell its format. Set the option "format" to one of ${possible.join(", ")}.`,
    );
  }
  return format;
}

/** Spark writes Parquet, so a format that is named beside it would be passed over. */
export function refuseFormatOnSpark(name: SpanFormatName | undefined): void {
  if (name) throw new InputError('On Spark, the labels are written as Parquet. Leave out the option "format".');
}
