// Files that hold classes as numbers, and list the names that these stand for.
import { InputError } from "../../core/problem.ts";
import { foldName, quoted, quotedList } from "../../core/wording.ts";
import { isObject } from "../cells.ts";
import { type Cell, fieldsOf, findColumn, type ReadOptions, recordError, type Table } from "../table.ts";

/** The class names of each Hugging Face feature that has any, by its column. */
export function classNamesOfFeatures(features: [column: string, feature: Cell][]): Record<string, string[]> {
  const named = features.map(([column, feature]) => [column, namesOfFeature(feature)]);
  return Object.fromEntries(named.filter(([, names]) => names));
}

/** A feature has names if it is a ClassLabel, or a list of them. */
function namesOfFeature(feature: Cell | undefined): string[] | undefined {
  if (!isObject(feature)) return undefined;
  return feature._type === "ClassLabel" && Array.isArray(feature.names)
    ? feature.names.map(String)
    : namesOfFeature(feature.feature);
}

/** Puts the project's classes in place of the numbers, in the gold and vote columns. */
export function withClassNames(table: Table, classNames: Record<string, string[]>, options: ReadOptions): Table {
  const { classes, classValues, voteColumns = [] } = options;
  for (const name of [fieldsOf(options).label, ...voteColumns]) {
    const at = findColumn(table.columns, name);
    const column = table.columns[at];
    // In a span project, the numbers are tags of tokens, and not classes.
    if (!classes || !Object.hasOwn(classNames, column) || options.task === "spans") continue;
    const names = classNames[column];
    const meant = (classValues && classesListed(names, classValues)) ?? classesMeant(names, classes);
    if (!classValues && areNumberedOtherwise(names, classes))
      throw new InputError(
        `The file calls the labels of column ${quoted(column)} ${quotedList(names)}, in that order, so which is which class can't be told. Say it in lflens.json, as in "classValues": ${JSON.stringify(Object.fromEntries(names.slice(0, classes.length).map((each, at) => [each, classes[at]])))}.`,
        { file: table.file },
      );
    for (const [record, cells] of table.records.entries()) {
      const named = (cell: Cell): Cell => {
        if (Array.isArray(cell)) return cell.map(named);
        if (typeof cell !== "number") return cell;
        if (cell === -1) return null;
        if (meant[cell] !== undefined) return meant[cell];
        const meaning =
          names[cell] === undefined ? "has no name" : `stands for ${quoted(names[cell])}, which is no class`;
        throw recordError(
          table,
          record,
          `In column ${quoted(column)}, ${cell} ${meaning}. The file's classes are ${quotedList(names)}, and the project's are ${quotedList(classes)}.`,
        );
      };
      cells[at] = named(cells[at] ?? null);
    }
  }
  return { ...table, classNames };
}

/** The class for each of the file's names according to `classValues`, if that mentions any of them. */
function classesListed(names: string[], classValues: Record<string, string>): (string | undefined)[] | undefined {
  const byValue = new Map(Object.entries(classValues).map(([value, name]) => [foldName(value), name]));
  const listed = names.map((name) => byValue.get(foldName(name)));
  return listed.some(Boolean) ? listed : undefined;
}

/** Whether names such as "LABEL_1", "LABEL_0" suggest another order of the classes than their positions do. */
function areNumberedOtherwise(names: string[], classes: string[]): boolean {
  const numbers = names.map((name) => Number(/^(?:label|class)?[ _]?(-?\d+(?:\.\d+)?)$/i.exec(name)?.[1]));
  return (
    !numbers.some(Number.isNaN) &&
    numbers.some((number, at) => number < numbers[at - 1]) &&
    names.some((name) => findColumn(classes, name) < 0)
  );
}

/**
 * The class for each of the file's names. Equal names match. Other names match by position, unless one resembles a
 * class in another position, as "pos" at index 0 does with the classes NEG, POS.
 */
function classesMeant(names: string[], classes: string[]): (string | undefined)[] {
  const keys = classes.map(foldName);
  const places = names.map((name) => keys.indexOf(foldName(name)));
  if (places.every((place) => place >= 0)) return places.map((place) => classes[place]);
  const resembles = (name: string, key: string): boolean => name.startsWith(key) || key.startsWith(name);
  const isInOrder = names.map(foldName).every((name, at) => {
    if (places[at] >= 0) return places[at] === at;
    return (
      (keys[at] !== undefined && resembles(name, keys[at])) ||
      !keys.some((key) => /\D/.test(key) && resembles(name, key))
    );
  });
  return places.map((place, at) => classes[isInOrder ? at : place]);
}
