// Joins a source's log-odds, such as those of `meaning`, with what the other LFs' votes add to each tag:
//
//   logit P(tag | row) = trust(source) · the source's log-odds + trust(votes, tag) · what the votes add + shift(tag)
//
// Both often go by the same words, so neither counts in full. Without gold, the shift keeps the number of tags that
// the source expects. Gold then corrects all three terms. Where the source knows nothing, the votes decide alone.
import type { Lists } from "../../analysis/lists/lists.ts";
import type { SoftTags } from "../../analysis/lists/soft-tags.ts";
import { TagThresholds, tagsAbove } from "../../analysis/lists/tag-thresholds.ts";
import { clamp, logit, mean, sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import { type BinaryCase, fitCorrection, shiftToTotal } from "../../analysis/math/logistic-correction.ts";
import { type Pattern, type PatternTable, votesWhere } from "../../analysis/patterns.ts";
import { NONE } from "../../analysis/votes.ts";
import type { FittedLabelModel, LogitParts, RowLabelModel } from "../model.ts";

const TRUST = { source: 0.8, votes: 0.7 };
/** The prior's standard deviation for each of gold's corrections. */
const SPREADS = { source: 0.2, votes: 0.25, votesOnTag: 0.15, shift: 0.7, shiftOfTag: 0.3 };
/** A row is sure by a `power` of its probability. The source learns the shares from gold, which soon matters more. */
const RECAPTURE = { power: 3, priorRows: 2, mostShare: 0.9, halfAtGold: 20 };
const LEAST_TRUST = 0.05;
/** Majority vote's log-odds are infinite, and the source should still have a say. */
const MOST_LOG_ODDS = 7;
const MOST_KEPT_LIFTS = 4e6;

interface SoftTagEvidence {
  softTags: SoftTags;
  /** The source's index among the LFs. */
  source: number;
  /** The model of the other LFs, and each row's pattern of their votes. */
  others: FittedLabelModel;
  table: PatternTable;
  lists: Lists;
  /** A fair sample of the rows, and some gold rows. Both are in a canonical order. */
  sample: number[];
  gold: { row: number; tags: number[] }[];
  classBalance?: number[];
}

export class SoftTagModel implements RowLabelModel {
  /** Each tag's mean probability. */
  readonly prior: number[];
  readonly thresholds: number[];
  private readonly silent: Float64Array;
  private readonly lifts = new Map<number, Float64Array>();
  private trustInSource = TRUST.source;
  private readonly trustInVotes: Float64Array;
  private readonly shifts: Float64Array;
  private allLabels?: Int32Array;

  constructor(private readonly evidence: SoftTagEvidence) {
    const { others, sample, softTags, classBalance } = evidence;
    this.silent = Float64Array.from(others.prior, boundedLogit);
    this.trustInVotes = this.silent.map(() => TRUST.votes);
    this.shifts = this.silent.map(() => 0);

    const known = sample.flatMap((row) => this.knownTags(row, this.logits(row)));
    const expected = sum(known.map(({ row, tag }) => sigmoid(softTags.logOdds(row, tag))));
    const logOdds = known.map(({ value }) => value);
    this.shifts.fill(shiftToTotal(logOdds, expected));
    this.countByVotes();
    this.learnFromGold(logit((expected + 0.5) / (known.length + 1)));
    if (classBalance) this.honour(classBalance);

    const thresholds = new TagThresholds(softTags.tagCount);
    const rows = sample.map((row) => this.probabilities(row));
    for (const row of rows) for (let tag = 0; tag < row.length; tag++) thresholds.add(tag, row[tag]);
    this.prior = others.prior.map((share, tag) => mean(rows.map((row) => row[tag])) || share);
    const isKnown = new Set(known.map(({ tag }) => tag));
    this.thresholds = thresholds
      .choose()
      .map((threshold, tag) => (isKnown.has(tag) ? threshold : (others.byClass?.[tag].threshold ?? threshold)));
  }

  probabilities(row: number): Float64Array {
    const logits = this.logits(row);
    for (let tag = 0; tag < logits.length; tag++) logits[tag] = sigmoid(logits[tag]);
    return logits;
  }

  /** The probability of one tag, which is quicker where there are many. */
  probabilityOf(row: number, tag: number): number {
    return sigmoid(this.logitOf(row, tag, this.liftsOn(row)[tag]));
  }

  /** A row that the source has read has a label even without a vote: that it has no tags. */
  label(row: number): number | null {
    const { table, lists, softTags } = this.evidence;
    const hasEvidence =
      table.patterns[table.ofRow[row]].lfs.length > 0 ||
      this.thresholds.some((_, tag) => !Number.isNaN(softTags.logOdds(row, tag)));
    return hasEvidence ? lists.numberOf(tagsAbove(this.probabilities(row), this.thresholds)) : null;
  }

  labels(): ArrayLike<number> {
    this.allLabels ??= new Int32Array(this.evidence.softTags.length).map((_, row) => this.label(row) ?? NONE);
    return this.allLabels;
  }

  /** Where the source casts no vote, what it adds is among the `other` parts. */
  explain(row: number, pattern: Pattern): LogitParts {
    const { others, source, softTags } = this.evidence;
    const hard = votesWhere(pattern, (lf) => lf !== source);
    const parts = others.explain(hard);
    const lifts = this.liftsOn(row);
    const isKnown = (tag: number): boolean => !Number.isNaN(softTags.logOdds(row, tag));
    const factors = lifts.map((lift, tag) => {
      const unbounded = sum(parts.contributions.map((part) => part[tag]));
      return (isKnown(tag) ? this.trustInVotes[tag] : 1) * (Math.abs(unbounded) > 1e-9 ? lift / unbounded : 1);
    });
    const prior = this.silent.map((silent, tag) => (isKnown(tag) ? logit(this.prior[tag]) : silent));
    const ofSource = prior.map((own, tag) => this.logitOf(row, tag, 0) - own);
    const contributions = pattern.lfs.map((lf) =>
      lf === source ? ofSource : parts.contributions[hard.lfs.indexOf(lf)].map((part, tag) => factors[tag] * part),
    );
    return { prior, contributions, other: pattern.lfs.includes(source) ? prior.map(() => 0) : ofSource };
  }

  private logits(row: number): Float64Array {
    const lifts = this.liftsOn(row);
    const logits = new Float64Array(lifts.length);
    for (let tag = 0; tag < logits.length; tag++) logits[tag] = this.logitOf(row, tag, lifts[tag]);
    return logits;
  }

  private logitOf(row: number, tag: number, lift: number): number {
    const own = this.evidence.softTags.logOdds(row, tag);
    if (Number.isNaN(own)) return this.silent[tag] + lift;
    return this.trustInSource * own + this.trustInVotes[tag] * lift + this.shifts[tag];
  }

  /** What the other LFs' votes add to each tag's log-odds. */
  private liftsOn(row: number): Float64Array {
    const { table, others } = this.evidence;
    const pattern = table.ofRow[row];
    const known = this.lifts.get(pattern);
    if (known) return known;
    const lifts = others
      .probabilities(table.patterns[pattern])
      .map((each, tag) => boundedLogit(each) - this.silent[tag]);
    if (this.lifts.size * lifts.length < MOST_KEPT_LIFTS) this.lifts.set(pattern, lifts);
    return lifts;
  }

  /** A row's value for each tag that the source knows there. */
  private knownTags(row: number, values: Float64Array): { row: number; tag: number; value: number }[] {
    return Array.from(values, (value, tag) => ({ row, tag, value })).filter(
      ({ tag }) => !Number.isNaN(this.evidence.softTags.logOdds(row, tag)),
    );
  }

  /**
   * The source only guesses how common a tag is, and LFs can show it, as in capture and recapture: the share of the
   * source's surest rows that the LFs find is their recall. The higher that is, the more their count is trusted.
   */
  private countByVotes(): void {
    const { sample, softTags, gold } = this.evidence;
    const lifts = sample.map((row) => this.liftsOn(row));
    for (let tag = 0; tag < softTags.tagCount; tag++) {
      const logits: number[] = [];
      let [found, sure, sureAndFound] = [0, RECAPTURE.priorRows, 0];
      for (const [at, row] of sample.entries()) {
        const [own, lift] = [softTags.logOdds(row, tag), lifts[at][tag]];
        if (Number.isNaN(own)) continue;
        logits.push(this.logitOf(row, tag, lift));
        const sureness = sigmoid(own) ** RECAPTURE.power;
        sure += sureness;
        if (lift <= 0) continue;
        found += sigmoid(this.silent[tag] + lift);
        sureAndFound += sureness;
      }
      const recall = sureAndFound / sure;
      if (recall === 0) continue;
      const total = Math.min(found / recall, RECAPTURE.mostShare * logits.length);
      const trust = (recall ** 2 * RECAPTURE.halfAtGold) / (RECAPTURE.halfAtGold + gold.length);
      this.shifts[tag] += trust * shiftToTotal(logits, total);
    }
  }

  /** `centre` is a usual log-odds of the source. Its log-odds on gold rows are those of a model that hasn't seen them. */
  private learnFromGold(centre: number): void {
    const { gold, softTags } = this.evidence;
    const cases = gold.flatMap(({ row, tags }) => {
      const lifts = this.liftsOn(row);
      return this.knownTags(row, this.logits(row)).map(
        ({ tag, value }): BinaryCase => ({
          offset: value,
          target: Number(tags.includes(tag)),
          count: 1,
          features: [0, 1, 2, 3 + 2 * tag, 4 + 2 * tag],
          values: [softTags.logOdds(row, tag) - centre, lifts[tag], 1, lifts[tag], 1],
        }),
      );
    });
    if (cases.length === 0) return;
    const ofTags = [...this.shifts].flatMap(() => [SPREADS.votesOnTag, SPREADS.shiftOfTag]);
    const [source, votes, shift, ...own] = fitCorrection(cases, [
      SPREADS.source,
      SPREADS.votes,
      SPREADS.shift,
      ...ofTags,
    ]);
    this.trustInSource = Math.max(LEAST_TRUST, TRUST.source + source);
    for (const tag of this.shifts.keys()) {
      this.trustInVotes[tag] = Math.max(LEAST_TRUST, TRUST.votes + votes + own[2 * tag]);
      this.shifts[tag] += shift + own[2 * tag + 1] - (this.trustInSource - TRUST.source) * centre;
    }
  }

  private honour(classBalance: number[]): void {
    const { sample, softTags } = this.evidence;
    const rows = sample.map((row) => this.logits(row));
    for (const [tag, share] of classBalance.entries()) {
      if (Number.isNaN(share)) continue;
      const logits = rows.filter((_, at) => !Number.isNaN(softTags.logOdds(sample[at], tag))).map((row) => row[tag]);
      this.shifts[tag] += shiftToTotal(logits, share * logits.length);
    }
  }
}

function boundedLogit(probability: number): number {
  return clamp(logit(probability), -MOST_LOG_ODDS, MOST_LOG_ODDS);
}
