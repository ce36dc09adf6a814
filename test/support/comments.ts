// A project small enough to check by hand.
//
//   row  text                     gold  buy   free  song
//   a    buy now                  SPAM  SPAM
//   b    buy this song for free   SPAM  SPAM  SPAM  HAM
//   c    nice song                HAM               HAM
//   d    free hugs                HAM         SPAM
//   e    hello

export const CONFIG = { corpus: "rows.csv", classes: ["HAM", "SPAM"] };

export const ROWS = `id,text,stars,label
a,buy now,1,SPAM
b,buy this song for free,2,SPAM
c,nice song,5,HAM
d,free hugs,4,HAM
e,hello,3,
`;

export const IMPORT = 'import { lf } from "lflens";\n';

export const LFS = `${IMPORT}
export const buy = lf((row) => (/buy/.test(row.text) ? "SPAM" : null));
export const free = lf((row) => (/free/.test(row.text) ? "SPAM" : null));
export const song = lf((row) => (/song/.test(row.text) ? "HAM" : null));
`;

export function comments(files = {}, config = {}) {
  return { "lflens.json": { ...CONFIG, ...config }, "rows.csv": ROWS, "lfs/rules.ts": LFS, ...files };
}

/** `free` votes only on rows of `buy`, and for the other class. */
export const WITH_AN_EXCEPTION = {
  "lflens.json": '{\n  // Kept.\n  "corpus": "rows.csv",\n  "classes": ["HAM", "SPAM"]\n}\n',
  "rows.csv": `id,text\n${Array.from({ length: 400 }, (_, row) => `${row},${row < 40 ? "buy free" : row < 100 ? "buy" : "song"}\n`).join("")}`,
  "lfs/rules.ts": `${IMPORT}export const buy = lf((row) => (row.text.includes("buy") ? "SPAM" : null));
export const free = lf((row) => (row.text.includes("free") ? "HAM" : null));
`,
};
