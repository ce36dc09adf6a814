// The JSON of spaCy, Prodigy and Label Studio.
import { stringify } from "lossless-json";
import { RawText } from "../../../data/candidates/offsets.ts";
import type { SpanDocument, SpanFormat } from "./format.ts";
import { spacyTokensOf } from "./tokens.ts";

const json = (value: unknown): string => stringify(value) as string;

/** A `.json` file has training examples, and a `.jsonl` file has what `Doc.from_json` reads. */
export const spacy: SpanFormat = {
  title: "spaCy's JSON",
  extensions: [".json", ".jsonl"],
  mayBeArray: true,
  write(document, { isArray }) {
    const { id, text, spans } = document;
    if (isArray) return json([text, { entities: spans.map(({ start, end, label }) => [start, end, label]) }]);
    const tokens = spacyTokensOf(document).map(({ start, end }, id) => ({ id, start, end }));
    return `${json({ id, text, ents: spans, tokens })}\n`;
  },
};

/** It has its own tokens, since Prodigy refuses a span that doesn't fit those of its tokenizer. */
export const prodigy: SpanFormat = {
  title: "Prodigy's JSON Lines",
  extensions: [".jsonl"],
  holdsOverlaps: true,
  holdsUnlabelled: true,
  holdsColumns: true,
  write(document) {
    const { id, text, isLabelled, columns } = document;
    const tokens = spacyTokensOf(document).map((token, id) => ({ ...token, id }));
    const [starting, ending] = (["start", "end"] as const).map(
      (side) => new Map(tokens.map((token) => [token[side], token.id])),
    );
    const spans = document.spans.map((span) => ({
      ...span,
      token_start: starting.get(span.start),
      token_end: ending.get(span.end),
    }));
    return `${json({ id, text, tokens, ...(isLabelled && { spans, answer: "accept" }), meta: columns })}\n`;
  },
};

/** `label` and `text` are the names in Label Studio's template for named entities. */
function labelStudioWith(key: "annotations" | "predictions"): SpanFormat {
  const resultOf = ({ text, spans }: SpanDocument): object[] => {
    const raw = new RawText(text);
    return spans.map(({ start, end, label }, at) => ({
      id: `span${at}`,
      from_name: "label",
      to_name: "text",
      type: "labels",
      value: { start, end, text: raw.slice(start, end), labels: [label] },
    }));
  };
  return {
    title: "Label Studio's JSON",
    extensions: [".json"],
    holdsOverlaps: true,
    holdsUnlabelled: true,
    holdsColumns: true,
    mayBeArray: true,
    write(document) {
      const { id, text, isLabelled, columns } = document;
      const given = { ...(key === "predictions" && { model_version: "lflens" }), result: resultOf(document) };
      // Label Studio numbers the tasks anew, so the row's id is in the data too.
      return json({ id, data: { ...columns, text, row_id: id }, [key]: isLabelled ? [given] : [] });
    },
  };
}

export const labelStudio = labelStudioWith("annotations");
export const labelStudioPredictions = labelStudioWith("predictions");
