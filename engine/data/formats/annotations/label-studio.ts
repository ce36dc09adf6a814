// Label Studio's JSON has an object for each task. Its JSON-MIN, CSV and TSV have a row for each annotation.
import { InputError } from "../../../core/problem.ts";
import { claimName, foldName, quotedList } from "../../../core/wording.ts";
import { cellText, isEmpty, isObject, objectsIn, tryParseJson } from "../../cells.ts";
import { parsedList } from "../../printed-list.ts";
import {
  type Cell,
  type Cells,
  fieldsOf,
  findColumn,
  type JsonObject,
  linesAt,
  type ReadOptions,
  type Table,
} from "../../table.ts";
import { objectOfRecord, tableOfObjects } from "../objects.ts";
import { agreedList } from "./agreed-lists.ts";
import {
  type AgreedLabel,
  type AnnotationFormat,
  agreementReader,
  groupRecords,
  tableOfAnnotated,
} from "./annotated-rows.ts";
import { marksSpan, spansOfValues } from "./label-studio-spans.ts";

/** Early versions wrote `completions`. */
const ANNOTATIONS = ["annotations", "completions"];
const FLAT_REQUIRED = ["annotation_id", "annotator", "lead_time"];
const FLAT_METADATA = [...FLAT_REQUIRED, "created_at", "updated_at", "agreement", "history"];

const snakeCase = (name: string): string => foldName(name).replace(/[ -]/g, "_");
const annotationsAt = ({ columns }: Table): number => columns.findIndex((name) => ANNOTATIONS.includes(name));

export const labelStudio: AnnotationFormat = {
  recognises(table) {
    const [dataAt, at] = [table.columns.indexOf("data"), annotationsAt(table)];
    const isTask = (record: Cells): boolean =>
      isObject(record[dataAt]) &&
      objectsIn(record[at]).every((annotation) => "result" in annotation || "was_cancelled" in annotation);
    return dataAt >= 0 && at >= 0 && table.records.every(isTask);
  },

  read(table, options) {
    const [idAt, dataAt, at] = [table.columns.indexOf("id"), table.columns.indexOf("data"), annotationsAt(table)];
    const dataCells = table.records.map((record) => record[dataAt] as Cell);
    const data = tableOfObjects(dataCells, table.file, table.lineOf);
    const { id, label } = fieldsOf(options);
    // The task's number is the id, unless the project names one of the data's own columns.
    if (idAt >= 0 && (id === "id" || findColumn(data.columns, id) < 0)) {
      const taken = new Set([id]);
      data.columns = [id, ...data.columns.map((name) => claimName(name, taken))];
      data.records = data.records.map((record, row) => [table.records[row][idAt], ...record]);
    }

    // A control is one question of the labelling form.
    const readsSpans = options.task === "spans";
    const results = table.records.map((record) => resultsOf(objectsIn(record[at])));
    const answering = results
      .flat(2)
      .filter(({ value }) => (readsSpans ? marksSpan(value) : choicesIn(value).length > 0));
    const controls = [...new Set(answering.map(({ from_name }) => cellText(from_name)))];
    const agreedOf = agreementOn(data, options);
    const labelsOf = (...chosen: string[]): AgreedLabel[] =>
      results.map((ofTask, row) => {
        const values = ofTask.map((own) =>
          own.filter(({ from_name }) => chosen.includes(cellText(from_name))).map(({ value }) => value),
        );
        return agreedOf(readsSpans ? values : values.map((each) => each.flatMap(choicesIn)), row);
      });
    const namesData =
      options.fields?.label !== undefined && findColumn(data.columns, label) >= 0 && findColumn(controls, label) < 0;
    const agreed = new Map<string, AgreedLabel[]>();
    if (readsSpans) {
      if (controls.length > 0 && !namesData) agreed.set(label, labelsOf(...controlsOfSpans(controls, options)));
    } else if (options.classes) {
      const gold = namesData ? undefined : chooseGold(controls, table.file, options);
      if (gold !== undefined) agreed.set(label, labelsOf(gold));
    } else for (const control of controls) agreed.set(control, labelsOf(control));
    // A data column named after a control usually holds imported labels, which would give the gold away.
    const kept = [...data.columns.keys()].filter((place) => findColumn(controls, data.columns[place]) < 0);
    return tableOfAnnotated(data, { origins: [...data.records.keys()], kept, agreed }, options);
  },
};

