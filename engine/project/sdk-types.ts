// Writes the types that make `row` and the classes known to the editor in LF files.

import fs from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { glob } from "tinyglobby";
import type { AnswerSpace } from "../analysis/answers.ts";
import type { Row, Value } from "../core/row.ts";
import { changesCells, valueNotation } from "../data/notation/notation.ts";
import { declareSdk } from "../sources/typescript/sdk/declarations.ts";
import { TYPES_PATH } from "../sources/typescript/sdk/types-path.ts";
import { ensureStateFolder, STATE_FOLDER, writeIfChanged } from "../storage/state-folder.ts";
import type { Dataset } from "./dataset/dataset.ts";

/** LFs can read the columns behind `row.id` and `row.text` under their own names too. This maps those names. */
export function aliasesOf({ schema, rows }: Pick<Dataset, "schema" | "rows">): Record<string, string> {
  const roles = (["id", "text"] as const).map((role) => [schema[role] ?? role, role]);
  return Object.fromEntries(roles.filter(([name]) => !Object.hasOwn(rows.specimens[0], name)));
}

export async function writeTypes(root: string, dataset: Dataset, answers: AnswerSpace): Promise<void> {
  await ensureStateFolder(root);
  const forLfs = declareSdk(specimensOfValues(dataset), aliasesOf(dataset), answers, dataset.schema.hasPairs);
  // The editor gives these types to every file in the project, and so to its scripts that call `openProject`.
  const forPrograms = await fs.readFile(createRequire(import.meta.url).resolve("#library-types"), "utf8");
  await writeIfChanged(path.join(root, TYPES_PATH), `${forLfs}\n${forPrograms}`);
  if (dataset.schema.hasPairs || answers.shape !== "one" || answers.groups.length > 0) await writePythonPackage(root);
}

/** Rows with each kind of value that TypeScript LFs get. */
function specimensOfValues({ schema, rows: { specimens } }: Dataset): Row[] {
  const kinds = schema.columns.flatMap(({ key, notation }): [string, Value[]][] => {
    if (valueNotation(notation)?.gapsAreNaN) return [[key, [0]]];
    if (!notation || notation.kind === "text" || !changesCells(notation)) return [];
    const { hasMissing = false, hasText = false } = valueNotation(notation) ?? {};
    const areNumbers = (notation.kind === "unclear" ? notation.holds : notation.kind) === "numbers";
    const hasNull = hasMissing || specimens.some((row) => row[key] === null || (areNumbers && row[key] === ""));
    return [[key, [areNumbers ? 0 : "", hasNull ? null : [], hasText ? "" : []].flat()]];
  });
  const withKind = (row: Row, at: number): Row => ({
    ...row,
    ...Object.fromEntries(kinds.map(([key, values]) => [key, values[at % values.length]])),
  });
  return specimens.flatMap((row) => [0, 1, 2].map((at) => withKind(row, at)));
}

/** Copies the `lflens` package for Python's type checkers, which would warn of a stub that has no source. */
async function writePythonPackage(root: string): Promise<void> {
  const from = path.join(createRequire(import.meta.url).resolve("#python"), "../lflens_python/lflens");
  const to = path.join(root, STATE_FOLDER, "python/lflens");
  for (const name of await glob("**/*.py", { cwd: from })) {
    await fs.mkdir(path.dirname(path.join(to, name)), { recursive: true });
    await writeIfChanged(path.join(to, name), await fs.readFile(path.join(from, name), "utf8"));
  }
}
