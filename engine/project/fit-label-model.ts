// Fits the label model that suits a project's task and votes.
import type { Stratum } from "../analysis/pattern-counts.ts";
import type { PatternTable } from "../analysis/patterns.ts";
import { CoarseModel } from "../label-model/coarse/model.ts";
import { gatherEvidence, gatherGold, hasFairGold } from "../label-model/evidence.ts";
import { labelModels } from "../label-model/index.ts";
import type { Declared, Evidence, FittedLabelModel } from "../label-model/model.ts";
import { fitSpans } from "../label-model/spans/model.ts";
import { fitTags } from "../label-model/tags/model.ts";
import type { LfRun } from "../sources/result.ts";
import type { LoadedConfig } from "./config/config.ts";
import { joinModels } from "./rows-asked.ts";

interface Votes {
  /** The LFs that vote, in a canonical order. */
  lfs: LfRun[];
  strata: Stratum[];
  declared: Declared;
  hasCoarseVotes: boolean;
  /** Each stratum's pattern of votes, without those of some LFs and, if `onlyPlain`, without coarse votes. */
  tableWithout(isLeftOut: (lf: LfRun) => boolean, onlyPlain?: boolean): PatternTable;
}

export interface ModelFit {
  labelModel: FittedLabelModel;
  /** The patterns that the model was first fitted to: those without soft votes, and without coarse ones. */
  hardTable: PatternTable;
  /** Set where there are coarse votes. `labelModel` has them already. */
  coarseModel?: CoarseModel;
  /** The declared balance as models may use it. It is missing where gold contradicts it. */
  classBalance?: number[];
  /** Whether the gold that is not marked as picked can stand for all rows. */
  hasFairGold: boolean;
}

const isSoft = ({ softVotes }: LfRun): boolean => softVotes !== undefined;

/** `evidence` is that of the plain votes. Lists have none. */
export function fitLabelModel({ config, task }: LoadedConfig, votes: Votes): ModelFit & { evidence?: Evidence } {
  const { lfs, strata, declared, hasCoarseVotes, tableWithout } = votes;
  const { answers, lists, logic } = task;
  const placesOf = (holds: (lf: LfRun) => unknown): number[] => lfs.flatMap((lf, index) => (holds(lf) ? index : []));
  const hardTable = tableWithout(isSoft, hasCoarseVotes);
  if (lists) {
    const partlyAsked = placesOf(({ answered }) => answered && answered.rows < answered.of);
    const evidence = { ...declared, name: config.labelModel, answers, lists, logic, strata, partlyAsked };
    const fitLists = answers.shape === "tags" ? fitTags : fitSpans;
    return {
      labelModel: fitLists({ ...evidence, table: hardTable, lfCount: lfs.length }),
      hardTable,
      classBalance: declared.classBalance,
      hasFairGold: strata.some(({ usableGold, isPicked }) => usableGold >= 0 && !isPicked),
    };
  }

  const fitTo = (table: PatternTable): { evidence: Evidence; model: FittedLabelModel } => {
    const evidence = gatherEvidence(gatherGold(table, strata, lfs.length, task.classes.length), declared);
    return { evidence, model: labelModels[config.labelModel].fit(evidence) };
  };
  const limited = placesOf(({ answered }) => answered?.only);
  const { evidence, model } = fitTo(
    limited.length > 0 ? tableWithout((lf) => isSoft(lf) || Boolean(lf.answered?.only), hasCoarseVotes) : hardTable,
  );
  const plain = limited.length > 0 ? joinModels(fitTo(hardTable).model, model, limited) : model;
  const coarseModel = hasCoarseVotes
    ? new CoarseModel({ answers, table: tableWithout(isSoft), strata, lfCount: lfs.length }, plain)
    : undefined;
  return {
    labelModel: coarseModel?.model ?? plain,
    hardTable,
    coarseModel,
    evidence,
    classBalance: evidence.classBalance,
    hasFairGold: hasFairGold(evidence),
  };
}
