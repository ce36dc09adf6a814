// Dawid and Skene's (1979) model of one tag, in which a voter's silence is an answer like the others:
//
//   logit P(tag | votes) = logit(share) + Σ over all voters of ln P(answer | tag) / P(answer | no tag)
//
// It is fitted by EM. Rules that find the same kind of row would pass for accurate, and those for other kinds for noise.
// So a row with a vote for the tag keeps a share, the anchor, of the probability that the assumed weights give it. A
// broad rule has little anchor: if it meets the others only by chance, it is more likely noise indeed.
import { clamp, logit, sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import { increment } from "../../core/grouping.ts";
import { countStance, FOR, lfOf, OMITTED, rowsIn, stanceOf, type TagGroup } from "./votes.ts";
import { logOddsOf, type TagWeights } from "./weights.ts";

/** With fewer voters, many accuracies explain the votes equally well. */
const FEWEST_VOTERS = 3;
/** Pairs of votes for the tag must be this many, and this many standard errors more than by chance. */
const OVERLAP = { fewestPairs: 20, zScore: 3 };
const ROUNDS = { fewest: 5, most: 40 };
/** A voter that is for the tag on this share of all rows has half of the anchor. */
const BROAD = 0.12;
/** A tagger that omits the tag on this share of all rows is taken to have read most of them. */
const READS_MOST_ROWS = 0.2;

/** Whether enough voters pick the same rows for that to show which of them are right. */
export function canLearn(groups: TagGroup[]): boolean {
  const cast = new Map<number, number>();
  let pairs = 0;
  for (const { votes, count } of groups) {
    const inFavour = countStance(votes, FOR);
    pairs += (count * inFavour * (inFavour - 1)) / 2;
    for (const vote of votes) if (stanceOf(vote) === FOR) increment(cast, vote, count);
  }
  const rows = rowsIn(groups);
  let [byChance, earlier] = [0, 0];
  for (const votes of cast.values()) {
    byChance += (earlier * votes) / rows;
    earlier += votes;
  }
  const isBeyondChance = pairs - byChance > OVERLAP.zScore * Math.sqrt(byChance);
  return cast.size >= FEWEST_VOTERS && pairs >= OVERLAP.fewestPairs && isBeyondChance;
}

interface LearningOptions {
  anchor: number;
  /** The voters whose silence says nothing. */
  partlyAsked: ReadonlySet<number>;
  /** About how many votes it may visit in all. */
  work: number;
}

export function learnWeights(groups: TagGroup[], assumed: TagWeights, options: LearningOptions): TagWeights {
  const { anchor, partlyAsked, work } = options;
  const rows = rowsIn(groups);
  const start = groups.map(({ votes }) => sigmoid(logOddsOf(assumed, votes)));
  const given = [...new Set(groups.flatMap(({ votes }) => votes))];
  const size = given.reduce((most, vote) => Math.max(most, vote + 1), 0);
  const totalsOf = (shareOf: (group: number) => number): { all: number; byVote: Float64Array } => {
    const totals = { all: 0, byVote: new Float64Array(size) };
    for (const [at, { votes, count }] of groups.entries()) {
      const amount = count * shareOf(at);
      totals.all += amount;
      for (const vote of votes) totals.byVote[vote] += amount;
    }
    return totals;
  };
  const cast = totalsOf(() => 1).byVote;
  // A tagger that reads most rows is silent where it finds no tag. Whether it is so or omits this tag then depends on
  // the row's other tags, and EM would take the taggers' agreement on that for a sign of this one.
  const answers = given.filter(
    (vote) => stanceOf(vote) !== OMITTED || cast[vote] < READS_MOST_ROWS * rows || partlyAsked.has(lfOf(vote)),
  );
  const expected = totalsOf((at) => start[at]).byVote;

  const anchors = cast.map((count, vote) => (stanceOf(vote) === FOR ? anchor / (1 + (count / rows / BROAD) ** 4) : 0));

  const maximise = (probabilityOf: (group: number) => number): TagWeights => {
    const tagged = totalsOf(probabilityOf);
    const share = (tagged.all + 0.5) / (rows + 1);
    // Each answer has one more row, with the usual probability, so that no ratio is infinite.
    const logRatio = (withTag: number, all: number, usual: number): number =>
      boundedLogit((withTag + usual) / (all + 1)) - logit(share);
    const [answered, answeredWithTag] = [new Map<number, number>(), new Map<number, number>()];
    for (const vote of answers) {
      increment(answered, lfOf(vote), cast[vote]);
      increment(answeredWithTag, lfOf(vote), tagged.byVote[vote]);
    }
    const silence = new Map<number, number>();
    let offset = logit(share);
    for (const [voter, count] of answered) {
      const withTag = tagged.all - (answeredWithTag.get(voter) as number);
      silence.set(voter, partlyAsked.has(voter) ? 0 : logRatio(withTag, rows - count, share));
      offset += silence.get(voter) as number;
    }
    const weights = new Float64Array(size);
    for (const vote of answers)
      weights[vote] =
        logRatio(tagged.byVote[vote], cast[vote], expected[vote] / cast[vote]) - (silence.get(lfOf(vote)) as number);
    return { offset, weigh: (votes) => votes.map((vote) => weights[vote] ?? 0) };
  };

  const visits = groups.reduce((total, { votes }) => total + votes.length + 1, 0);
  let weights = assumed;
  for (let round = clamp(Math.floor(work / visits), ROUNDS.fewest, ROUNDS.most); round > 0; round--) {
    const last = weights;
    const probabilityOf = ({ votes, usableGold }: TagGroup): number =>
      usableGold >= 0 ? usableGold : sigmoid(logOddsOf(last, votes));
    weights = maximise((at) => probabilityOf(groups[at]));
    if (anchor > 0) weights = anchored(weights, assumed, anchors);
  }
  return weights;
}

/** A row's anchor is that of the narrowest voter for the tag. What it adds is shared among the votes for the tag. */
function anchored(learned: TagWeights, assumed: TagWeights, anchors: Float64Array): TagWeights {
  return {
    offset: learned.offset,
    weigh(votes) {
      const weights = learned.weigh(votes);
      const anchor = votes.reduce((most, vote) => Math.max(most, anchors[vote] ?? 0), 0);
      if (anchor === 0) return weights;
      const own = learned.offset + sum(weights);
      const mixed = anchor * sigmoid(logOddsOf(assumed, votes)) + (1 - anchor) * sigmoid(own);
      const added = (boundedLogit(mixed) - own) / countStance(votes, FOR);
      return weights.map((weight, at) => (stanceOf(votes[at]) === FOR ? weight + added : weight));
    },
  };
}

const boundedLogit = (share: number): number => logit(clamp(share, 1e-6, 1 - 1e-6));
