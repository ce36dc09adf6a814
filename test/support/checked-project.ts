// A project whose end model's scores can be worked out by hand. The model learns "buy" and "win" as spam, and "song" as
// ham. So it gets 9 of the 10 test rows right, all but the last. The slice `prizes` has the 4 rows with "win".

const lines = (texts, count, label = "") =>
  texts.flatMap((text) => Array.from({ length: count }, (_, at) => `${text} ${at + 1},${label}\n`)).join("");

export const TEST_ROWS = `text,label\n${lines(["buy it", "win it"], 3, "SPAM")}${lines(["song it"], 3, "HAM")}win a race,HAM\n`;

const rules = (win) => `rule buy: SPAM if text contains "buy"
rule win: ${win} if text contains "win"
rule song: HAM if text contains "song"
slice prizes: text contains "win"
slice music: text contains "song"
`;

export const RULES = rules("SPAM");
/** With these, the model gets 7 of the test rows right, and 1 of the slice `prizes`. */
export const WORSE_RULES = rules("HAM");

export function configWith(checks, more = {}) {
  return { corpus: "rows.csv", test: "test.csv", classes: ["HAM", "SPAM"], labelModel: "majority", checks, ...more };
}

export function checkedProject(checks) {
  return {
    "lflens.json": configWith(checks),
    "rows.csv": `text,label\n${lines(["buy", "win", "song"], 20)}`,
    "test.csv": TEST_ROWS,
    "lfs/rules.lfr": RULES,
  };
}
