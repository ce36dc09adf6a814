// Reads a file of names. A line may also have the name's type, before or after it and set apart by a tab.
import { type AnswerSpace, classesAllowedBy, codeAgainst, namesIn } from "../../analysis/answers.ts";
import { InputError } from "../../core/problem.ts";
import { foldName, quotedList } from "../../core/wording.ts";
import { Dictionary } from "./dictionary.ts";

/** The columns are told apart on about this many lines, from all over the file. */
const SAMPLE_LINES = 1000;
/** A column of names may hold a class's name by chance, but not as often as once for this many different values. */
const VALUES_PER_TYPE = 10;

export interface DictionaryOptions {
  space: AnswerSpace;
  /** The code of the label for all that is found. Without it, each name gets the type that its line has. */
  code?: number;
  ignoresCase: boolean;
}

/** Which cell of a line is what. */
export interface Layout {
  nameAt: number;
  typeAt?: number;
}

const linesOf = (text: string): string[] => text.split(text.includes("\n") ? "\n" : "\r");

/** Throws an InputError for a file that can't be used with these options. */
export function layoutOf(text: string, file: string, { space, code }: DictionaryOptions): Layout {
  const lines = linesOf(text);
  const step = Math.ceil(lines.length / SAMPLE_LINES);
  const sample = lines.filter((_, at) => at % step === 0).map((line) => line.split("\t").map(foldName));
  if (/\.csv$/i.test(file) && sample[0].length === 1 && sample[0][0].includes(","))
    throw new InputError(`${file} has commas between its cells, but names have commas too. Save it with tabs.`);
  const known = new Set(namesIn(space).map(foldName));
  const wide = sample.filter(({ length }) => length > 1);
  const hits = Array.from({ length: Math.max(0, ...wide.map(({ length }) => length)) }, (_, at) => {
    const cells = wide.map((line) => line[at] ?? "");
    const count = cells.filter((cell) => known.has(cell)).length;
    return count * VALUES_PER_TYPE >= new Set(cells).size ? count : 0;
  });
  const most = Math.max(0, ...hits);
  if (most > 0) return { nameAt: hits.lastIndexOf(most) === 0 ? 1 : 0, typeAt: hits.lastIndexOf(most) };
  if (code !== undefined) return { nameAt: 0 };
  throw new InputError(
    `${file} gives its names no type. Put a tab and a class (${quotedList(space.classes)}) after each, or name one class for all.`,
  );
}

/** A class or a group takes only the lines of its own types. Lines whose type the project lacks are left out. */
export function readDictionary(text: string, { nameAt, typeAt }: Layout, options: DictionaryOptions): Dictionary {
  const { space, code, ignoresCase } = options;
  const wanted =
    code !== undefined && code < codeAgainst(space, 0) ? [code, ...classesAllowedBy(space, code)] : undefined;
  const types = new Map(
    namesIn(space).flatMap((name, index) => (wanted?.includes(index) === false ? [] : [[foldName(name), index]])),
  );
  const dictionary = new Dictionary(ignoresCase);
  for (const line of linesOf(text)) {
    const cells = line.split("\t");
    const type = typeAt === undefined ? 0 : types.get(foldName(cells[typeAt] ?? ""));
    if (type !== undefined) dictionary.add(cells[nameAt] ?? "", code === undefined ? type : 0);
  }
  return dictionary;
}