/** The form that Label Studio writes to cloud storage: an object for each annotation, with its task inside. */
export const labelStudioAnnotations: AnnotationFormat = {
  recognises({ columns, records }) {
    const [taskAt, resultAt] = ["task", "result"].map((name) => columns.indexOf(name));
    const isAnnotation = ({ [taskAt]: task, [resultAt]: result }: Cells): boolean =>
      isObject(task) && isObject(task.data) && Array.isArray(result);
    return taskAt >= 0 && resultAt >= 0 && records.every(isAnnotation);
  },

  read(table, options) {
    const { columns, records, file } = table;
    const taskOf = (record: Cells): JsonObject => record[columns.indexOf("task")] as JsonObject;
    const groups = groupRecords(table, (record) => cellText(taskOf(record).id ?? taskOf(record).data));
    const tasks = groups.map((group): Cell => {
      const { id, data } = taskOf(records[group[0]]);
      const annotations = group.map((at) => objectOfRecord(columns, records[at]));
      return { ...(id !== undefined && { id }), data, annotations };
    });
    const origins = groups.map(([first]) => first);
    return labelStudio.read(tableOfObjects(tasks, file, linesAt(table, origins)), options);
  },
};

/** The results of each annotation that counts. Skipped ones don't. If any are marked as ground truth, only those count. */
function resultsOf(annotations: JsonObject[]): JsonObject[][] {
  const given = annotations.filter(({ was_cancelled, skipped }) => !was_cancelled && !skipped);
  const truths = given.filter(({ ground_truth }) => ground_truth);
  return (truths.length > 0 ? truths : given).map(({ result }) => objectsIn(result));
}

const choicesIn = (value: Cell | undefined): string[] => (isObject(value) ? labelsIn(value) : []);

/** Gives a function that makes a record's gold of its annotations, each a list of classes or of the values of spans. */
function agreementOn(
  { columns, records }: Table,
  options: ReadOptions,
): (lists: Cell[][], record: number) => AgreedLabel {
  if (options.task === "multi-label") return agreedList;
  if (options.task === "spans") {
    const at =
      [fieldsOf(options).text, "text"].map((name) => findColumn(columns, name)).find((place) => place >= 0) ?? -1;
    return (lists, record) => agreedList(lists.map((values) => spansOfValues(values, records[record][at])));
  }
  const agreedOf = agreementReader(options);
  return (lists) => agreedOf(lists.flat() as string[]);
}

/** A form may spread its types of entity over several controls, so all count unless the config names one. */
function controlsOfSpans(controls: string[], { fields }: ReadOptions): string[] {
  const named = fields?.label ? controls[findColumn(controls, fields.label)] : undefined;
  return named === undefined ? controls : [named];
}

