// Projects whose LFs answer more than a class.
import { describeAnswer } from "../../../engine/analysis/answers.ts";
import { spansOfList } from "../../../engine/analysis/lists/spans.ts";

export const COARSE = { classes: ["cat", "dog", "car"], classGroups: { animal: ["cat", "dog"] } };
export const TAGS = { task: "multi-label", classes: ["bread", "cake", "tea"] };
export const SPANS = { task: "spans", classes: ["Drug", "Illness"], classGroups: { Term: ["Drug", "Illness"] } };

const HEADS = {
  ts: 'import { against, dictionarySpans, lf, NO_ENTITY, patternSpans, slice, spansAfter } from "lflens";\n',
  py: "import re\nfrom lflens import NO_ENTITY, against, dictionary_spans, labeling_function, pattern_spans, spans_after\n",
  lfr: "",
};

/** `sources` has the code of a file of LFs by its extension. What the file imports is added. */
export function answersProject(config, texts, sources, files = {}) {
  const lfFiles = Object.entries(sources).map(([extension, code]) => [`lfs/a.${extension}`, HEADS[extension] + code]);
  return {
    "lflens.json": { corpus: "rows.jsonl", ...config },
    "rows.jsonl": texts.map((text, id) => `${JSON.stringify({ id, text })}\n`).join(""),
    ...Object.fromEntries(lfFiles),
    ...files,
  };
}

/** Each LF's answer for each row, in words. A span is its label and its text, and "" abstains. */
export function answersOf({ lfs, dataset: { rows }, task }) {
  const inWords = (vote, row) => {
    if (task.answers.shape !== "spans") return task.describe(vote);
    const points = [...row.text];
    return spansOfList(task.lists.at(vote))
      .map(({ start, end, code }) => `${describeAnswer(task.answers, code)}:${points.slice(start, end).join("")}`)
      .join("|");
  };
  return Object.fromEntries(
    lfs.map(({ name, column }) => {
      const answers = Array.from(rows, () => "");
      for (const [at, row] of column.rows.entries()) answers[row] = inWords(column.classes[at], rows.at(row));
      return [name, answers];
    }),
  );
}

export const faultsOf = ({ problems }) =>
  problems
    .filter(({ code }) => ["lf-error", "lf-timeout", "bad-vote", "unstable", "broken-slice"].includes(code))
    .map(({ message }) => message);
