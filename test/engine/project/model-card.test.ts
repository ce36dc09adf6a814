import { expect, test } from "vitest";
import { cardAsMarkdown } from "../../../engine/project/exported/card-markdown.ts";

const cardWith = (facts) =>
  cardAsMarkdown({
    ...{ task: "single-label", model: "logistic", classes: ["A", "B"], positive: null, id: "id", run: 1, test: null },
    ...{ lflens: "0", finishedAt: "", trainedOn: 10, goldRows: 0, holds: {}, dictionaries: 0 },
    inputs: [{ name: "text", kind: "text" }],
    labelModel: { name: "auto" },
    lfs: [{ name: "a", coverage: 1, learnedAccuracy: null }],
    ...facts,
  });

test.each([
  [0, "Their votes made the training labels."],
  [4, "Their votes made 6 of the 10 training labels"],
  [10, "Every training label was gold"],
])("with gold on %i of 10 rows, the card says what the votes did", (goldRows, words) => {
  expect(cardWith({ goldRows })).toContain(words);
});

test.each([
  [["text"], "new.csv"],
  [["documents"], "new-documents/"],
  [["pictures", "measures"], "new-pictures/"],
  [["measures"], "new-pictures/"],
  [["pictures", "text"], "new.csv"],
])("the example for a model of %s reads %s", (kinds, input) => {
  expect(cardWith({ inputs: kinds.map((kind) => ({ name: kind, kind })) })).toContain(`--input ${input} --out`);
});
