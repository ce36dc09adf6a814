import { formatCount, percent } from "../../core/wording.ts";
import type { ReportContent, ReportedLf } from "./content.ts";
import { notesOnRowsAsked } from "./lf-sections.ts";
import { element, type Section } from "./section.ts";

const MOST_CLASSES_IN_A_CELL = 4;

export function tableSection({ lfs, classes }: ReportContent, document: Document): Section {
  const headings = ["LF", "votes for", "votes", "coverage", "overlap", "conflict", "learned accuracy", "gold accuracy"];
  const lineOf = ({ name, polarity, votes, coverage, overlap, conflict, inWords }: ReportedLf): Element => {
    const cells = [
      polarity.length > MOST_CLASSES_IN_A_CELL
        ? `${formatCount(polarity.length)} classes`
        : polarity.map((index) => classes[index]).join(", "),
      formatCount(votes),
      ...[coverage, overlap, conflict].map((share) => percent(share)),
      inWords.learned,
      inWords.gold,
    ];
    return element(
      document,
      "tr",
      element(document, "th", name),
      ...cells.map((cell) => element(document, "td", cell)),
    );
  };
  const head = element(document, "tr", ...headings.map((heading) => element(document, "th", heading)));
  return {
    title: "All LFs",
    sentences: [
      "Of all rows, coverage is the share where an LF votes, overlap where another votes too, and conflict where another votes for a different class.",
      ...notesOnRowsAsked(lfs),
    ],
    figure: element(
      document,
      "table",
      element(document, "thead", head),
      element(document, "tbody", ...lfs.map(lineOf)),
    ),
  };
}