/** The classes in a result's value or in a flat export's cell. Choices about a span or a region are left out. */
function labelsIn(cell: Cell | undefined): string[] {
  if (isEmpty(cell)) return [];
  if (Array.isArray(cell)) return cell.flatMap(labelsIn);
  if (isObject(cell)) {
    const chosen = cell.choices ?? cell.taxonomy;
    if (!Array.isArray(chosen) || "start" in cell || "x" in cell) return [];
    return chosen.map((choice) => cellText(Array.isArray(choice) ? choice.at(-1) : choice));
  }
  const json = typeof cell === "string" && /^\[?\{"/.test(cell) ? tryParseJson(cell) : undefined;
  return json === undefined ? [cellText(cell)] : labelsIn(json);
}

/** The control that holds the gold: the one that the config names, or the only one. */
function chooseGold(controls: string[], file: string, { fields }: ReadOptions): string | undefined {
  const named = fields?.label ? controls[findColumn(controls, fields.label)] : undefined;
  if (named !== undefined || controls.length < 2) return named ?? controls[0];
  throw new InputError(
    `In this export of Label Studio, the gold could be in any of ${quotedList(controls)}. Name one in lflens.json, as in "fields": { "label": ${JSON.stringify(controls[0])} }.`,
    { file },
  );
}

/** JSON-MIN, CSV and TSV exports don't say which columns were annotated, so the classes in their cells must tell. */
export const labelStudioFlat: AnnotationFormat = {
  recognises: ({ columns }) => FLAT_REQUIRED.every((name) => columns.map(snakeCase).includes(name)),

  read(table, options) {
    const { columns, records, file } = table;
    const { classes, fields, voteColumns = [] } = options;
    const { id, text, label } = fieldsOf(options);
    const keyColumns = ["id", id, text, "text"].map((name) => findColumn(columns, name));
    const groups =
      keyColumns[0] < 0
        ? records.map((_, at) => [at])
        : groupRecords(table, (record) => JSON.stringify(keyColumns.map((at) => cellText(record[at]))));
    const own = [...columns.keys()].filter((at) => !FLAT_METADATA.includes(snakeCase(columns[at])));
    const open = own.filter((at) => !keyColumns.includes(at) && findColumn(voteColumns, columns[at]) < 0);

    const origins = groups.map(([first]) => first);
    const annotationAt = columns.map(snakeCase).indexOf("annotation_id");
    const agreedOf = agreementOn(table, options);
    // A task that nobody has annotated has a line too.
    const agreedBy = (listOf: (record: Cells) => Cell[]): AgreedLabel[] =>
      groups.map((group) => {
        const lists = group.map((at) => ({
          list: listOf(records[at]),
          isAnnotation: !isEmpty(records[at][annotationAt]),
        }));
        return agreedOf(
          lists.flatMap(({ list, isAnnotation }) => (isAnnotation || list.length > 0 ? [list] : [])),
          group[0],
        );
      });
    if (options.task === "spans") {
      const valuesIn = (cell: Cell = null): Cell[] => objectsIn(parsedList(cell)).filter(marksSpan);
      const controls = open.filter((at) => records.some((record) => valuesIn(record[at]).length > 0));
      const chosen = controlsOfSpans(
        controls.map((at) => columns[at]),
        options,
      );
      const gold = agreedBy((record) => chosen.flatMap((name) => valuesIn(record[columns.indexOf(name)])));
      const agreed = new Map(controls.length > 0 ? [[label, gold]] : []);
      return tableOfAnnotated(table, { origins, kept: own.filter((at) => !controls.includes(at)), agreed }, options);
    }

    const hasClasses = (at: number): boolean =>
      records.some((record) => labelsIn(record[at]).some((name) => findColumn(classes ?? [], name) >= 0));
    const varies = (at: number): boolean =>
      groups.some((group) => new Set(group.map((each) => cellText(records[each][at]))).size > 1);
    const labelAt = findColumn(columns, label);
    const likely = open.filter((at) => at === labelAt || hasClasses(at));
    const isAnnotated = records.some((record) => !isEmpty(record[annotationAt]));
    const candidates =
      fields?.label !== undefined && labelAt >= 0
        ? [labelAt]
        : likely.length > 0 || !isAnnotated || fields?.label
          ? likely
          : open;
    const controls = candidates.map((at) => columns[at]);
    const gold = classes && chooseGold(controls, file, options);

    const labelsOf = (at: number): AgreedLabel[] => agreedBy((record) => labelsIn(record[at]));
    if (!classes) {
      const hasChoices = (at: number): boolean =>
        options.task === "multi-label" && records.some((record) => labelsIn(record[at]).length > 1);
      const merged = open.filter((at) => varies(at) || hasChoices(at));
      const agreed = new Map(merged.map((at) => [columns[at], labelsOf(at)]));
      return {
        ...tableOfAnnotated(table, { origins, kept: own, agreed }, options),
        goldColumns: open.map((at) => columns[at]),
      };
    }
    const kept = own.filter((at) => columns[at] !== gold);
    const agreed = new Map(gold === undefined ? [] : [[label, labelsOf(columns.indexOf(gold))]]);
    const hidden = open
      .filter((at) => columns[at] !== gold && (likely.includes(at) || varies(at)))
      .map((at) => columns[at]);
    return { ...tableOfAnnotated(table, { origins, kept, agreed }, options), hidden };
  },
};
