// A token and its tag on each line, with an empty line after each row. Readers of CoNLL differ on comments, so it has none.
import type { SpanFormat } from "./format.ts";
import { tokensOf } from "./tokens.ts";

/** `last` and `single` are the scheme's letters for the last token of a span, and for a span's only token. */
function conllWith(last: string, single: string, telling: string[]): SpanFormat {
  return {
    title: "CoNLL",
    extensions: [...new Set([...telling, ".conll", ".txt", ".tsv"])],
    telling,
    write(document, { lose }) {
      const tokens = tokensOf(document);
      if (tokens.length === 0) lose("can't hold a row without text, so it is left out");
      let next = 0;
      const lines = tokens.map(({ text, start, end }) => {
        while (document.spans[next]?.end <= start) next++;
        const span = document.spans[next];
        if (!span || span.start > start) return `${text}\tO\n`;
        const prefix = span.start === start ? (span.end === end ? single : "B") : span.end === end ? last : "I";
        return `${text}\t${prefix}-${span.label}\n`;
      });
      return lines.length > 0 ? `${lines.join("")}\n` : "";
    },
  };
}

export const conll = conllWith("I", "B", [".conll", ".iob", ".iob2", ".bio"]);
export const conllBilou = conllWith("L", "U", [".bilou", ".biluo"]);
export const conllBioes = conllWith("E", "S", [".bioes", ".iobes"]);
