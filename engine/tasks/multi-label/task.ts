import { codeAgainst, describeAnswer } from "../../analysis/answers.ts";
import { scoreLists } from "../../analysis/lists/list-scores.ts";
import { EMPTY_LIST, type Lists } from "../../analysis/lists/lists.ts";
import type { VoteLogic } from "../../analysis/vote-logic.ts";
import { NONE } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import { InputError } from "../../core/problem.ts";
import { foldName, quoted } from "../../core/wording.ts";
import { cellText, isEmpty } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";
import { answerReader, answerSpaceOf } from "../answer-reader.ts";
import { classReader } from "../class-reader.ts";
import { listCertainty, listVotes } from "../list-votes.ts";
import type { Task, TaskSettings } from "../task.ts";
import { entriesOf, withoutMultiHot } from "./cells.ts";

/** Each row has any number of the classes, which are then called tags. */
export function multiLabel(settings: TaskSettings, lists: Lists): Task {
  const { classes, classValues, classBalance } = settings;
  const answers = answerSpaceOf("tags", settings);
  const against = codeAgainst(answers, 0);
  const ascending = (codes: Iterable<number>): number[] => [...new Set(codes)].sort((a, b) => a - b);
  const namesOf = (code: number): string[] => lists.at(code).map((answer) => describeAnswer(answers, answer));

  const listReader = (read: (entry: Cell) => number, isGold = false): ((cell: Cell | undefined) => number) => {
    const isKnown = (entry: string): boolean => !(attempt(InputError, () => read(entry)) instanceof InputError);
    const readList = (cell: Cell): number => {
      const entries = entriesOf(cell, isKnown);
      const codes = (isGold ? withoutMultiHot(entries, classes) : entries).map(read);
      if (codes.length > 0 && codes.every((code) => code === NONE)) return NONE;
      if (codes.includes(NONE)) throw new InputError(`${quoted(cellText(cell))} has a missing value among its tags.`);
      const both = codes.find((code) => codes.includes(code + against));
      if (both !== undefined) throw new InputError(`the cell is both for and against ${quoted(classes[both])}.`);
      return lists.numberOf(ascending(codes));
    };
    const ofText = new Map<Cell, number>();
    return (cell) => {
      if (isEmpty(cell)) return NONE;
      if (typeof cell === "object") return readList(cell);
      if (!ofText.has(cell)) ofText.set(cell, readList(cell));
      return ofText.get(cell) as number;
    };
  };
  const readVote = listReader(answerReader(answers, classValues));
  const shares = new Map(Object.entries(classBalance ?? {}).map(([name, share]) => [foldName(name), share]));

  return {
    classes,
    // A tag without a declared share has NaN.
    classBalance: classBalance && classes.map((name) => shares.get(foldName(name)) ?? Number.NaN),
    answers,
    lists,
    logic: logicOfTags(lists, against),
    readLabel: listReader(classReader(classes, classValues), true),
    readVote: (cell) => readVote(cell) || NONE,
    holdsSeveralVotes(cell) {
      if (!Array.isArray(cell)) return false;
      return cell.length === 0 ? undefined : cell.some((each) => Array.isArray(each) || isEmpty(each) || each === NONE);
    },
    votesOf: listVotes(lists, (column, start, end) => ascending(column.classes.subarray(start, end))),
    describe: (code) => (code === EMPTY_LIST ? "no tags" : namesOf(code).join(", ")),
    classesOf: (label) => lists.at(label),
    certain(label) {
      const probabilities = classes.map(() => 0);
      for (const tag of lists.at(label)) probabilities[tag] = 1;
      return { probabilities };
    },
    ...listCertainty((label) => {
      const tags = lists.at(label);
      return (tag) => tags.includes(tag);
    }),
    score: (labels, gold, counts) => scoreLists({ lists, width: 1 }, classes, labels, gold, counts),
    labelKey: "labels",
    cellOf: namesOf,
    cellOfVote: namesOf,
    outputColumns: (format) => [
      "labels",
      "source",
      ...(format === "csv" ? classes.map((name) => `p_${name}`) : ["probabilities"]),
    ],
    outputCells({ label, source, probabilities }, format) {
      const names = namesOf(label ?? EMPTY_LIST);
      if (format === "jsonl") return [names, source, Array.from(probabilities)];
      // A cell is written so that it reads back as the same gold. An empty one would say that the row has no label.
      const needsJson = names.length === 0 || names.some((name) => name.includes("|"));
      return [
        label === null ? null : needsJson ? JSON.stringify(names) : names.join("|"),
        source,
        ...Array.from(probabilities),
      ];
    },
  };
}

/** A code from `against` up is a vote against a tag. */
function logicOfTags(lists: Lists, against: number): VoteLogic {
  const opposite = (code: number): number => (code < against ? code + against : code - against);
  const isRight = (code: number, gold: number[]): boolean => gold.includes(code % against) === code < against;
  const contested = (a: number, b: number): number[] => {
    const others = lists.at(b);
    return lists.at(a).filter((code) => others.includes(opposite(code)));
  };
  const countRight = (codes: number[], gold: number[]): number => codes.filter((code) => isRight(code, gold)).length;
  return {
    plainBelow: 0,
    answersIn: (vote) => lists.at(vote),
    claimsIn: (vote) => lists.lengthOf(vote),
    rightIn: (vote, gold) => countRight(lists.at(vote), lists.at(gold)),
    overlap(a, b) {
      const tags = lists.at(b).map((code) => code % against);
      return lists.at(a).some((code) => tags.includes(code % against));
    },
    conflict: (a, b) => Number(contested(a, b).length > 0),
    winsConflict(vote, other, gold) {
      const codes = contested(vote, other);
      return countRight(codes, lists.at(gold)) === codes.length;
    },
    keyOf: (code) => lists.keyOf(code),
  };
}
