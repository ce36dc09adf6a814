import { makeFolder } from "../../support/folders.ts";

export const CONFIG = { corpus: "rows.csv", test: "test.csv", classes: ["HAM", "SPAM"] };

/** Every test row, and the corpus row that repeats one, has "zebra" in its text and in its id. */
export const TEST_ROWS = `id,text,label
zebra1,zebra crossings buy a nice song for everyone,HAM
zebra2,zebra stripes are on sale at the market,SPAM
zebra3,zebra herds will hear a nice song tonight,SPAM
`;

export const RULES = 'rule buy: SPAM if text has "buy"\nrule song: HAM if text has "song"\n';

export function makeProject(files = {}) {
  return makeFolder({
    "lflens.json": CONFIG,
    "rows.csv": `id,text,label
zebra0,zebra crossings  buy a nice song for everyone,HAM
r1,buy cheap pills,SPAM
r2,buy this song,SPAM
r3,what a nice song,
r4,free gift cards,SPAM
r5,free money here,
r6,hello from my garden,
r7,this song is free,HAM
`,
    "test.csv": TEST_ROWS,
    "lfs/rules.lfr": RULES,
    ...files,
  });
}

export const typeScript = (code) => ({
  language: "typescript",
  code: `import fs from "node:fs";\nimport { lf } from "lflens";\n${code}`,
});
export const python = (code) => ({
  language: "python",
  code: `from snorkel.labeling import labeling_function\n${code}`,
});
export const idsOf = ({ rows }) => rows.map(({ id }) => id).sort();
