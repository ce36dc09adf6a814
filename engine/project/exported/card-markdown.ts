import { counted, formatCount, percent, quoted, withInterval } from "../../core/wording.ts";
import { describeScores } from "../describe.ts";
import { escaped, section } from "../runs/markdown.ts";
import { GROUP_NAMES } from "../runs/run-report.ts";
import type { ModelCard } from "./card.ts";
import type { Holdings } from "./holdings.ts";

const KINDS: Record<ModelCard["inputs"][number]["kind"], string> = {
  text: "a text",
  pairs: "a text with pairs of entities",
  documents:
    'a web page, PDF, Word file or mail, as a file or as its bytes in "document". Each candidate in it gets a line',
  numbers: "a number",
  dates: "a date",
  lists: "a list or an object",
  values: "a category or a text",
  pictures: "a JPEG, PNG or WebP picture, as its bytes in base64 or, except over HTTP, as a path",
  measures: "nothing: it is measured on the row's picture",
};

const HELD: Record<keyof Holdings, (count: string) => string> = {
  vocabulary: (count) =>
    `A vocabulary of ${count} words and pairs of words. It may have names, numbers and other words that only one row had.`,
  ngrams: (count) => `${count} runs of three to five letters from within words.`,
  affixes: (count) => `${count} runs of one to four letters from the starts, middles and ends of words.`,
  categories: (count) =>
    `${count} values and ranges of values from the columns. A value may be one that only one row had.`,
  statistics: (count) => `The mean, the spread and a few quantiles of ${count} columns of numbers.`,
  landmarks: (count) =>
    `The numbers of ${count} training rows, its landmark rows. Their values can be worked out again.`,
};

const PURPOSES: Record<ModelCard["task"], (classes: number) => string> = {
  "single-label": (classes) => `sorts rows into ${formatCount(classes)} classes`,
  "multi-label": (classes) => `decides on ${counted(classes, "tag")} for each row`,
  spans: () => "finds spans in a text",
};

export function cardAsMarkdown(card: ModelCard): string {
  const { model, task, classes, inputs, id, lfs } = card;
  const blocks = [
    "# Model card",
    escaped(`This ${model} model ${PURPOSES[task](classes.length)}. It was trained with LF Lens.`),
    ...section(
      "Classes",
      task === "spans"
        ? "Each span has one of these, and a probability."
        : "The probabilities come in this order. A row of which the model knows nothing gets no label.",
      ["index", "class"],
      classes.map((name, index) => [String(index), name]),
    ),
    ...section(
      "Inputs",
      `The model reads these columns. A row's id, under ${quoted(id)}, is optional and is passed on.`,
      ["column", "holds"],
      inputs.map(({ name, kind }) => [name, KINDS[kind]]),
    ),
    ...scoresOf(card),
    ...list("Where it comes from", originOf(card)),
    ...section(
      "Labeling functions",
      `${partOfVotes(card)} The model doesn't run them. Their accuracies are the label model's estimates.`,
      ["name", "coverage", "learned accuracy"],
      lfs.map(({ name, coverage, learnedAccuracy }) => [
        name,
        percent(coverage),
        learnedAccuracy === null ? "unknown" : percent(learnedAccuracy, 0),
      ]),
    ),
    ...list("What it holds of the corpus", heldBy(card)),
    usageOf(card),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function partOfVotes({ trainedOn, goldRows }: ModelCard): string {
  if (goldRows === 0) return "Their votes made the training labels.";
  if (goldRows >= trainedOn) return "Every training label was gold, so their votes made none.";
  return `Their votes made ${formatCount(trainedOn - goldRows)} of the ${formatCount(trainedOn)} training labels, and the rest were gold.`;
}

function usageOf({ inputs }: ModelCard): string {
  const kinds = new Set(inputs.map(({ kind }) => kind));
  kinds.delete("measures");
  // A folder of files can't supply any other column.
  const folder = kinds.has("documents")
    ? "new-documents"
    : kinds.size === 0 || kinds.has("pictures")
      ? "new-pictures"
      : "";
  const input = folder && kinds.size <= 1 ? `${folder}/` : "new.csv";
  return `## Using it

\`\`\`sh
lflens predict --from FOLDER --input ${input} --out predictions.csv
lflens serve --from FOLDER --port 8000
\`\`\`

In Node, call \`loadModel(folder)\` from the package \`lflens\`. In Python, call \`lflens.load_model(folder)\`.`;
}

function scoresOf({ test, scores, positive }: ModelCard): string[] {
  if (!test) return ["## Scores", "The project had no test set, so how good the model is has not been measured."];
  const summary = `On ${counted(test.rows, "test row")}: ${describeScores(test, positive)}.`;
  if (!scores) return ["## Scores", escaped(summary)];
  return section(
    "Scores",
    [summary, ...scores.caveats, "The table has 90% intervals. The scores hold only for rows like the test rows."].join(
      " ",
    ),
    ["test rows", "count", scores.measure],
    [
      ...scores.groups.map(({ name, rows, endModel }) => [
        GROUP_NAMES[name],
        formatCount(rows),
        withInterval(endModel),
      ]),
      ...(scores.slices ?? []).map(({ name, rows, endModel, caveat }) => [
        `slice ${name}`,
        rows === null ? "unknown" : formatCount(rows),
        [endModel && withInterval(endModel), caveat].filter(Boolean).join("; "),
      ]),
    ],
  );
}

function originOf({ run, finishedAt, lflens, commit, trainedOn, goldRows, labelModel, lfs }: ModelCard): string[] {
  const changes = commit?.hasChanges ? ", with changes that were not committed" : "";
  return [
    `It is run ${run}, which finished at ${finishedAt}. LF Lens ${lflens} exported it.`,
    commit ? `The LFs were at commit ${commit.id}${changes}.` : "The run has no record of the LFs' commit.",
    `It learned from ${counted(trainedOn, "labelled row")}, of which ${formatCount(goldRows)} had gold.`,
    `The ${labelModel.name} label model combined the votes of ${counted(lfs.length, "LF")}.`,
  ];
}

function heldBy({ holds, encoder, dictionaries, hasTagger, hasFilter, inputs }: ModelCard): string[] {
  const readsPictures = inputs.some(({ kind }) => kind === "pictures");
  return [
    ...Object.entries(holds).map(([kind, count]) => HELD[kind as keyof Holdings](formatCount(count))),
    ...(readsPictures ? ["A weight for each class and each number of the encoder's vectors, and no picture."] : []),
    ...(dictionaries > 0 ? ["A whole copy of each of the project's dictionaries of entities."] : []),
    ...(hasFilter ? ["A whole copy of the rules that prune the candidates."] : []),
    ...(hasTagger ? ["A whole copy of the tagger that finds the entities, with the words that it learned."] : []),
    ...(encoder
      ? [
          `A copy of the ${readsPictures ? "image" : "sentence"} encoder ${encoder}, unchanged and under its own licence.`,
        ]
      : []),
    "No row of the test set, and no row's id.",
  ];
}

function list(title: string, items: string[]): string[] {
  return [`## ${title}`, items.map((item) => `- ${escaped(item)}`).join("\n")];
}
