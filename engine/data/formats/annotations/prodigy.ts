// Prodigy's `db-out` has a line for each question that was answered, and several may be about one text.
import { type Problem, problem } from "../../../core/problem.ts";
import { foldName } from "../../../core/wording.ts";
import { cellText, isEmpty, isObject, plainNumber, tryParseJson } from "../../cells.ts";
import { type Cell, fieldsOf, findColumn, locateRecord, type ReadOptions, type Table } from "../../table.ts";
import { objectOfRecord } from "../objects.ts";
import { agreedList } from "./agreed-lists.ts";
import {
  type AgreedLabel,
  type AnnotationFormat,
  agreementReader,
  DISPUTED,
  groupRecords,
  INCOMPLETE,
  tableOfAnnotated,
} from "./annotated-rows.ts";
import { spansOfAnswers } from "./prodigy-spans.ts";

const ANSWERS = ["accept", "reject", "ignore"];
const HASHES = ["_input_hash", "_task_hash"];
/** The keys that hold the question, its answer and Prodigy's own notes. The rows don't keep them. */
const OWN_KEYS =
  /^(?:answer|accept|reject|label|options|cats|versions|sessions|session_id|default|view_id|config|flagged|score|priority|_\w+_(?:hash|id)|_timestamp|_is_binary)$/;
const SPAN_KEYS = /^(?:spans|tokens|relations)$/;

export const prodigy: AnnotationFormat = {
  recognises({ columns, records, separator, headerLine }, options) {
    const at = columns.indexOf("answer");
    const hasAny = (names: string[]): boolean => names.some((name) => columns.includes(name));
    const asked = options.task === "spans" ? ["spans", ...HASHES] : ["label", "accept", "options"];
    if (at < 0 || !hasAny(asked) || foldName(fieldsOf(options).label) === "answer") return false;
    // People often strip the hashes from JSON. A spreadsheet without them is more likely to be other data.
    if (hasAny(HASHES)) return true;
    const answers = records.map((record) => record[at]).filter((cell) => !isEmpty(cell));
    return (
      (options.unpack || (!separator && !headerLine)) &&
      answers.length > 0 &&
      answers.every((cell) => ANSWERS.includes(cell as string))
    );
  },

  read(table, options) {
    const { columns, records } = table;
    const { id, text, label: gold } = fieldsOf(options);
    const [answerAt, labelAt, acceptAt, optionsAt] = ["answer", "label", "accept", "options"].map((name) =>
      columns.indexOf(name),
    );
    const isOwn = (name: string): boolean => OWN_KEYS.test(name) || (options.task === "spans" && SPAN_KEYS.test(name));
    const kept = [...columns.keys()].filter((at) => !isOwn(columns[at]));
    const keyColumns = ["_input_hash", id, text, "text"]
      .map((name) => findColumn(columns, name))
      .filter((at) => at >= 0);
    const groups = groupRecords(table, (record) =>
      JSON.stringify((keyColumns.length > 0 ? keyColumns : kept).map((at) => cellText(record[at]))),
    );

    const agreedOf = agreementReader(options);
    const asked = new Set<string>();
    const agreed = groups.map((group): AgreedLabel => {
      if (options.task === "spans") return spansOfAnswers(group.map((at) => objectOfRecord(columns, records[at])));
      const [accepted, rejected, choices] = [[] as string[], [] as string[], [] as string[][]];
      for (const at of group) {
        const { [answerAt]: answer, [labelAt]: label, [acceptAt]: accept, [optionsAt]: offer } = records[at];
        const offered = namesOfOptions(listOf(offer), options.classes);
        const isChoice = offered.size > 0 || !isEmpty(accept);
        const chosen = listOf(accept).map((key) => offered.get(cellText(key)) ?? cellText(key));
        const labels = isChoice ? [...offered.values()] : isEmpty(label) ? [] : [cellText(label)];
        for (const name of [...labels, ...chosen]) asked.add(name);
        if (answer === "accept") accepted.push(...(isChoice ? chosen : labels));
        if (answer === "accept" && isChoice) choices.push(chosen);
        // Rejecting a multiple-choice question says nothing of its options. Accepting it with none chosen rejects them
        // all.
        if (isChoice ? answer === "accept" && chosen.length === 0 : answer === "reject")
          rejected.push(...labels.filter((name) => !isChoice || findColumn(options.classes ?? [], name) >= 0));
      }
      return options.task ? tagsOfAnswers(choices, accepted, rejected, options.classes) : agreedOf(accepted, rejected);
    });
    const hasOwnGold = kept.some((at) => foldName(columns[at]) === foldName(gold));
    const annotated = {
      origins: groups.map(([first]) => first),
      kept,
      agreed: new Map(hasOwnGold ? [] : [[gold, agreed]]),
    };
    const rows = tableOfAnnotated(table, annotated, options);
    return {
      ...rows,
      problems: [...rows.problems, ...reportAssumption(table, options)],
      classNames: hasOwnGold || options.task === "spans" ? undefined : { [gold]: [...asked].sort() },
    };
  },
};

/** A multiple choice settles every tag at once. Questions of yes or no must have been answered for each. */
function tagsOfAnswers(
  choices: string[][],
  accepted: string[],
  rejected: string[],
  classes: string[] = [],
): AgreedLabel {
  if (accepted.some((name) => findColumn(rejected, name) >= 0)) return DISPUTED;
  if (choices.length > 0) return agreedList(choices) === DISPUTED ? DISPUTED : [...new Set(accepted)];
  const answered = new Set([...accepted, ...rejected].map(foldName));
  if (answered.size === 0) return null;
  return answered.size < classes.length ? INCOMPLETE : [...new Set(accepted)];
}

/** Warns where the file lacks Prodigy's own keys. `answer` may then be an ordinary column, and every label gold. */
function reportAssumption(table: Table, { unpack, task }: ReadOptions): Problem[] {
  const { columns, records } = table;
  const answerAt = columns.indexOf("answer");
  const first = records.findIndex((record) => record[answerAt] !== "accept");
  if (
    unpack ||
    task === "spans" ||
    first < 0 ||
    columns.some((name) => [...HASHES, "_view_id", "options"].includes(name))
  )
    return [];
  const message =
    'The file is read as an export of Prodigy, so a label counts only where "answer" is "accept". Set "unpack" in lflens.json to true if that is right, or to false if every label is gold.';
  return [problem("assumed-export", message, locateRecord(table, first))];
}

/** Reads a list, which a CSV cell holds as JSON or as Python prints it. */
function listOf(cell: Cell | undefined): Cell[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== "string" || !cell.startsWith("[")) return isEmpty(cell) ? [] : [cell];
  return (tryParseJson(cell.includes('"') ? cell : cell.replaceAll("'", '"')) as Cell[] | undefined) ?? [cell];
}

/** Maps each option's id to its name: its id or its text, whichever is a class. A numeric id is not a class index. */
function namesOfOptions(options: Cell[], classes: string[] = []): Map<string, string> {
  return new Map(
    options.filter(isObject).map((option) => {
      const [id, text] = [cellText(option.id), cellText(option.text ?? option.id)];
      const inOrder = plainNumber(id) === undefined ? [id, text] : [text, id];
      return [id, inOrder.find((name) => findColumn(classes, name) >= 0) ?? inOrder[0]];
    }),
  );
}
