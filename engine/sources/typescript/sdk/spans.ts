// The helpers that make an LF of spans in one line.
import fs from "node:fs";
import { parse } from "jsonc-parser";
import { type AnswerSpace, codeOfNoEntity, namesIn } from "../../../analysis/answers.ts";
import { decode } from "../../../data/files/decode.ts";
import { findAfterCues } from "../../spans/after-cue.ts";
import { Dictionary } from "../../spans/dictionary.ts";
import { layoutOf, readDictionary } from "../../spans/dictionary-file.ts";
import { patternFinder } from "../../spans/pattern.ts";
import type { Found } from "../../spans/tokens.ts";
import { isAgainst } from "./answers.ts";
import { readProjectFile } from "./project-file.ts";

type SpanLf = (row: { text: string }) => { start: number; end: number; label: unknown }[];

export interface SpanHelpers {
  patternSpans(pattern: RegExp, label: unknown): SpanLf;
  dictionarySpans(names: string | Iterable<string>, label?: unknown, options?: { ignoreCase?: boolean }): SpanLf;
  spansAfter(cues: string | Iterable<string>, label: unknown, options?: { words?: number }): SpanLf;
}

interface SpanHost {
  space(): AnswerSpace;
  /** Runs work whose time is no fault of the user's code. */
  patiently<Result>(work: () => Result): Result;
}

const MOST_KEPT_FILES = 16;
const MANY_NAMES = 10_000;

export function spanHelpers({ space, patiently }: SpanHost): SpanHelpers {
  /** Each edit of an LF's file runs its statements again, and a large dictionary takes seconds to index. */
  const kept = new Map<string, { bytes: Buffer; dictionary: Dictionary }>();
  const dictionaryIn = (file: string, label: unknown, ignoresCase: boolean): Dictionary => {
    const options = { space: space(), code: codeOf(label, space()), ignoresCase };
    const [key, bytes] = [JSON.stringify([file, options]), readProjectFile(file)];
    const index = (): Dictionary => {
      const text = decode(bytes, file);
      return readDictionary(text, layoutOf(text, file, options), options);
    };
    const known = kept.get(key);
    const dictionary = known?.bytes.equals(bytes) ? known.dictionary : patiently(index);
    kept.delete(key);
    kept.set(key, { bytes, dictionary });
    if (kept.size > MOST_KEPT_FILES) kept.delete(kept.keys().next().value as string);
    return dictionary;
  };
  const dictionaryOf = (names: string[], ignoresCase: boolean): Dictionary => {
    const index = (): Dictionary => Dictionary.of(names, ignoresCase);
    return names.length > MANY_NAMES ? patiently(index) : index();
  };

  return {
    patternSpans(pattern, label) {
      if (!(pattern instanceof RegExp) || label === undefined)
        throw new Error('patternSpans takes a regular expression and a label, as in patternSpans(/\\d+ mg/, "Dose").');
      return spanLf(patternFinder(pattern), () => label);
    },
    dictionarySpans(names, ...rest) {
      // The label may be left out before the options.
      const hasLabel = typeof rest[0] !== "object" || isAgainst(rest[0]);
      const [label, options] = hasLabel ? rest : [undefined, (rest[0] ?? rest[1]) as (typeof rest)[1]];
      const ignoresCase = options?.ignoreCase === true;
      const usage =
        'dictionarySpans takes a file or a list of names, and a label, as in dictionarySpans("drugs.txt", "Chemical").';
      if (typeof names !== "string" && label === undefined) throw new Error(usage);
      const dictionary =
        typeof names === "string"
          ? dictionaryIn(names, label, ignoresCase)
          : dictionaryOf(textsIn(names, usage), ignoresCase);
      const types = label === undefined ? namesIn(space()) : [label];
      return spanLf(
        (text) => dictionary.find(text),
        (type) => types[type],
      );
    },
    spansAfter(cues, label, { words = 1 } = {}) {
      const usage =
        'spansAfter takes a cue or a list of them, a label and perhaps a number of words above 0, as in spansAfter("treated with", "Chemical", { words: 2 }).';
      if (label === undefined || !Number.isInteger(words) || words < 1) throw new Error(usage);
      const dictionary = Dictionary.of(textsIn(typeof cues === "string" ? [cues] : cues, usage), true);
      return spanLf(
        (text) => findAfterCues(text, dictionary, words),
        () => label,
      );
    },
  };
}

function spanLf(find: (text: string) => Found[], labelOf: (type: number) => unknown): SpanLf {
  return ({ text }) => find(text).map(([start, end, type]) => ({ start, end, label: labelOf(type) }));
}

function textsIn(list: Iterable<unknown>, usage: string): string[] {
  const items = Symbol.iterator in Object(list) ? [...list] : [undefined];
  if (items.every((item) => typeof item === "string")) return items;
  throw new Error(usage);
}

/** All labels but a class or a group take the same lines of a file. One that is no label is a bad vote later. */
function codeOf(label: unknown, space: AnswerSpace): number | undefined {
  if (label === undefined) return undefined;
  const index = typeof label === "number" ? label : namesIn(space).indexOf(label as string);
  return index >= 0 ? index : codeOfNoEntity(space);
}

/** Outside LF Lens, as in a user's own tests, the classes are those of the working folder's lflens.json. */
function spaceInConfig(): AnswerSpace {
  const config: { classes?: (string | { name: string })[]; classGroups?: Record<string, string[]> } =
    (fs.existsSync("lflens.json") && parse(fs.readFileSync("lflens.json", "utf8"))) || {};
  const classes = (config.classes ?? []).map((each) => (typeof each === "object" ? each.name : String(each)));
  const groups = Object.entries(config.classGroups ?? {}).map(([name, members]) => ({
    name,
    classes: members.map((member) => classes.indexOf(member)),
  }));
  return { shape: "spans", classes, groups };
}

/** The worker has its own three, which make LFs that it knows of. */
export const { patternSpans, dictionarySpans, spansAfter } = spanHelpers({
  space: spaceInConfig,
  patiently: (work) => work(),
});
