// Where lenses and errors stand in a file that is broken.
import { expect, onTestFinished, test } from "vitest";
import { comments, IMPORT, LFS } from "../../../support/comments.ts";
import { makeFolder } from "../../../support/folders.ts";
import { LANGUAGES } from "../../../support/lfs/languages.ts";
import { LspClient, RULES, startExploring } from "../../../support/lsp-client.ts";

test.each(LANGUAGES)("an LF that is deleted from a broken file of $name takes its figures along", async (language) => {
  const { file, head, lf, matches, broken } = language;
  const [buy, free, song] = ["buy", "free", "song"].map((word) => lf(word, "SPAM", matches(word)));
  const { [RULES]: _, ...data } = comments();
  const client = await startExploring({ ...data, [file]: head + buy + free + song });
  const shown = async () =>
    (await client.lenses(file)).map(({ range, command }) => [
      range.start.line,
      ...command.arguments[0].lfs.map(({ name }) => name),
    ]);
  const lineAfter = (text) => text.split("\n").length - 1;

  await client.open(file, head + buy + song + broken);
  await expect.poll(shown).toEqual([
    [lineAfter(head), "buy"],
    [lineAfter(head + buy), "song"],
  ]);

  await client.type(file, head + buy + free + song);
  await expect.poll(shown).toHaveLength(3);
  await expect.poll(() => client.status[0].caveat).toBeUndefined();
  // The line after the deleted LF is the one that is broken.
  await client.type(file, head + free.replace(/\n$/, " ((\n") + song);
  await expect.poll(async () => (await shown())[0]).toEqual([lineAfter(head), "free"]);
});

test.each([
  [
    "lfs/rules.ts",
    `${IMPORT}const words = ["a"];\nlet at = 0;\nwhile (at < 1) words.at(at);\n${LFS.replace(IMPORT, "")}`,
  ],
  [
    "lfs/rules.py",
    "from snorkel.labeling import labeling_function\nat = 0\n\nwhile at < 1:\n    at *= 2\n\n@labeling_function()\ndef one(x):\n    return at\n",
  ],
])("an endless loop outside the LFs of %s is marked where it is", async (file, text) => {
  const { [RULES]: _, ...data } = comments({}, { timeout: 1 });
  const client = new LspClient(makeFolder({ ...data, [file]: text }));
  onTestFinished(() => client.close());
  await client.initialize();
  await expect.poll(() => client.diagnosed(file, "lf-timeout")).toMatchObject([{ range: { start: { line: 3 } } }]);
});
