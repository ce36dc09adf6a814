/** A project for slices, without its LFs. Rows "a", "c" and "d" have gold. */
export const SLICED = {
  "lflens.json": { corpus: "rows.csv", test: "test.csv", classes: ["HAM", "SPAM"], positive: "SPAM", useGold: false },
  "rows.csv": `id,text,likes,label
a,buy now,9,SPAM
b,buy it now,0,
c,nice song,5,HAM
d,my song,6,SPAM
e,hello,7,
f,bye,1,
`,
  "test.csv": "id,text,likes,label\nx,buy this now,8,SPAM\ny,buy that,0,SPAM\nz,a nice song,5,HAM\n",
};

/** How each of `LANGUAGES` writes a slice. `faulty` is a condition that can't be worked out. */
export const SLICING = {
  TypeScript: {
    sliceImport: 'import { slice } from "lflens";\n',
    slice: (name, condition) => `export const ${name}Slice = slice("${name}", (row) => ${condition});\n`,
    faulty: "row.absent.length",
  },
  Python: {
    sliceImport: "from snorkel.slicing import slicing_function\n",
    slice: (name, condition) => `@slicing_function(name="${name}")\ndef ${name}_slice(x):\n    return ${condition}\n`,
    faulty: "x.absent",
  },
  rules: { sliceImport: "", slice: (name, condition) => `slice ${name}: ${condition}\n`, faulty: "absent > 1" },
};
