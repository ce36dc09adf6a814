// The JSON that programs get for a project's figures and for failures. docs/command-line.md promises these shapes.

import { BrokenLfsError, InputError, messageOf, type Problem } from "../../core/problem.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { RowsNotLoaded } from "../dataset/frames/read-frame.ts";
import { describePolarity } from "../describe.ts";
import { classFiguresOf } from "../explorer/lists/class-figures.ts";
import type { Figures } from "../fit.ts";
import { scoreLabels } from "../label-score.ts";
import { OutdatedRunError } from "../runs/provenance.ts";
import { slicesAsJson } from "../slices/figures.ts";

type ProblemFields = Pick<Problem, "severity" | "message" | "location" | "lfs" | "dependency"> & { code: string };

export function figuresAsJson(figures: Figures) {
  const { corpusSize, coverage, conflict, allLfs, problems, config, task, labelModel } = figures;
  return {
    rows: corpusSize,
    coverage,
    conflict,
    labelModel: {
      name: config.labelModel,
      summary: labelModel.summary,
      prior: labelModel.prior,
      gold: scoreLabels(figures),
    },
    lfs: allLfs.map((lf) => ({
      name: lf.name,
      file: lf.location?.file ?? null,
      line: lf.location?.line ?? null,
      cell: lf.location?.cell,
      inUse: !lf.isUnused,
      answered: lf.answered?.rows,
      polarity: describePolarity(lf, task),
      votes: lf.votes,
      claims: task.lists && lf.claims,
      coverage: lf.coverage,
      overlap: lf.overlap,
      conflict: lf.conflict,
      onRowsAsked: lf.onRowsAsked,
      errors: lf.errors,
      learnedAccuracy: lf.learnedAccuracy,
      goldAccuracy: lf.goldAccuracy,
    })),
    classes: classFiguresOf(figures),
    slices: slicesAsJson(figures),
    problems: problems.map(problemAsJson),
  };
}

export function problemAsJson({ code, severity, message, location, lfs, dependency }: ProblemFields) {
  const { file = null, line = null, cell } = location ?? {};
  return { code, severity, message, file, line, cell, lfs, dependency };
}

/** The problems behind anything that the engine throws. */
export function failureAsJson(error: unknown): ReturnType<typeof problemAsJson>[] {
  if (error instanceof BrokenLfsError) return error.problems.map(problemAsJson);
  const fields =
    error instanceof InputError
      ? { code: codeOf(error), message: error.reason, location: error.location }
      : { code: "internal-error", message: messageOf(error) };
  return [problemAsJson({ ...fields, severity: "error", lfs: [] })];
}

export function codeOf(error: InputError, location = error.location): string {
  if (error instanceof RowsNotLoaded) return "unloaded-rows";
  if (error instanceof OutdatedRunError) return "outdated-run";
  if (!location) return "bad-input";
  return location.file === CONFIG_FILE ? "bad-config" : "bad-data";
}
