// What the help for editing rules needs from the project around a file of rules.
import path from "node:path";
import { columnNames } from "../../sources/rules/checks/names.ts";
import { readProjectText } from "../../sources/rules/checks/project-files.ts";
import type { RuleProject } from "../../sources/rules/editing/document.ts";
import { RULE_FILE } from "../../sources/rules/runner.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { aliasesOf } from "../sdk-types.ts";
import type { Snapshot } from "../snapshot.ts";

export function ruleProjectOf(
  { root, task, dataset, allLfs, slices, codeFiles }: Snapshot,
  editor: Pick<RuleProject, "trusted" | "openText">,
): RuleProject {
  return {
    ...editor,
    root,
    answers: task.answers,
    rows: dataset.rows,
    columns: columnNames(dataset.rows.specimens, aliasesOf(dataset)),
    hasPairs: dataset.schema.hasPairs,
    lfs: allLfs,
    slices,
    ruleFiles: codeFiles.filter((file) => RULE_FILE.test(file)),
  };
}

/** lflens.json as it is typed. Its dependencies name rules, so renaming a rule edits it too. */
export function typedConfigOf({ root, openText }: RuleProject): { file: string; text: string } | undefined {
  const file = path.join(root, CONFIG_FILE);
  const reading = readProjectText(file, undefined, openText(file));
  return "text" in reading ? { file, text: reading.text } : undefined;
}
