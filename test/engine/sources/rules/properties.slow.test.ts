import path from "node:path";
import escapeRegExp from "escape-string-regexp";
import fc from "fast-check";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { wordsPattern } from "../../../../engine/analysis/suggestions/clue.ts";
import { RowsInMemory } from "../../../../engine/data/store/row-store.ts";
import { completeRule } from "../../../../engine/sources/rules/editing/complete.ts";
import { RuleDocument } from "../../../../engine/sources/rules/editing/document.ts";
import { formatRules } from "../../../../engine/sources/rules/editing/format.ts";
import { foldText } from "../../../../engine/sources/rules/matching/characters.ts";
import { PhraseFinder } from "../../../../engine/sources/rules/matching/phrases.ts";
import { RuleRunner } from "../../../../engine/sources/rules/runner.ts";
import { tokenise } from "../../../../engine/sources/rules/syntax/tokens.ts";
import { makeFolder } from "../../../support/folders.ts";

const oneOf = (...choices) => fc.constantFrom(...choices);
const sequence = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.flat());

const simple = oneOf(
  ...["text has any of l", 'text CONTAINS "#" , ‘b’ ,', "n >= -1.5", "Words ( text ) == 2", "text matches /a|[/#]/i"],
  ...['`n` not in [ 1 , "2" ]', "text is empty", 'text in file "w.txt"', 'text starts with "A"'],
).map((test) => test.split(" "));
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    simple,
    sequence("Not", tie("condition")),
    sequence("(", tie("condition"), ")"),
    sequence(tie("condition"), oneOf("and", "OR"), tie("condition")),
  ),
}));
const statement = fc.oneof(
  {
    weight: 4,
    arbitrary: sequence(
      "rule",
      oneOf("a", "b", "名", "`c d`"),
      ":",
      oneOf("ham", ["very", "good"], ">5(0)"),
      "if",
      condition,
    ),
  },
  sequence("rule", "n", ":", oneOf(["NOT", "ham"], ["not", '"very good"']), "if", condition),
  sequence(
    "rule",
    "s",
    ":",
    "ham",
    "For",
    "each",
    oneOf(["name", "in", "l"], ["match", "OF", "/a b/"], ["2", "words", "after", '"a"']),
  ),
  sequence("LIST", "l", "=", '"a"', ",", "'b c'"),
  sequence("a", "fixes", "b"),
);
const gap = oneOf(...Array(24).fill(" "), "  ", "\t", "\n", "\r\n   ", " # note \n", "\n\n\n# rule x: y\n");
const soundText = fc
  .tuple(fc.array(fc.tuple(oneOf("\n", "\n  ", "\r\n\r\n"), statement), { maxLength: 4 }), fc.infiniteStream(gap))
  .map(([all, gaps]) =>
    all.map(([start, words]) => start + words.map((word) => word + gaps.next().value).join("")).join(""),
  );
const debris = fc.oneof(
  oneOf(..."\"'`/\\()#,:=\n\r\0\ufeff\u2028\ud83d", "rule", "list", "\nx", "\n x"),
  fc.string({ unit: "binary" }),
);
const anyText = fc
  .tuple(soundText, fc.array(fc.tuple(fc.nat(200), fc.nat(4), debris), { maxLength: 3 }))
  .map(([text, slips]) => slips.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text));

const ROWS = ["a", "A b  c", "", "# b", "x y"].map((text, n) => ({ id: String(n), text, n: n || null }));

async function run(root, text) {
  const runner = new RuleRunner({
    root,
    rows: new RowsInMemory(ROWS),
    aliases: {},
    answers: { shape: "one", classes: ["HAM", "very good", ">5(0)"], groups: [] },
    timeout: 5,
  });
  const file = path.join(root, "a.lfr");
  await runner.run({ files: [file], unsaved: new Map([[file, text]]) }, {});
  runner.close();
  return runner.result();
}

