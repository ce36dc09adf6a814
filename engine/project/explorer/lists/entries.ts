// Explains a list one entry at a time: each tag or candidate span has log odds of its own, which are a sum of terms.
import { describeAnswer, namesIn } from "../../../analysis/answers.ts";
import { compareSpans, overlappingPairs, type Span } from "../../../analysis/lists/spans.ts";
import { sum } from "../../../analysis/math/arithmetic.ts";
import { voteOf } from "../../../analysis/patterns.ts";
import { quoted } from "../../../core/wording.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import type { RowLabel } from "../../../tasks/task.ts";
import { labelsFromVotes } from "../../labels.ts";
import type { Snapshot } from "../../snapshot.ts";
import type { Explanation } from "../explain.ts";
import { hasSpans, spansOf } from "./offsets.ts";

export interface Term {
  /** An LF's name, or what else adds this. */
  from: string;
  /** What the LF says of this entry. It is missing where the term is no LF's. */
  vote?: string;
  logOdds: number;
}

export interface ExplainedEntry {
  /** Its place in the explanation's arrays. */
  index: number;
  /** As in `bread` or `Drug "aspirin"`. */
  name: string;
  probability: number;
  threshold?: number;
  /** Whether the label from the votes has it. */
  isInLabel: boolean;
  /** Missing where the row has no gold. */
  isInGold?: boolean;
  terms: Term[];
}

/** What one task's entries are. `saidOf` gives a vote's answers that speak of an entry, in words. */
interface Entries {
  names: string[];
  isIn(label: number, index: number): boolean;
  saidOf(vote: number, index: number): string[];
}

/** A smaller term would be shown as 0.00. */
const LEAST_TERM = 0.005;
const LEAST_TERM_OF_SILENCE = 0.25;
const REAL_CHANCE = 0.1;

/**
 * The entries that matter. Those are all candidate spans, in the text's order, or the tags that have a vote, gold or a
 * real chance, the likeliest first.
 */
export function explainEntries(snapshot: Snapshot, row: number, explanation: Explanation): ExplainedEntry[] {
  const { task, table, canonicalLfs, gold } = snapshot;
  const { probabilities, prior, other, thresholds } = explanation;
  const byVotes = labelsFromVotes(snapshot)(row);
  const { names, isIn, saidOf } = hasSpans(task) ? spanEntries(snapshot, row, byVotes) : tagEntries(snapshot);
  const pattern = table.patterns[table.ofRow[row]];
  const places = new Map(canonicalLfs.map(({ name }, place) => [name, place]));
  const votes = explanation.votes.map((each) => ({ ...each, code: voteOf(pattern, places.get(each.lf) as number) }));
  const isShown = ({ logOdds }: Term): boolean => Math.abs(logOdds) >= LEAST_TERM;

  const entries = names.flatMap((name, index): ExplainedEntry[] => {
    const said = votes.map(({ code }) => saidOf(code, index));
    const isInLabel = byVotes.label !== null && isIn(byVotes.label, index);
    const isInGold = gold.classes[row] >= 0 ? isIn(gold.classes[row], index) : undefined;
    const matters = isInLabel || isInGold || probabilities[index] >= REAL_CHANCE || said.some(({ length }) => length);
    if (!matters && !hasSpans(task)) return [];
    const ofLfs = votes.map(({ lf, contribution }, at) => ({
      from: lf,
      vote: said[at].join(", "),
      logOdds: contribution[index],
    }));
    const terms = [
      ...[{ from: "base rate", logOdds: prior[index] }].filter(isShown),
      ...ofLfs.filter(({ vote }) => vote !== ""),
      ...pooled(
        ofLfs.filter(({ vote }) => vote === ""),
        hasSpans(task) ? "silent here" : "other tags",
      ).filter(isShown),
      ...[{ from: "abstentions and the rest", logOdds: other[index] }].filter(isShown),
    ];
    const threshold = thresholds?.[index];
    return [{ index, name, probability: probabilities[index], threshold, isInLabel, isInGold, terms }];
  });
  return hasSpans(task) ? entries : entries.sort((a, b) => b.probability - a.probability);
}

/** The LFs that say nothing of an entry get a line each only where that counts for much, and otherwise share one. */
function pooled(terms: Term[], vote: string): Term[] {
  const slight = terms.filter(({ logOdds }) => logOdds !== 0 && Math.abs(logOdds) < LEAST_TERM_OF_SILENCE);
  const own = terms.filter((term) => slight.length < 2 || !slight.includes(term)).map((term) => ({ ...term, vote }));
  if (slight.length < 2) return own;
  return [...own, { from: `${slight.length} other LFs`, logOdds: sum(slight.map(({ logOdds }) => logOdds)) }];
}

function tagEntries({ task: { classes, answers, logic } }: Snapshot): Entries {
  const nameCount = namesIn(answers).length;
  return {
    names: classes,
    isIn: (label, tag) => logic.answersIn(label).includes(tag),
    saidOf: (vote, tag) =>
      logic.answersIn(vote).flatMap((code) => (code % nameCount === tag ? describeAnswer(answers, code) : [])),
  };
}

function spanEntries({ task, dataset }: Snapshot, row: number, { candidates = [] }: RowLabel): Entries {
  const text = new RawText(dataset.rows.at(row).text);
  const nameOf = ({ start, end, code }: Span): string =>
    `${describeAnswer(task.answers, code)} ${quoted(text.slice(start, end))}`;
  // A long document has thousands of candidates, so each list is matched with them once.
  const known = new Map<number, Span[][]>();
  const touching = (list: number): Span[][] => {
    if (!known.has(list)) {
      const numbered = candidates.map((span, index) => ({ ...span, index })).sort(compareSpans);
      const found = candidates.map((): Span[] => []);
      for (const [{ index }, span] of overlappingPairs(numbered, spansOf(task, list))) found[index].push(span);
      known.set(list, found);
    }
    return known.get(list) as Span[][];
  };
  return {
    names: candidates.map(nameOf),
    isIn: (label, index) => touching(label)[index].some((span) => compareSpans(span, candidates[index]) === 0),
    saidOf: (vote, index) => touching(vote)[index].map(nameOf),
  };
}

/** Keeps the order of the entries. Those of the label go first, and then the likeliest. */
export function mostTelling(entries: ExplainedEntry[], most: number): ExplainedEntry[] {
  const ranked = entries.toSorted((a, b) => Number(b.isInLabel) - Number(a.isInLabel) || b.probability - a.probability);
  const kept = new Set(ranked.slice(0, most));
  return entries.filter((entry) => kept.has(entry));
}
