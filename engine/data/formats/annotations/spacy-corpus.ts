// The JSON that spaCy 2 trained from: documents of paragraphs, whose tokens have BILUO tags. A paragraph is a row.
import { cellText, objectsIn } from "../../cells.ts";
import { withGold } from "../../gold/with-gold.ts";
import { findTokens, joinTokens, spansOfTags } from "../../spans/iob.ts";
import { fieldsOf, linesAt } from "../../table.ts";
import type { AnnotationFormat } from "./annotated-rows.ts";

export const spacyCorpus: AnnotationFormat = {
  recognises({ columns, records }, { task }) {
    const at = columns.indexOf("paragraphs");
    return (
      task === "spans" && at >= 0 && records.some((record) => objectsIn(objectsIn(record[at])[0]?.sentences)[0]?.tokens)
    );
  },

  read(table, options) {
    const at = table.columns.indexOf("paragraphs");
    const rows = table.records.flatMap((record, origin) =>
      objectsIn(record[at]).map(({ raw, sentences }) => {
        const all = objectsIn(sentences).flatMap(({ tokens }) => objectsIn(tokens));
        const own = all.filter(({ orth }) => cellText(orth).trim() !== "");
        const words = own.map(({ orth }) => cellText(orth));
        const found = findTokens(words, cellText(raw));
        const { text, tokens } = found ? { text: cellText(raw), tokens: found } : joinTokens(words);
        const tags = own.map(({ ner }) => cellText(ner) || "-");
        return { origin, text, spans: spansOfTags(tags, tokens) };
      }),
    );
    const texts = {
      ...table,
      columns: [fieldsOf(options).text],
      records: rows.map(({ text }) => [text]),
      lineOf: linesAt(
        table,
        rows.map(({ origin }) => origin),
      ),
    };
    const gold = rows.map(({ spans }) => spans);
    return withGold(texts, gold, options);
  },
};
