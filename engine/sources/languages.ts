import { GuestRunner } from "./guest/runner.ts";
import type { Language } from "./lf-files/language.ts";
import { fixLf as fixPythonLf } from "./python/fix-lf.ts";
import { pythonLanguage } from "./python/language.ts";
import { writeLf as writePythonLf } from "./python/write-lf.ts";
import { fixRule } from "./rules/editing/fix-lf.ts";
import { writeRule } from "./rules/editing/write-lf.ts";
import { RULE_FILE, RuleRunner } from "./rules/runner.ts";
import { ruleSource } from "./rules/source.ts";
import { writeLf } from "./typescript/editing/write-lf.ts";
import { typeScriptLanguage } from "./typescript/language.ts";

export const languages: Language[] = [
  {
    name: "TypeScript",
    files: /\.[cm]?[jt]s$/i,
    needsTrust: true,
    comment: "//",
    createRunner: (context) => new GuestRunner(context, typeScriptLanguage(context)),
    writeLf,
    // Its parser is large, and the command line never needs it.
    fixLf: async (quickFix, context) => (await import("./typescript/editing/fix-lf.ts")).fixLf(quickFix, context),
  },
  {
    name: "Python",
    files: /\.(?:py|ipynb)$/i,
    needsTrust: true,
    comment: "#",
    createRunner: (context) => new GuestRunner(context, pythonLanguage(context)),
    writeLf: writePythonLf,
    fixLf: fixPythonLf,
  },
  {
    name: "rules",
    files: RULE_FILE,
    needsTrust: false,
    comment: "#",
    createRunner: (context) => new RuleRunner(context),
    createSource: ruleSource,
    writeLf: writeRule,
    fixLf: fixRule,
  },
];

export function languageOf(file: string): Language | undefined {
  return languages.find(({ files }) => files.test(file));
}
