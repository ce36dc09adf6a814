import fs from "node:fs";
import { expect, test } from "vitest";
import { PYTHON } from "../../../../scripts/python-env.ts";
import { snapshotOf } from "../../../support/engine.ts";
import { answersOf, answersProject, faultsOf } from "../../../support/lfs/answers.ts";

const CONFIG = { task: "spans", classes: ["PERSON", "DATE", "MONEY", "ORG"] };
const SCRIPT = fs.readFileSync(new URL("../../../fixtures/skweak/annotators.py", import.meta.url), "utf8");
const TEXTS = [
  "In 2016 😀 Joe Biden paid $1,500 to the Bank of England.",
  "So did barack obama and Acme in the 1990s.",
];

const run = (script, config = {}) =>
  snapshotOf(answersProject({ ...CONFIG, ...config }, TEXTS, {}, { "lfs/news.py": script }));

// skweak 0.3.3 gives these spans too.
test.for([{}, { python: PYTHON }])("a script for skweak runs unchanged, with or without spaCy: %$", async (config) => {
  const snapshot = await run(SCRIPT, config);
  expect(faultsOf(snapshot)).toEqual([]);
  expect(answersOf(snapshot)).toEqual({
    money: ["MONEY:$1,500", ""],
    years: ["DATE:2016", ""],
    presidents: ["PERSON:Joe Biden", ""],
    any_case: ["PERSON:Joe Biden", "PERSON:barack obama"],
    titles: ["ORG:Bank of England", "ORG:Acme"],
    banks: ["ORG:Bank of England", ""],
    decades: ["", "DATE:1990s"],
    short: ["", "ORG:Acme"],
  });
});

test("an annotator may be given its own pipeline", async () => {
  const script = `import spacy
from skweak.heuristics import TokenConstraintAnnotator
nlp = spacy.blank("en")
nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Acme"}])
firms = TokenConstraintAnnotator("firms", lambda token: token.ent_type_ == "ORG", "ORG")
firms.nlp = nlp
`;
  expect(answersOf(await run(script, { python: PYTHON }))).toEqual({ firms: ["", "ORG:Acme"] });
});

test("a part of skweak that isn't supplied says so", async () => {
  const script = `from skweak import heuristics, utils
odd = heuristics.FunctionAnnotator("odd", lambda doc: utils.get_spans(doc, []))
`;
  expect(faultsOf(await run(script))).toEqual([expect.stringContaining("skweak.utils.get_spans isn't available here")]);
});
