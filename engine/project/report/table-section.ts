import { formatCount, percent } from "../../core/wording.ts";
import { describePolarity } from "../describe.ts";
import type { ReportContent, ReportedLf } from "./content.ts";
import { notesOnRowsAsked } from "./lf-sections.ts";
import { type Section, table } from "./section.ts";

const MOST_CLASSES_IN_A_CELL = 4;

const MEANINGS = {
  one: "another votes too, and conflict where another votes for a different class",
  tags: "another votes on the same tag, and conflict where one is for it and the other against",
  spans: "another has a span on the same words, and conflict where their spans differ in class or in their ends",
};

export function tableSection({ lfs, answers }: ReportContent, document: Document): Section {
  const count = answers.shape === "spans" ? "spans" : "votes";
  const headings = ["LF", "votes for", count, "coverage", "overlap", "conflict", "learned accuracy", "gold accuracy"];
  const lineOf = ({ name, polarity, claims, coverage, overlap, conflict, inWords }: ReportedLf): string[] => [
    name,
    polarity.length > MOST_CLASSES_IN_A_CELL
      ? `${formatCount(polarity.length)} classes`
      : describePolarity({ polarity }, { answers }).join(", "),
    formatCount(claims),
    ...[coverage, overlap, conflict].map((share) => percent(share)),
    inWords.learned,
    inWords.gold,
  ];
  return {
    title: "All LFs",
    sentences: [
      `Of all rows, coverage is the share where an LF votes, overlap where ${MEANINGS[answers.shape]}.`,
      ...notesOnRowsAsked(lfs),
    ],
    figure: table(document, headings, lfs.map(lineOf)),
  };
}
