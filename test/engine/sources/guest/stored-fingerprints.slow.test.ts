import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { snapshotOf, votesOf } from "../../../support/engine.ts";
import { makeFolder } from "../../../support/folders.ts";

// The fixture's answers were stored before "lflens" had `isLike` and `similarity`. Its files have their own functions of
// those names, take the whole module, or are fingerprinted whole.
test("paid answers still count once the SDK has more names", async () => {
  const root = makeFolder();
  fs.cpSync(new URL("../../../fixtures/answers-v2/sdk-names", import.meta.url), root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
  const snapshot = await snapshotOf(root);
  expect(snapshot.problems.filter(({ code }) => code === "unanswered")).toEqual([]);
  expect(votesOf(snapshot)).toEqual({ ownNames: "1-1", required: "--1", starred: "1-1", wholeBundle: "-0-" });
});
