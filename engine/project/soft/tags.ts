// Fits the label model of tags that has a source's soft votes, and judges every LF by it.
import type { Lists } from "../../analysis/lists/lists.ts";
import type { SoftTags } from "../../analysis/lists/soft-tags.ts";
import { mean } from "../../analysis/math/arithmetic.ts";
import type { VoteColumn } from "../../analysis/votes.ts";
import { addToGroup } from "../../core/grouping.ts";
import { KEYS } from "../../data/store/id-keys.ts";
import { type JudgedTag, learnTagAccuracies } from "../../label-model/tags/accuracies.ts";
import { SoftTagModel } from "../../label-model/tags/soft-model.ts";
import { FOR, groupByTag, lfOf, stanceOf } from "../../label-model/tags/votes.ts";
import type { Fit } from "../fit.ts";
import { ofRows, type RowFacts, type SoftParts } from "./parts.ts";

/** The model is fitted to this many rows × tags, of all rows and of gold, so that it keeps up with typing. */
const MOST_CELLS = { sample: 50_000, gold: 30_000 };
/** An LF is judged on about this many of its votes for each tag that it speaks of. */
const SAMPLED_VOTES = 100;
/** How many gold votes the model's estimate of an accuracy counts as. Gold on any LF adds to that for all of them. */
const PSEUDO_VOTES = { withoutGold: 1, fromGold: 8, halfOfThatAt: 100 };

export function fitSoftTags(fit: Fit, source: number, softTags: SoftTags, rows: RowFacts): SoftParts {
  const { canonicalLfs, labelModel, hardTable, stratumTable, patternCounts, classBalance, task } = fit;
  const { strata, idKeys, usableGold } = rows;
  const { tagCount } = softTags;
  const lists = task.lists as Lists;
  const goldRows: number[] = [];
  for (let row = 0; row < usableGold.length; row++) if (usableGold[row] >= 0) goldRows.push(row);
  const sampleOf = (count: number, most: number, rowAt: (at: number) => number): number[] => {
    const sample: number[] = [];
    for (let at = 0; at < count; at++) if (idKeys[rowAt(at)] < (KEYS * most) / count) sample.push(at);
    return sample.sort((a, b) => idKeys[rowAt(a)] - idKeys[rowAt(b)]);
  };
  const softModel = new SoftTagModel({
    softTags,
    source,
    others: labelModel,
    table: ofRows(hardTable, strata),
    lists,
    sample: sampleOf(idKeys.length, MOST_CELLS.sample / tagCount, (row) => row),
    gold: sampleOf(goldRows.length, MOST_CELLS.gold / tagCount, (at) => goldRows[at]).map((at) => ({
      row: goldRows[at],
      tags: lists.at(usableGold[goldRows[at]]),
    })),
    classBalance,
  });

  /** The mean probability of the tag where an LF gives each answer, on rows without gold. */
  const meansOf = ({ rows: voted, classes }: VoteColumn): Map<number, number> => {
    const answers = new Set([...new Set(classes)].flatMap((vote) => lists.at(vote)));
    const byCode = new Map<number, number[]>();
    for (const at of sampleOf(voted.length, SAMPLED_VOTES * answers.size, (vote) => voted[vote]))
      for (const code of usableGold[voted[at]] < 0 ? lists.at(classes[at]) : [])
        addToGroup(byCode, code, softModel.probabilityOf(voted[at], code % tagCount));
    return new Map(Array.from(byCode, ([code, probabilities]) => [code, mean(probabilities)]));
  };
  const means = canonicalLfs.map(({ column }) => meansOf(column));
  const { withoutGold, fromGold, halfOfThatAt } = PSEUDO_VOTES;
  const pseudoVotes = (): number => withoutGold + (fromGold * goldRows.length) / (goldRows.length + halfOfThatAt);
  const judged = groupByTag(stratumTable, patternCounts.strata, { lists, tagCount, taggers: new Set() }).map(
    (groups, tag): JudgedTag => {
      const isRead = groups.some(({ votes }) => votes.some((vote) => lfOf(vote) === source));
      const probabilityAt = (vote: number): number =>
        stanceOf(vote) === FOR
          ? (means[lfOf(vote)].get(tag) ?? softModel.thresholds[tag])
          : (means[lfOf(vote)].get(tag + tagCount) ?? softModel.prior[tag]);
      return {
        groups,
        threshold: softModel.thresholds[tag],
        pseudoVotes,
        // The source speaks to every other LF's vote on a tag that it knows, whether or not it votes there.
        judge: ({ votes }) => ({ probabilityAt, isShared: votes.length > 1 || (isRead && lfOf(votes[0]) !== source) }),
      };
    },
  );
  return { softModel, prior: softModel.prior, ...learnTagAccuracies(judged, canonicalLfs.length, pseudoVotes) };
}
