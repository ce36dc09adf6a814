import { InputError } from "../../../core/problem.ts";
import { quoted } from "../../../core/wording.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import type { SpanFormat } from "./format.ts";

/** A row that doesn't start with its column `title` is all title, which keeps its offsets as they are. */
export const pubtator: SpanFormat = {
  title: "PubTator",
  extensions: [".pubtator", ".txt"],
  telling: [".pubtator", ".pubtator.txt"],
  holdsOverlaps: true,
  write({ id, text, title, spans }, { lose }) {
    if (/[|\t\r\n]|^# /.test(id))
      throw new InputError(
        `PubTator can't hold the id ${quoted(id)}, since its lines are cut at | and at tabs. Choose another format.`,
      );
    const raw = new RawText(text.replace(/[\t\r\n]/g, " "));
    if (raw.text !== text) lose("can't hold line breaks and tabs, so each is written as a space");
    const cut = title && text.startsWith(`${title} `) && text.length > title.length + 1 ? title.length : text.length;
    // The last cell is the concept's id, which is not known.
    const mentions = spans.map(
      ({ start, end, label }) => `${[id, start, end, raw.slice(start, end), label, "-1"].join("\t")}\n`,
    );
    return `${id}|t|${raw.text.slice(0, cut)}\n${id}|a|${raw.text.slice(cut + 1)}\n${mentions.join("")}\n`;
  },
};
