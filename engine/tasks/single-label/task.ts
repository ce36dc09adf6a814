import { describeAnswer } from "../../analysis/answers.ts";
import { sum, toShares } from "../../analysis/math/arithmetic.ts";
import { oneHot } from "../../analysis/math/probability.ts";
import { marginOf } from "../../analysis/queue.ts";
import { score } from "../../analysis/scores.ts";
import { mapVotes } from "../../analysis/votes.ts";
import { foldName } from "../../core/wording.ts";
import { plainNumber } from "../../data/cells.ts";
import { answerReader, answerSpaceOf } from "../answer-reader.ts";
import { classIndexOf, classReader } from "../class-reader.ts";
import { remembered } from "../list-votes.ts";
import type { Task, TaskSettings } from "../task.ts";
import { coarseVotes } from "./coarse-votes.ts";

/** Each row has exactly one of the classes. */
export function singleLabel(settings: TaskSettings): Task {
  const { classes } = settings;
  const positive = classIndexOf(classes, settings.positive);
  // In a CSV file, a class named -1 is written as a number. As text it would be escaped like a formula.
  const csvNames = classes.map((name) => (String(plainNumber(name)) === name ? Number(name) : name));
  const answers = answerSpaceOf("one", settings);
  const { logic, voteOf } = coarseVotes(answers);
  const readAnswer = answerReader(answers, settings.classValues);
  return {
    classes,
    positive,
    classBalance: declaredBalance(settings),
    answers,
    logic,
    readLabel: classReader(classes, settings.classValues),
    readVote: (cell) => voteOf(readAnswer(cell)),
    holdsSeveralVotes: Array.isArray,
    votesOf: remembered((column) =>
      column.classes.some((code) => code >= classes.length) ? mapVotes(column, voteOf) : column,
    ),
    describe: (code) => describeAnswer(answers, code),
    classesOf: (label) => [label],
    certain: (label) => ({ probabilities: oneHot(label, classes.length) }),
    marginOf: ({ probabilities }) => marginOf(probabilities),
    confidenceOf: ({ label, probabilities }) => (label === null ? 0 : probabilities[label]),
    labelKey: "label",
    cellOf: (label) => classes[label],
    cellOfVote: (vote) => (vote < classes.length ? vote : describeAnswer(answers, vote)),
    score: (labels, gold, counts) => score(labels, gold, classes.length, positive, counts),
    outputColumns: (format) => [
      "label",
      "source",
      ...(format === "csv" ? classes.map((name) => `p_${name}`) : ["probabilities"]),
    ],
    outputCells: ({ label, source, probabilities }, format) =>
      format === "csv"
        ? [label === null ? null : csvNames[label], source, ...Array.from(probabilities)]
        : [label === null ? null : classes[label], source, Array.from(probabilities)],
  };
}

/** Classes that `classBalance` leaves out share the rest equally. */
function declaredBalance({ classes, classBalance }: TaskSettings): number[] | undefined {
  if (!classBalance) return undefined;
  const shares = new Map(Object.entries(classBalance).map(([name, share]) => [foldName(name), share]));
  const each = (1 - sum(shares.values())) / (classes.length - shares.size);
  return toShares(classes.map((name) => shares.get(foldName(name)) ?? each));
}
