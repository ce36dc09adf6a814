// Adds the rows' pictures to the label model, as a second view beside the votes.
import { sum } from "../../analysis/math/arithmetic.ts";
import type { PatternTable } from "../../analysis/patterns.ts";
import { type Problem, problem } from "../../core/problem.ts";
import type { PictureVectors } from "../../label-model/pictures/discriminant.ts";
import { fitPictureModel, type PictureEvidence } from "../../label-model/pictures/model.ts";
import type { PictureEmbeddings } from "../../model-runner/picture-embeddings.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Fit } from "../fit.ts";
import type { SoftParts } from "./parts.ts";

export interface ProjectPictures extends LoadedConfig {
  dataset: Dataset;
  /** Set where rows have pictures. */
  pictures?: PictureEmbeddings;
  /** The pictures of rows that a refit has put after the dataset's own. */
  addedPictures?: PictureVectors;
}

type WithRowModel = Fit & { softModel: SoftParts["softModel"] | undefined };

/** The classes' means are those of at most this many rows, so that an edit costs no more on a large corpus. */
const SAMPLED_ROWS = 5000;

/** Only `auto` has this step, and only where each row has one class of its own. */
export function withPictures<Fitted extends WithRowModel>(
  fit: Fitted,
  { config, task, dataset, pictures, addedPictures }: ProjectPictures,
  table: PatternTable,
  usableGold: Int32Array,
): Fitted {
  const prepared = pictures?.dataset.rows === dataset.rows ? pictures.prepared : undefined;
  if (!prepared || config.labelModel !== "auto" || task.lists || dataset.bags) return fit;
  const patternOf: PictureEvidence["patternOf"] = (row) => table.patterns[table.ofRow[row]];
  const hasGold = (row: number): number => Number(usableGold[row] >= 0);
  const { keys } = prepared;
  const sample = [...keys.keys()]
    .filter((row) => keys[row] >= 0 && (hasGold(row) || patternOf(row).lfs.length > 0))
    .sort((a, b) => hasGold(b) - hasGold(a) || keys[a] - keys[b] || dataset.idKeys[a] - dataset.idKeys[b])
    .slice(0, SAMPLED_ROWS)
    .map((row) => ({ row, gold: usableGold[row] }));
  const softModel = fitPictureModel({
    ...{ pictures: prepared, whitening: prepared.whitening, added: addedPictures },
    ...{ votes: byVotes(fit, table), patternOf, rowCount: table.ofRow.length, sample, provenError: provenErrorOf(fit) },
    byViewers: shareOfColumns(fit, dataset),
  });
  const finding = softModel
    ? "It multiplies in what a classifier of the other rows' pictures says of each row's picture."
    : "The pictures are left out, since they don't yet predict the votes or the gold of other rows.";
  const labelModel = { ...fit.labelModel, summary: `${fit.labelModel.summary} ${finding}` };
  return { ...fit, labelModel, softModel: softModel ?? fit.softModel };
}

/** It goes by the top of each LF's interval, which is 1 where nothing is known of its accuracy. */
function provenErrorOf({ lfs }: Fit): number {
  const wrong = sum(lfs.map(({ votes, learnedAccuracy }) => votes * (1 - (learnedAccuracy?.high ?? 1))));
  return wrong / Math.max(1, sum(lfs.map(({ votes }) => votes)));
}

/** The share of the votes that come from `voteColumns`. No other source has a voter that looks at the picture itself. */
function shareOfColumns({ lfs }: Fit, { columnVotes }: Dataset): number {
  const names = new Set(columnVotes.map(({ name }) => name));
  return (
    sum(lfs.map(({ name, votes }) => (names.has(name) ? votes : 0))) / Math.max(1, sum(lfs.map(({ votes }) => votes)))
  );
}

function byVotes({ labelModel, softModel }: WithRowModel, { patterns, ofRow }: PatternTable): PictureEvidence["votes"] {
  const known = new Map<number, Float64Array>();
  const probabilities = (row: number): Float64Array => {
    const own = known.get(ofRow[row]) ?? labelModel.probabilities(patterns[ofRow[row]]);
    known.set(ofRow[row], own);
    return own;
  };
  const { prior, decide } = labelModel;
  if (softModel)
    return {
      ...{ prior, decide },
      probabilities: (row, softVotes) => softModel.probabilities(row, softVotes),
      label: (row) => softModel.label(row),
      explain: (row, pattern) => softModel.explain(row, pattern),
    };
  return {
    ...{ prior, decide, probabilities },
    label: (row) => (patterns[ofRow[row]].lfs.length > 0 ? decide(probabilities(row), patterns[ofRow[row]]) : null),
    explain: (_, pattern) => labelModel.explain(pattern),
  };
}

/** The LFs can vote without the encoder, so its absence stops nothing. */
export function problemsOfPictures({ config, pictures, locate }: ProjectPictures): Problem[] {
  if (!pictures?.failure) return [];
  const message = `The labels and the queue go by the votes alone, and not by the pictures. ${pictures.failure.reason}`;
  return [problem("no-image-encoder", message, config.fields.image ? locate("fields", "image") : locate("corpus"))];
}
