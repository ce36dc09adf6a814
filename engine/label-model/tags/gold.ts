// Corrects every tag's weights by gold, in one logistic regression:
//
//   logit P(tag | votes) = the uncorrected log-odds + level(whether any vote is for the tag) + Σ correction(vote)
//
// Each term has a part that all tags share, and a part for the tag alone. So a hundred gold rows, which hold few of any
// one tag, still show that the LFs are less precise than assumed, or miss more. The regression is conditional on the
// votes, so gold that was picked for its votes doesn't bias it.
import { type BinaryCase, fitCorrection } from "../../analysis/math/logistic-correction.ts";
import { countStance, FOR, lfOf, OMITTED, rowsIn, stanceOf, type TagGroup } from "./votes.ts";
import { logOddsOf, type TagWeights } from "./weights.ts";

/** The prior's standard deviation for each kind of term, in log-odds. */
const SPREADS = { level: 1, levelOfTag: 0.7, stance: 0.4, voter: 0.5, voterOnTag: 0.7 };
/** Rows are also picked for what the votes don't show, such as their meaning, so they count for less. */
const PICKED_WEIGHT = 0.5;
/** Gold is taken for corrections if it upholds no more than `upheld` of at least `votes` votes by several voters. */
const CORRECTIONS = { upheld: 0.1, votes: 8, mostOfTheRows: 0.3 };

interface TagToCorrect {
  groups: TagGroup[];
  weights: TagWeights;
  /** How far gold may move the weights, from 0 to 1. */
  freedom: number;
}

export function correctByGold(tags: TagToCorrect[]): TagWeights[] {
  const indexes = new Map<string, number>();
  const spreads: number[] = [];
  const indexOf = ([name, spread]: Term): number => {
    if (!indexes.has(name)) indexes.set(name, spreads.push(spread) - 1);
    return indexes.get(name) as number;
  };
  const cases = tags.flatMap(({ groups, weights, freedom }, tag) =>
    groups
      .filter(({ usableGold }) => usableGold >= 0)
      .map(({ votes, usableGold, count, isPicked }): BinaryCase => {
        const terms = [
          ...levelTerms(tag, countStance(votes, FOR) > 0),
          ...votes.flatMap((vote) => voteTerms(tag, vote)),
        ];
        return {
          offset: logOddsOf(weights, votes),
          target: usableGold,
          count: isPicked ? PICKED_WEIGHT * count : count,
          features: terms.map(indexOf),
          values: terms.map(() => freedom),
        };
      }),
  );
  if (cases.length === 0) return tags.map(({ weights }) => weights);
  const fitted = fitCorrection(cases, spreads);

  return tags.map(({ weights, freedom }, tag) => {
    const totalOf = (terms: Term[]): number =>
      terms.reduce((total, [name]) => total + freedom * (fitted[indexes.get(name) ?? -1] ?? 0), 0);
    const [unvoted, voted] = [false, true].map((isVoted) => totalOf(levelTerms(tag, isVoted)));
    const ofVote: number[] = [];
    return {
      offset: weights.offset + unvoted,
      weigh(votes) {
        const lift = (voted - unvoted) / countStance(votes, FOR);
        return weights.weigh(votes).map((weight, at) => {
          ofVote[votes[at]] ??= totalOf(voteTerms(tag, votes[at]));
          const [stance, corrected] = [stanceOf(votes[at]), weight + ofVote[votes[at]]];
          // Leaving a tag out must never be what gives a row that tag.
          return stance === OMITTED ? Math.min(0, corrected) : corrected + (stance === FOR ? lift : 0);
        });
      },
    };
  });
}

type Term = [name: string, spread: number];

function levelTerms(tag: number, isVoted: boolean): Term[] {
  return [
    [`level ${isVoted}`, SPREADS.level],
    [`level ${isVoted} ${tag}`, SPREADS.levelOfTag],
  ];
}

function voteTerms(tag: number, vote: number): Term[] {
  return [
    [`stance ${stanceOf(vote)}`, SPREADS.stance],
    [`vote ${vote}`, SPREADS.voter],
    [`vote ${vote} ${tag}`, SPREADS.voterOnTag],
  ];
}

/** Whether the gold rows seem to have been labelled because the votes got them wrong. They say little of other rows. */
export function areCorrections(byTag: TagGroup[][]): boolean {
  const hasGold = ({ usableGold }: TagGroup): boolean => usableGold >= 0;
  const voted = byTag.flatMap((groups) => groups.filter((each) => hasGold(each) && countStance(each.votes, FOR) > 0));
  const voters = new Set(voted.flatMap(({ votes }) => votes.filter((vote) => stanceOf(vote) === FOR).map(lfOf)));
  return (
    voters.size > 1 &&
    rowsIn(voted) >= CORRECTIONS.votes &&
    rowsIn(voted.filter(({ usableGold }) => usableGold === 1)) <= CORRECTIONS.upheld * rowsIn(voted) &&
    rowsIn(byTag[0].filter(hasGold)) < CORRECTIONS.mostOfTheRows * rowsIn(byTag[0])
  );
}
