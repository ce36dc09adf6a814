// The same LFs in each language, for the project of comments.ts.
import { IMPORT } from "../comments.ts";

const PYTHON_IMPORT = "import re\nfrom snorkel.labeling import labeling_function\n";

/** `lf` writes one LF that votes where a condition holds, and the other members write conditions. */
export const LANGUAGES = [
  {
    name: "TypeScript",
    file: "lfs/rules.ts",
    head: IMPORT,
    lf: (name, vote, condition) => `export const ${name} = lf((row) => (${condition} ? "${vote}" : null));\n`,
    matches: (pattern) => `/${pattern}/.test(row.text)`,
    above: (column, value) => `row.${column} > ${value}`,
    list: (name, words) => `const ${name} = ${JSON.stringify(words)};\n`,
    anyOf: (name) => `${name}.some((word) => row.text.includes(word))`,
    inFile: (file) => `require("node:fs").readFileSync("${file}", "utf8").split("\\n").includes(row.id)`,
    both: (first, second) => `${first} && ${second}`,
    likeImport: 'import { isLike, similarity } from "lflens";\n',
    like: (phrases, threshold?, column?) =>
      `isLike(${column ? `row.${column}` : "row"}, ${JSON.stringify(phrases)}${threshold ? `, ${threshold}` : ""})`,
    broken: "export const = (;\n",
  },
  {
    name: "Python",
    file: "lfs/rules.py",
    head: PYTHON_IMPORT,
    lf: (name, vote, condition) =>
      `@labeling_function()\ndef ${name}(x):\n    return ${["HAM", "SPAM"].indexOf(vote)} if ${condition} else -1\n`,
    matches: (pattern) => `re.search(r"${pattern}", x.text)`,
    above: (column, value) => `x.${column} > ${value}`,
    list: (name, words) => `${name} = ${JSON.stringify(words)}\n`,
    anyOf: (name) => `any(word in x.text for word in ${name})`,
    inFile: (file) => `x.id in open("${file}").read().split("\\n")`,
    both: (first, second) => `${first} and ${second}`,
    likeImport: "from lflens import is_like, similarity\n",
    like: (phrases, threshold?, column?) =>
      `is_like(${column ? `x.${column}` : "x"}, ${JSON.stringify(phrases)}${threshold ? `, ${threshold}` : ""})`,
    broken: "def (:\n",
  },
  {
    name: "rules",
    file: "lfs/rules.lfr",
    head: "# Rules.\n",
    lf: (name, vote, condition) => `rule ${name}: ${vote} if ${condition}\n`,
    matches: (pattern) => `text matches /${pattern}/`,
    above: (column, value) => `${column} > ${value}`,
    list: (name, words) => `list ${name} = ${words.map((word) => `"${word}"`).join(", ")}\n`,
    anyOf: (name) => `text contains any of ${name}`,
    inFile: (file) => `id in file "${file}"`,
    both: (first, second) => `${first} and ${second}`,
    likeImport: "",
    like: (phrases, threshold?, column = "text") =>
      `${column} is like "${[phrases].flat().join('", "')}"${threshold ? ` at least ${threshold}` : ""}`,
    broken: "rule : if\n",
  },
];
