import { expect, test } from "vitest";
import { lflensJson } from "../../support/cli.ts";
import { makeFolder, toJsonLines } from "../../support/folders.ts";
import { WITHOUT_ENCODER } from "../../support/lfs/meaning.ts";

test("a group is neither named nor tested by function words", async () => {
  const text = "It's the effects of this, isn't it?";
  const { endModel } = WITHOUT_ENCODER["lflens.json"];
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"], endModel },
    "rows.jsonl": toJsonLines([1, 2, 3, 4, 5].map((id) => ({ id, text }))),
  });
  const { groups } = await lflensJson(root, "suggest", "--groups");
  expect(groups).toMatchObject([{ rows: 5, words: ["effects"], clue: { words: "effects" } }]);
});
