import { expect, test } from "vitest";
import { parseConfig } from "../../../engine/project/config/config.ts";

const withLine = (line) => `{\n  "corpus": "a.csv",\n  "classes": ["A", "B"],\n  ${line}\n}`;
const withClass = (keys, rest = "") =>
  `{ "corpus": "a.csv", "classes": ["A",\n{ "name": "refund",\n${keys} }]${rest} }`;

test("comments and trailing commas are fine, and defaults are filled in", () => {
  expect(parseConfig(withLine("// note")).config).toMatchObject({
    concurrency: 4,
    useGold: true,
    labelModel: "auto",
    endModel: { model: "auto" },
  });
});

test.each([
  [withLine('"timout": 3'), /^lflens\.json:4: Unknown key "timout".*nearest.*"timeout"/],
  [withLine('"fields": { "txt": "a" }'), /:4: Unknown key "fields\.txt".*"text"/],
  ['{ "corpos": "a.csv", "classes": ["A", "B"] }', /Unknown key "corpos".*"corpus"/],
  ['{ "classes": ["A", "B"] }', /The key "corpus" is missing/],
  ['{ "corpus": "a.csv", "classes": ["A", "a"] }', /"a" is listed twice/],
  [withClass('"descripton": "x"'), /:3: Unknown key "classes.1.descripton".*nearest.*"description"/],
  [withClass('"examples": "x"'), /:3: In "classes.examples".*expected array/],
  [withClass("", ', "positive": "refnud"'), /"refnud" is not one of the classes/],
  ['{ "corpus": "a.csv", "classes": ["A", { "B": "x" }] }', /Expected a name in quotes, or \{ "name"/],
  [withLine('"text": "body"'), /Unknown key "text".*"fields\.text"/],
  [withLine('"timeout": "3"'), /:4: In "timeout".*expected number/],
  [withLine('"positive": "C"'), /:4: .*"C" is not one of the classes/],
  [withLine('"classBalance": { "A": 87, "B": 13 }'), /:4: In "classBalance.A": Expected a share above 0 and below 1/],
  [withLine('"classBalance": { "A": 0.5, "b": 0.3 }'), /:4: .*add up to 0.8, not to 1/],
  [withLine('"classBalance": { "C": 0.5 }'), /:4: .*"C" is not one of the classes/],
  [withLine('"classBalance": { "A": 0.5, "a": 0.5 }'), /:4: .*listed twice/],
  [withLine('"dependencies": [{ "kind": "fixes", "from": "a", "to": "b" }]'), /:4: In "dependencies.kind".*"fixing"/],
  [withLine('"dependencies": [{ "kind": "fixing", "form": "a", "to": "b" }]'), /:4: Unknown key .*nearest.*"from"/],
  [withLine('"dependencies": [{ "kind": "fixing", "from": "a", "to": "a" }]'), /:4: .*can't depend on itself/],
  [withLine('"encoding": "klingon"'), /:4: .*Unknown encoding/],
  [withLine('"voteColumns": ["Label"]'), /holds the gold/],
  [withLine('"voteColumns": ["v"], "fields": { "text": "V" }'), /holds votes or bags/],
  [withLine('"candidates": { "pair": ["X"] }'), /:4: .*two types/],
  [withLine('"candidates": { "pair": ["X", "Y"], "entities": { "Z": {} } }'), /"Z" is not one of the types/],
  [withLine('"candidates": { "pair": ["X", "Y"], "entities": { "x": { "pattern": "(" } } }'), /Unterminated group/],
  [withLine('"version": 2, "novelty": 1'), /:4: .*Update it/],
  [withLine('"timeout" 3'), /:4: This is not valid JSON: colon expected/],
  ["", /:1: This is not valid JSON/],
  ["[]", /must be an object/],
  ["[".repeat(100_000), /nested too deeply/],
])("a bad config names its line and cause (%#)", (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});
