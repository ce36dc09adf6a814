// Tiny projects of tags, spans and coarse votes, whose figures can be counted by hand. Their LFs are vote columns.
import { toJsonLines } from "./folders.ts";

function project(config, voteColumns, rows) {
  return {
    "lflens.json": { corpus: "rows.jsonl", voteColumns, ...config },
    "rows.jsonl": toJsonLines(rows),
  };
}

export const TAGS = ["bread", "cake", "eggs"];

/** `words` and `title` conflict on cake in row b. Only a and b have gold, and d has no vote. */
export function tagged(config = {}) {
  return project(
    { task: "multi-label", classes: TAGS, ...config },
    ["words", "title"],
    [
      { id: "a", text: "bread with eggs", words: ["bread", "eggs"], title: ["bread"], label: ["bread"] },
      { id: "b", text: "bread, no cake", words: ["bread", "cake"], title: ["not cake"], label: ["bread"] },
      { id: "c", text: "a cake", words: ["cake"], title: ["cake"], label: null },
      { id: "d", text: "soup", words: [], title: [], label: null },
    ],
  );
}

/** `drugs` and `tagger` conflict on a boundary in a, and on a type in b. The emoji in a takes two UTF-16 units. */
export function spanned(config = {}) {
  const [aspirin, headache] = [
    [2, 9, "Drug"],
    [20, 28, "Disease"],
  ];
  return project(
    { task: "spans", classes: ["Drug", "Disease"], ...config },
    ["drugs", "tagger"],
    [
      {
        id: "a",
        text: "😀 aspirin for a bad headache or <b>flu</b>",
        drugs: [aspirin, headache],
        tagger: [aspirin, [16, 28, "Disease"]],
        label: null,
      },
      { id: "b", text: "statin", drugs: [[0, 6, "Drug"]], tagger: [[0, 6, "Disease"]], label: [[0, 6, "Drug"]] },
      { id: "c", text: "nothing here", drugs: [], tagger: [], label: null },
    ],
  );
}

/** On row a, every vote allows the gold, though only `cats` names it. */
export function coarse() {
  return project(
    { classes: ["cat", "dog", "fish"], classGroups: { furry: ["cat", "dog"] } },
    ["cats", "fur", "dry"],
    [
      { id: "a", text: "purrs", cats: "cat", fur: "furry", dry: "not fish", label: "cat" },
      { id: "b", text: "swims", cats: "fish", fur: null, dry: "not fish", label: "fish" },
      { id: "c", text: "barks", cats: null, fur: "furry", dry: "not fish", label: null },
    ],
  );
}