test("any text gives rules or diagnostics within its lines, and completion anywhere", async () => {
  const root = makeFolder({ "w.txt": "a" });
  await fc.assert(
    fc.asyncProperty(fc.oneof(anyText, debris), fc.nat(), async (text, offset) => {
      const { lfs, problems, dependencies } = await run(root, text);
      const lines = text.split(/\r\n|\r|\n/);
      for (const { line, column, endColumn } of [...lfs, ...problems].map(({ location }) => location))
        expect(column < endColumn && endColumn <= lines[line - 1].length).toBe(true);
      const ruleLines = lines.filter((line) => /^rule \w+ :/.test(line)).length;
      expect(lfs.length + problems.length + dependencies.length).toBeGreaterThanOrEqual(ruleLines > 0 ? 1 : 0);
      completeRule(new RuleDocument("a.lfr", text), offset % (text.length + 1), undefined);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test.for(["好", "a-", " "])("megabytes of %j give a diagnostic", async (piece) => {
  expect((await run(makeFolder(), `${piece.repeat(5e6)}好`)).problems).toHaveLength(1);
});

test("formatting changes no vote, keeps every comment, and is idempotent", async () => {
  const root = makeFolder({ "w.txt": "a" });
  const meaningOf = async (text) => {
    const { lfs, problems, dependencies } = await run(root, text);
    return {
      votes: lfs.map(({ name, column }) => [name, ...column.rows, ...column.classes]),
      stopped: problems.map((problem) => problem.lfs),
      dependencies: dependencies.map(({ dependency }) => dependency),
      comments: tokenise(text).flatMap(({ kind, raw }) => (kind === "comment" ? raw : [])),
    };
  };
  let voters = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(soundText, anyText), async (text) => {
      const [formatted, meaning] = [formatRules(text), await meaningOf(text)];
      expect(await meaningOf(formatted)).toEqual(meaning);
      expect(formatRules(formatted)).toBe(formatted);
      voters += meaning.votes.length;
    }),
    { seed: 2, numRuns: 1500 },
  );
  expect(voters).toBeGreaterThan(500);
});

const letters = oneOf(..."aaAb  \n\u00a0_7-.ſsSßẞKkıIiİσςΣé\u0301好吃กمर😀𐐀𐐨");
const piece = (maxLength) => fc.array(letters, { minLength: 1, maxLength }).map((all) => all.join("").normalize("NFC"));
const ORACLES = {
  has: (phrase) => wordsPattern(phrase).source,
  contains: escapeRegExp,
  starts: (phrase) => `(?<=^\\s*)(?=\\S)${escapeRegExp(phrase)}`,
  ends: (phrase) => `${escapeRegExp(phrase)}(?<=\\S)(?=\\s*$)`,
};

test.for(Object.keys(ORACLES))("%s finds what a regular expression for each phrase finds", (finding) => {
  const phrases = fc.array(
    piece(3).filter((phrase) => phrase.trim()),
    { minLength: 1, maxLength: 6 },
  );
  const covered = (extents) =>
    new Set(extents.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at)));
  const parts = fc.array(fc.array(fc.oneof(piece(2), fc.nat(5)), { maxLength: 6 }), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(phrases, parts, (items, texts) => {
      const finder = new PhraseFinder(items, finding);
      const patterns = items.map((item) => new RegExp(`(?=(${ORACLES[finding](item)}))`, "giu"));
      for (const pieces of texts) {
        const text = pieces.map((each) => items[each]?.replace(" ", "\t ").toUpperCase() ?? each).join("");
        const found = patterns.map((pattern) =>
          [...text.matchAll(pattern)].map(({ index, 1: match }) => ({ start: index, end: index + match.length })),
        );
        expect(finder.findsAny(text)).toBe(found.some(({ length }) => length > 0));
        expect(finder.findsAll(text)).toBe(found.every(({ length }) => length > 0));
        expect(covered(finder.extents(text))).toEqual(covered(found.flat()));
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});

test("a long list in a large alphabet finds what a plain search does", () => {
  const random = seedrandom("phrases");
  const word = (length, letters) =>
    String.fromCodePoint(...Array.from({ length }, () => 0x4e00 + Math.floor(random() * letters)));
  const phrases = [word(5000, 20_000), ...Array.from({ length: 5000 }, (_, at) => word(6 + (at % 4), 7))];
  const finder = new PhraseFinder(phrases, "contains");
  const texts = Array.from({ length: 400 }, () => word(60, 7));
  texts.push("x".repeat(100_000) + phrases[0], phrases[0].slice(0, -1));
  const expected = texts.map((text) => phrases.some((phrase) => text.includes(phrase)));
  expect(texts.map((text) => finder.findsAny(text))).toEqual(expected);
  expect(new Set(expected).size).toBe(2);
});

test("letters fold together exactly where a regular expression takes them for the same", () => {
  const cased = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point)).filter(
    (letter) => letter.toLowerCase() !== letter.toUpperCase(),
  );
  const [all, folded] = [cased.join(""), cased.map(foldText)];
  const differs = (letter, at) =>
    all.match(new RegExp(letter, "giu")).join() !== cased.filter((_, other) => folded[other] === folded[at]).join();
  expect(cased.filter(differs)).toEqual([]);
});
