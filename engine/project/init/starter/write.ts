// Writes a new project's first LF file. An LF in it rests on a class's name or on gold, and all else is a comment.

import { spansOfList } from "../../../analysis/lists/spans.ts";
import type { AnyClue } from "../../../analysis/suggestions/clue.ts";
import { NONE } from "../../../analysis/votes.ts";
import { attempt } from "../../../core/attempt.ts";
import { tellingNames } from "../../../core/described-class.ts";
import { InputError } from "../../../core/problem.ts";
import type { Row } from "../../../core/row.ts";
import { quoted } from "../../../core/wording.ts";
import { languageOf } from "../../../sources/languages.ts";
import type { Language } from "../../../sources/lf-files/language.ts";
import { createTask } from "../../../tasks/index.ts";
import { type Config, positiveIndex, unrelatedIndex } from "../../config/schema.ts";
import { outlineCorpus } from "../../dataset/corpus-outline.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { candidatesIn, cluesFromGold, isRefuted, repeatsAName } from "./from-gold.ts";
import { cluesFromGoldSpans } from "./from-gold-spans.ts";
import { testsFromNames } from "./from-names.ts";
import { type StarterLanguage, templates } from "./templates.ts";

export interface Starter {
  /** Relative to the project. */
  file: string;
  text: string;
  /** How many LFs rest on the class names, and how many on gold. */
  lfs: { fromNames: number; fromGold: number };
}

const SAMPLE_ROWS = 5000;
const EXAMPLE_THRESHOLD = 0.55;
const SPAN_EXAMPLES: AnyClue[] = [
  { kind: "words", column: "text", words: "your name" },
  { kind: "pattern", column: "text", source: "[A-Z]+-[0-9]+", flags: "" },
];

/** The indexes of at most `most` rows, at even steps, so that a sorted corpus isn't judged by its start. */
export function sampleOf(size: number, most: number): number[] {
  const stride = Math.ceil(size / most);
  return Array.from({ length: Math.ceil(size / stride) }, (_, at) => at * stride);
}

