import { codeOfNoEntity, describeAnswer } from "../../analysis/answers.ts";
import { scoreLists } from "../../analysis/lists/list-scores.ts";
import { EMPTY_LIST, type Lists } from "../../analysis/lists/lists.ts";
import { listOfSpans, SPAN_WIDTH, type Span, spansOfList } from "../../analysis/lists/spans.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Row } from "../../core/row.ts";
import { foldName, formatCount, quoted } from "../../core/wording.ts";
import { RawText } from "../../data/candidates/offsets.ts";
import { isMissing } from "../../data/cells.ts";
import { Alignment } from "../../data/spans/alignment.ts";
import type { Cell } from "../../data/table.ts";
import { answerReader, answerSpaceOf } from "../answer-reader.ts";
import { classIndexOf, classReader } from "../class-reader.ts";
import { listCertainty, listVotes } from "../list-votes.ts";
import type { Task, TaskSettings } from "../task.ts";
import { offsetsInFile, parsed, readSpans } from "./cells.ts";
import { logicOfSpans } from "./logic.ts";

const MOST_DESCRIBED = 5;
/** What a vote column may call a stretch that is no entity. */
const NO_ENTITY = ["no entity", "O"];

const keyOf = ({ start, end, code }: Span): string => `${start},${end},${code}`;

/** Each row has any number of spans of its text, each with a class. */
export function spans(settings: TaskSettings, lists: Lists): Task {
  const { classes, classValues } = settings;
  const answers = answerSpaceOf("spans", settings);
  const spansOf = (code: number): Span[] => spansOfList(lists.at(code));
  const listReader =
    (readCode: (label: Cell | undefined) => number): Task["readLabel"] =>
    (cell, row) =>
      isMissing(cell) ? NONE : lists.numberOf(listOfSpans(readSpans(cell as Cell, row, readCode)));
  const readAnswer = answerReader(answers, classValues);
  const noEntity = NO_ENTITY.filter((name) => classIndexOf(classes, name) === -1).map(foldName);
  const readVote = listReader((label) =>
    typeof label === "string" && noEntity.includes(foldName(label)) ? codeOfNoEntity(answers) : readAnswer(label),
  );
  const cellOf = (code: number, row: Row): { start: number; end: number; label: string }[] => {
    const own = spansOf(code);
    return offsetsInFile(own, row).map((offsets, at) => ({ ...offsets, label: describeAnswer(answers, own[at].code) }));
  };

  return {
    classes,
    answers,
    lists,
    logic: logicOfSpans(answers, lists),
    readLabel: listReader(classReader(classes, classValues)),
    readVote: (cell, row) => (cell === NONE ? NONE : readVote(cell, row) || NONE),
    holdsSeveralVotes(cell) {
      const list = parsed(cell);
      if (!Array.isArray(list)) return false;
      const isCell = (entry: Cell): boolean =>
        entry === null || entry === NONE || (Array.isArray(entry) && typeof entry[0] !== "number");
      return list.length === 0 ? undefined : list.some(isCell);
    },
    votesOf: listVotes(lists, ({ classes: codes, offsets = [] }, start, end) =>
      listOfSpans(
        Array.from(codes.subarray(start, end), (code, at) => ({
          start: offsets[2 * (start + at)],
          end: offsets[2 * (start + at) + 1],
          code,
        })),
      ),
    ),
    describe(code, row) {
      if (code === EMPTY_LIST) return "no spans";
      const [all, text] = [spansOf(code), row && new RawText(row.text)];
      const named = all
        .slice(0, MOST_DESCRIBED)
        .map(
          ({ start, end, code: answer }) =>
            `${describeAnswer(answers, answer)} ${text ? quoted(text.slice(start, end)) : `${start}–${end}`}`,
        );
      return (
        named.join(", ") + (all.length > named.length ? ` and ${formatCount(all.length - named.length)} more` : "")
      );
    },
    classesOf: (label) => [...new Set(spansOf(label).map(({ code }) => code))],
    certain(label) {
      const candidates = spansOf(label);
      return { candidates, probabilities: candidates.map(() => 1) };
    },
    ...listCertainty((label, { candidates = [] }) => {
      const chosen = new Set(spansOf(label).map(keyOf));
      return (at) => chosen.has(keyOf(candidates[at]));
    }),
    score: (labels, gold, counts) => scoreLists({ lists, width: SPAN_WIDTH }, classes, labels, gold, counts),
    labelKey: "spans",
    cellOf,
    cellOfVote: cellOf,
    outputColumns: () => ["spans", "source"],
    outputCells({ label, source, probabilities, candidates = [] }, format, row) {
      const places = new Map(candidates.map((span, at) => [keyOf(span), at]));
      const chances = spansOf(label ?? EMPTY_LIST).map((span) => probabilities[places.get(keyOf(span)) as number]);
      const written = cellOf(label ?? EMPTY_LIST, row).map((span, at) => ({ ...span, probability: chances[at] }));
      if (format === "jsonl" || label === null) return [format === "jsonl" ? written : null, source];
      // A text that looks like a formula is written with a sign before it. A span's own text shows such a shift.
      const text = new RawText(new Alignment(row).fileText);
      return [JSON.stringify(written.map((span) => ({ ...span, text: text.slice(span.start, span.end) }))), source];
    },
  };
}
