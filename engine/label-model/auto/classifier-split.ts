// Sets the votes of a classifier apart from those of the other LFs. A classifier is a source that picks among all
// classes, such as an LLM or a model.
import { sum } from "../../analysis/math/arithmetic.ts";
import { type Pattern, voteOf } from "../../analysis/patterns.ts";
import { type RowGroup, rowsIn, VoteIndex } from "../vote-index.ts";

const FEWEST_VOTES = 20;
/** A classifier with this share of the most active one's votes is its peer. More than `most` of those are a panel. */
const PEERS = { share: 2 / 3, most: 2 };
/** A pattern was passed over if it has no answer where a random sample would have this many. */
const MISSED_ANSWERS = 3;
/** A random sample passes over at most e^−3, or 5%, of the rows. */
const MOST_PASSED_OVER = 0.2;

export interface Answer {
  voted: number;
  count: number;
}

export interface ClassifierSplit {
  classifier: number;
  /** The votes without the classifier's. The LFs keep their numbers. */
  others: VoteIndex;
  /** What the classifier says on each group of `others`. Rows on which it is silent are left out. */
  answers: Answer[][];
  /** False where its rows were picked by the other votes, as when it is asked only about uncovered rows. */
  isFairSample: boolean;
}

/** Splits off the most active classifier, unless there is none, or it is one of a panel, or it has only peers. */
export function splitOffClassifier(votes: VoteIndex): ClassifierSplit | undefined {
  const sizes = votes.lfs.map(({ lfClasses, votes: cast }, lf) =>
    lfClasses.size > 1 && votes.isMulticlass(lf) ? cast : 0,
  );
  const most = sizes.reduce((a, b) => Math.max(a, b), 0);
  const peers = sizes.filter((size) => size >= PEERS.share * most).length;
  const voters = votes.lfs.filter((tally) => tally.votes > 0).length;
  if (most < FEWEST_VOTES || peers > PEERS.most || peers === voters) return undefined;
  const classifier = sizes.indexOf(most);

  const merged = new Map<string, { group: RowGroup; answers: Answer[] }>();
  for (const group of votes.groups) {
    const { lfs, classes } = withoutVote(group, group.lfs.indexOf(classifier));
    const key = `${group.gold} ${group.isPicked} ${group.isInTest} ${group.isInCorpus} ${lfs} ${classes}`;
    const same = merged.get(key) ?? { group: { ...group, lfs, classes, count: 0 }, answers: [] };
    merged.set(key, same);
    same.group.count += group.count;
    if (lfs !== group.lfs) same.answers.push({ voted: voteOf(group, classifier), count: group.count });
  }
  const groups = Array.from(merged.values(), ({ group }) => group);
  const answers = Array.from(merged.values(), (each) => each.answers);
  const passedOver = groups.filter(
    ({ lfs, count }, at) => lfs.length > 0 && answers[at].length === 0 && (count * most) / votes.rows >= MISSED_ANSWERS,
  );
  const covered = sum(groups.map(({ lfs, count }) => (lfs.length > 0 ? count : 0)));
  return {
    classifier,
    others: new VoteIndex(groups, votes.lfs.length, votes.classCount),
    answers,
    isFairSample: rowsIn(passedOver) <= MOST_PASSED_OVER * covered,
  };
}

/** The pattern without its vote at the index `vote`, which may be -1. */
export function withoutVote(pattern: Pattern, vote: number): Pattern {
  if (vote < 0) return pattern;
  return { lfs: pattern.lfs.toSpliced(vote, 1), classes: pattern.classes.toSpliced(vote, 1), count: pattern.count };
}