/** A file that is not the project's first gets only examples, since LFs from the names or the gold may be there already. */
export function writeStarter(
  root: string,
  dataset: Dataset,
  config: Config,
  name: StarterLanguage,
  isFirst = true,
): Starter {
  const [{ classes, meaning }, { schema }, template] = [config, dataset, templates[name]];
  const file = `lfs/starter.${template.extension}`;
  const { comment, writeLf } = languageOf(file) as Language;
  const corpus = outlineCorpus(root, config, dataset.heads, schema);
  const sample = sampleOf(dataset.rows.length, SAMPLE_ROWS);
  const task = createTask(config, dataset.lists);
  const rows = sample.map((at) => dataset.rows.at(at));
  const gold = sample.map((at) => (dataset.gold[at] === NONE ? undefined : task.classesOf(dataset.gold[at])));
  const hasSpans = config.task === "spans";
  // `meaning` reads the names and the gold itself, and LFs that did so too would only repeat it.
  const readsNames = isFirst && !meaning && !hasSpans && !schema.hasPairs && schema.text !== undefined;
  const texts = rows.map(({ text }) => text);
  const { tests: named, unseen } = testsFromNames(readsNames ? classes : [], texts);
  const tests = named.filter((test) => !isRefuted(test, rows, gold));

  const commented = (lines: string): string => lines.replace(/^(?=.)/gm, `${comment} `);
  let head = `${commented(`${template.forms[config.task]}\nIts figures show above it, and change as you type.`)}\n`;
  if (tests.length > 0)
    head += commented("The first LFs look for the words of each class's name. Improve them as you read rows.\n");
  let text = hasSpans ? "" : `${template.write(tests, { classes, isBare: corpus.isBare })}\n`.trimStart();

  /** Adds the LF with its imports, and gives its code. It leaves out one that the language can't express. */
  const add = (clue: AnyClue, label: number): string[] => {
    const into = { text, rows: dataset.rows, corpus, answers: task.answers, lfNames: [] };
    const written = attempt(InputError, () => writeLf({ clue, className: classes[label] }, into));
    if (written instanceof InputError) return [];
    for (const { offset, length, content } of written.edits.toReversed().sort((a, b) => b.offset - a.offset))
      text = text.slice(0, offset) + content + text.slice(offset + length);
    return [written.code];
  };
  const marked = (): Parameters<typeof cluesFromGoldSpans>[0] =>
    rows.flatMap(({ text }, at) =>
      gold[at] ? { text, spans: spansOfList(dataset.lists.at(dataset.gold[sample[at]])) } : [],
    );
  const clues =
    isFirst && hasSpans
      ? cluesFromGoldSpans(marked())
      : meaning || !isFirst
        ? []
        : cluesFromGold(rows, gold, schema).filter((each) => !repeatsAName(each, tests, rows));
  const learned = clues.flatMap(({ clue, label }) => add(clue, label));
  if (learned.length > 0) {
    const note = commented("The LFs below were picked to fit the gold labels, so their gold accuracy flatters them.\n");
    text = text.replace(learned[0], (code) => note + code);
  }

  if (tests.length + learned.length === 0) {
    const label = positiveIndex(config) ?? (unrelatedIndex(config) === 0 ? 1 : 0);
    const proposed = hasSpans ? SPAN_EXAMPLES : examplesFor(rows, dataset, meaning, tellingNames(classes)[label]);
    const examples = proposed.flatMap((clue) => add(clue, label));
    const why = meaning
      ? '"meaning" in lflens.json votes already. Write LFs for what it gets wrong.'
      : `Nothing ${isFirst ? "" : "in this file "}votes yet.`;
    const note = commented(`${why}\nTo start, uncomment an example, and put in what you know of your data.\n\n`);
    for (const [at, code] of examples.entries()) text = text.replace(code, () => (at ? "" : note) + commented(code));
  }
  if (unseen.length > 0) {
    const among = rows.length < dataset.rows.length ? "no row of a sample" : "no row";
    const names = unseen.map((label) => `  ${quoted(classes[label]).replace(/\s/g, " ")}\n`).join("");
    text += `\n${commented(`These classes have no LF from their name, since ${among} has all of its words:\n${names}`)}`;
  }
  return { file, text: `${head}\n${text.trimStart()}`, lfs: { fromNames: tests.length, fromGold: learned.length } };
}

function examplesFor(
  rows: Row[],
  { schema, rowKind }: Dataset,
  meaning: boolean,
  className: string | undefined,
): AnyClue[] {
  if (schema.hasPairs) {
    const [first, second] = rowKind.searchSubjects.map(
      (subject): AnyClue => ({ ...subject, kind: "words", words: "your words" }),
    );
    const isNear: AnyClue = { kind: "threshold", column: "distance", ofPair: true, comparison: "<", value: 5 };
    return [first, first.column === "between" ? isNear : second];
  }
  const measure = (name: string): string => schema.columns.find(({ ofPicture }) => ofPicture === name)?.key ?? name;
  if (schema.image && schema.text === undefined)
    return [
      { kind: "like", column: measure("path"), phrase: "path/to/an-example.jpg", threshold: EXAMPLE_THRESHOLD },
      { kind: "threshold", column: measure("brightness"), comparison: "<", value: 0.3 },
      { kind: "value", column: measure("colour"), value: "green" },
    ];
  if (schema.text === undefined)
    return candidatesIn(rows, schema)
      .slice(0, 1)
      .map(({ clue }) => clue);
  const phrase = className ?? "a typical row";
  const words: AnyClue = { kind: "words", column: "text", words: "your words" };
  return meaning ? [{ kind: "like", column: "text", phrase, threshold: EXAMPLE_THRESHOLD }, words] : [words];
}
