import { createHash } from "node:crypto";
import { type Location, type Problem, problem } from "../problem.ts";
import { counted, percent, quoted, quotedList } from "../wording.ts";
import { betaEstimate, type Estimate } from "./estimate.ts";
import type { CountedFigures } from "./figures.ts";
import type { VoteColumn } from "./votes.ts";

export interface AdvisedLf extends CountedFigures {
  name: string;
  location?: Location;
  column: VoteColumn;
  learnedAccuracy: Estimate | null;
}

export interface AdviceContext {
  classes: string[];
  /** The share of rows believed to be of each class. */
  prior: number[];
  rowCount: number;
  hasText: boolean;
  /** False while some LFs are broken or running, when nothing can be said of them all. */
  hasEveryLf: boolean;
}

/** Warnings about LFs that run, but don't help as much as their author thinks. */
export function advise(lfs: AdvisedLf[], context: AdviceContext): Problem[] {
  return [
    ...lfs.flatMap((lf) => [...neverVotes(lf, context), ...worseThanChance(lf, context)]),
    ...duplicates(lfs),
    ...(context.hasEveryLf ? oneClass(lfs, context) : []),
  ];
}

function neverVotes({ name, location, votes }: AdvisedLf, { rowCount, hasText }: AdviceContext): Problem[] {
  if (votes > 0) return [];
  const advice =
    hasText || !location
      ? ""
      : ' No column is the text, so row.text is empty: name one with "fields.text" in lflens.json.';
  return [
    problem("never-votes", `${quoted(name)} votes on none of the ${counted(rowCount, "row")}.${advice}`, location, [
      name,
    ]),
  ];
}

/** How far below chance a learned accuracy must be, where its interval alone can't rule chance out. */
const CLEAR_MARGIN = 0.15;

function worseThanChance(lf: AdvisedLf, { prior }: AdviceContext): Problem[] {
  if (lf.votes === 0) return [];
  // Guessing a rare class is seldom right, so an LF for one needs less to beat chance.
  const chance = Math.min(0.5, lf.polarity.reduce((sum, index) => sum + prior[index], 0) / lf.polarity.length);
  const report = (share: number, evidence: string): Problem[] => {
    const message =
      `${quoted(lf.name)} is right on about ${percent(share, 0)} of its votes, ${evidence}; ` +
      `guessing would get ${percent(chance, 0)}. Does it vote for the wrong class?`;
    return [problem("worse-than-chance", message, lf.location, [lf.name])];
  };
  if (lf.goldAccuracy) {
    const { value, rows } = lf.goldAccuracy;
    const { low, high } = betaEstimate(value * rows + 0.5, (1 - value) * rows + 0.5);
    if (high < chance) return report(value, "by gold");
    if (low > chance) return [];
  }
  const learned = lf.learnedAccuracy;
  const isWorse = learned && (learned.high < chance || learned.value < chance - CLEAR_MARGIN);
  return isWorse ? report(learned.value, "by the label model's estimate") : [];
}

function duplicates(lfs: AdvisedLf[]): Problem[] {
  const firstWithVotes = new Map<string, string>();
  return lfs.flatMap(({ name, location, column, votes }) => {
    if (votes === 0) return [];
    const digest = createHash("sha1").update(column.rows).update(column.classes).digest("base64");
    const original = firstWithVotes.get(digest);
    if (original === undefined) {
      firstWithVotes.set(digest, name);
      return [];
    }
    const message = `${quoted(name)} gives the same votes as ${quoted(original)} on every row. If both say the same thing, keep one.`;
    return [problem("duplicate", message, location, [original, name])];
  });
}

function oneClass(lfs: AdvisedLf[], { classes }: AdviceContext): Problem[] {
  const voting = lfs.filter(({ votes }) => votes > 0);
  const voted = [...new Set(voting.flatMap(({ polarity }) => polarity))];
  if (voted.length !== 1) return [];
  const others = classes.filter((_, index) => index !== voted[0]);
  const message =
    `Every vote is for ${quoted(classes[voted[0]])}, so the votes can't show how often an LF is wrong, ` +
    `or teach a model the difference. Add an LF for ${quotedList(others, 3)}.`;
  const names = voting.map(({ name }) => name);
  return [problem("one-class", message, voting[0].location, names)];
}
