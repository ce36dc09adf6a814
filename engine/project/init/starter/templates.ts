// How a starter file begins in each language, and how it looks for the words of a class's name.
import { wordsOfName } from "../../../core/described-class.ts";
import { claimName } from "../../../core/wording.ts";
import { spellClass, spellName, spellText } from "../../../sources/rules/syntax/spelling.ts";
import { stringLiteral } from "../../../sources/typescript/sdk/declarations.ts";
import type { TaskName } from "../../../tasks/index.ts";
import type { NameTest, Term } from "./from-names.ts";

interface Template {
  extension: string;
  /** How an LF votes, in a sentence for the top of the file. */
  forms: Record<TaskName, string>;
  /** The imports and the LFs. `isBare` says that Python gets each row as a plain string. */
  write(tests: NameTest[], project: { classes: string[]; isBare?: boolean }): string;
}

const typescript: Template = {
  extension: "ts",
  forms: {
    "single-label": "An LF looks at one row, and returns a class, or null to abstain.",
    "multi-label": "An LF looks at one row, and returns a tag or a list of tags, or null to abstain.",
    spans: "An LF marks spans of a row's text: see dictionarySpans, patternSpans and spansAfter.",
  },
  write(tests, { classes }) {
    const taken = new Set<string>();
    const lfs = tests.map(({ label, terms }) => {
      const words = wordsIn(classes[label]).map((word) => word.replace(/^./u, (first) => first.toUpperCase()));
      const patterns = terms.map(({ pattern }) => `/${pattern}/`).join(", ");
      const name = claimName(`says${words.join("")}`, taken);
      return `export const ${name} = lf((row) =>\n  hasAll(row.text, ${patterns}) ? ${stringLiteral(classes[label])} : null,\n);`;
    });
    const helper = `function hasAll(text: string, ...patterns: RegExp[]): boolean {
  const lowerCase = text.toLowerCase();
  return patterns.every((pattern) => pattern.test(lowerCase));
}`;
    return ['import { lf } from "lflens";', ...(lfs.length > 0 ? [helper] : []), ...lfs].join("\n\n");
  },
};

const python: Template = {
  extension: "py",
  forms: {
    "single-label": "An LF looks at one row, and returns a class's number, or ABSTAIN.",
    "multi-label": "An LF looks at one row, and returns a tag or a list of tags, or ABSTAIN.",
    spans: "An LF marks spans of a row's text: see dictionary_spans, pattern_spans and spans_after.",
  },
  write(tests, { classes, isBare }) {
    const taken = new Set(["ABSTAIN"]);
    const constants = classes.map((name) => {
      const words = wordsIn(name).join("_").toUpperCase();
      return claimName(/^\p{Lu}/u.test(words) ? words : `CLASS_${words}`, taken);
    });
    const lfs = tests.map(({ label, terms }) => {
      const patterns = terms.map(({ pattern }) => `r"${pattern}"`).join(", ");
      return `@labeling_function()
def ${claimName(["says", ...wordsIn(classes[label])].join("_"), taken)}(x):
    if has_all(${isBare ? "x" : "x.text"}, ${patterns}):
        return ${constants[label]}
    return ABSTAIN`;
    });
    const helper = `def has_all(text: str, *patterns: str) -> bool:
    return all(re.search(pattern, text.lower(), re.ASCII) for pattern in patterns)`;
    const head = `${lfs.length > 0 ? "import re\n\n" : ""}from snorkel.labeling import labeling_function

ABSTAIN = -1
${constants.map((name, index) => `${name} = ${index}`).join("\n")}`;
    return [head, ...(lfs.length > 0 ? [helper] : []), ...lfs].join("\n\n\n");
  },
};

const rules: Template = {
  extension: "lfr",
  forms: {
    "single-label": "A rule votes for its class on each row where its condition holds, and abstains on the others.",
    "multi-label": "A rule votes for its tags on each row where its condition holds, and says nothing of other tags.",
    spans: "A rule marks each name in a list or file, each match of a pattern, or each word after a cue.",
  },
  write(tests, { classes }) {
    const taken = new Set<string>();
    const testOf = ({ word, pattern }: Term): string =>
      word ? `text has ${spellText(word)}` : `text matches /${pattern}/i`;
    const lines = tests.map(({ label, terms }) => {
      const name = claimName(["says", ...wordsIn(classes[label])].join("_"), taken);
      return `rule ${spellName(name)}: ${spellClass(classes[label])}\n  if ${terms.map(testOf).join(" and ")}`;
    });
    return lines.join("\n\n");
  },
};

/** The parts of a name that every language allows in an identifier. */
function wordsIn(name: string): string[] {
  return wordsOfName(name.normalize("NFKC")).match(/(?:(?=\p{XID_Continue})[\p{L}\p{M}\p{Nd}])+/gu) ?? [];
}

export const templates = { typescript, python, rules };
export type StarterLanguage = keyof typeof templates;
export const starterLanguages = Object.keys(templates) as StarterLanguage[];
