import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { toJsonLines } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";

const FILE = "lfs/a.lfr";
/** Their cosines with "card" are 1, 0.805, 0.605, 0.285 and 0. The first two are of class B. */
const WORDS = { card: [1, 0], post: [805, 593], wallet: [605, 796], tune: [285, 959], song: [0, 1] };
const OTHERS = 'rule b: B if text has "card", "post"\nrule c: A if text has "wallet", "tune", "song"\n';

async function start(rules, { hasGold = false, file = FILE, line = 0 } = {}) {
  const rows = Object.keys(WORDS).flatMap((word, at) =>
    [1, 2, 3, 4, 5, 6, 7, 8].map((copy) => ({
      text: `${word} [x](${copy})`,
      ...(hasGold && { label: at < 2 ? "B" : "A" }),
    })),
  );
  const client = await startExploring({
    "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"], endModel: { encoder: "encoder" } },
    "rows.jsonl": toJsonLines(rows),
    [file]: rules,
    ...under("encoder", tinyEncoder(WORDS)),
  });
  await client.open(file, rules);
  const [textDocument, position] = [{ uri: client.uri(file) }, { line, character: 5 }];
  const { value } = (await client.request("textDocument/hover", { textDocument, position })).contents;
  const applied = ({ changes }) =>
    TextDocument.applyEdits(TextDocument.create("", "", 0, rules), changes[textDocument.uri]);
  const range = { start: position, end: position };
  const actions = await client.request("textDocument/codeAction", {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  const offers = actions
    .filter(({ title }) => title.includes("threshold"))
    .map(({ edit }) =>
      applied(edit)
        .split("\n")
        .find((each) => /like.*"card"/i.test(each)),
    );
  return { client, hover: value, words: value.replaceAll("\\", ""), applied, offers };
}

test("the hover shows rows on both sides, and its link sets the threshold that gold speaks for", async () => {
  const rule = 'rule a: B if text is like "card"';
  const { client, hover, words, applied } = await start(rule, { hasGold: true });
  expect(hover.replace(/^(0\.\d\d)\d/gm, "$1")).toContain(
    '0.60  wallet [x](1)  (gold: A)\n───── text is like "card" at least 0.53 ─────\n0.28  tune [x](1)  (gold: A)\n',
  );
  expect(words).toContain('0.61 would leave out 8 rows. Among those with a label, "B" is gold on 0 of 8.');

  const edited = [];
  client.connection.onRequest("workspace/applyEdit", ({ edit }) => ({ applied: edited.push(applied(edit)) > 0 }));
  const [, command, query] = /\[Use 0\.61\]\(command:([\w.]+)\?([^)]+)\)/.exec(hover);
  const click = () =>
    client.request("workspace/executeCommand", { command, arguments: JSON.parse(decodeURIComponent(query)) });
  await click();
  expect(edited).toEqual([`${rule} at least 0.61`]);

  await client.type(FILE, edited[0]);
  await click();
  expect(edited).toHaveLength(1);
  await expect.poll(() => client.messages).toEqual(["The LF has changed. Hover over it again."]);
});

test.for([
  [
    "lfs/a.ts",
    'import { isLike, lf } from "lflens";\nexport const a = lf((row) => (isLike(row, "card") ? "B" : null));\n',
    'export const a = lf((row) => (isLike(row, "card", 0.61) ? "B" : null));',
  ],
  [
    "lfs/a.py",
    'from lflens import is_like; from snorkel.labeling import labeling_function\n@labeling_function()\ndef a(x):\n    return 1 if is_like(x, "card", 0.5) else -1\n',
    '    return 1 if is_like(x, "card", 0.61) else -1',
  ],
])("an LF in %s gets the same hover and offer", async ([file, code, mended]) => {
  const { hover, offers } = await start(code, { hasGold: true, file, line: 1 });
  expect(hover).toMatch(/wallet .*\n───── text is like "card" .*\[Use 0\.61\]/s);
  expect(offers).toEqual([mended]);
});

test("without gold, the other LFs can speak for a threshold", async () => {
  const { words, offers } = await start(`rule a: B if text is like "card" at least 0.9\n${OTHERS}`);
  expect(words).toContain(`take in 8 more rows. Among those with a label, "B" is the other sources' label on 8 of 8.`);
  expect(offers).toEqual(['rule a: B if text is like "card" at least 0.8']);
});

test("other LFs that agree with it don't overrule gold", async () => {
  const { offers } = await start('rule a: B if text is like "card"\nrule b: B if text has "card", "post", "wallet"', {
    hasGold: true,
  });
  expect(offers).toEqual(['rule a: B if text is like "card" at least 0.61']);
});

test.for([
  ["its own votes are all there is", 'rule a: B if text is like "card"'],
  ["no other LF knows its class", 'rule a: B if text is like "card"\nrule c: A if text is not empty'],
  ["the threshold is right", `rule a: B if text is like "card" at least 0.7\n${OTHERS}`],
  ["another test would stop the new rows", `rule a: B if text is like "card" at least 0.9 and text has "1"\n${OTHERS}`],
])("nothing is offered where %s", async ([, rules]) => {
  const { hover, offers } = await start(rules);
  expect(hover).toContain('───── text is like "card"');
  expect(hover).not.toContain("command:");
  expect(offers).toEqual([]);
});
