import type { Value } from "../corpus/cells.ts";
import type { Row } from "../corpus/rows.ts";

const SIGNATURES = `
/** A class name or index. \`null\`, \`undefined\` and \`-1\` abstain. */
export type Vote = ClassName | number | null | undefined;

/** A labeling function. Other LFs can call it. */
export type Lf = (row: Row) => Vote | Promise<Vote>;

/** Makes a labeling function, named by its export. */
export declare function lf(rule: Lf): Lf;
/** Makes a labeling function with this name. It votes once it is exported, alone or in an array. */
export declare function lf(name: string, rule: Lf): Lf;
`;

/** The types of the npm package, which knows no project. */
export const GENERAL_DECLARATIONS = `export interface Row {
  readonly id: string;
  readonly text: string;
  readonly [column: string]: any;
}

export type ClassName = string;
${SIGNATURES}`;

/** Arrays nested deeper than this are typed loosely. */
const TYPED_DEPTH = 3;

/** The types of the "lflens" module for one project. `aliases` maps other names of columns to their keys. */
export function declareSdk(rows: Row[], aliases: Record<string, string>, classes: string[]): string {
  const members = Object.keys(rows[0]).map((key) => [key, typeOf([rows.map((row) => row[key])])]);
  const aliasMembers = Object.keys(aliases).map((name) => [name, "string"]);
  return [
    "// LF Lens writes this file from lflens.json and the corpus. Edits are lost.\n",
    "/** A row of the corpus, without its gold. */",
    "export interface Row {",
    ...[...members, ...aliasMembers].map(([key, type]) => `  readonly ${literal(key)}: ${type};`),
    "}\n",
    `export type ClassName = ${classes.map(literal).join(" | ")};`,
    SIGNATURES,
  ].join("\n");
}

/** A string literal for generated code. */
export function literal(text: string): string {
  return JSON.stringify(text).replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);
}

function typeOf(lists: (readonly Value[])[], depth = 0): string {
  const types = new Set<string>();
  const arrays: (readonly Value[])[] = [];
  for (const values of lists)
    for (const value of values) {
      if (Array.isArray(value)) arrays.push(value);
      else if (value === null) types.add("null");
      else types.add(typeof value === "object" ? "{ readonly [key: string]: any }" : typeof value);
    }
  if (arrays.length > 0) types.add(`ReadonlyArray<${depth < TYPED_DEPTH ? typeOf(arrays, depth + 1) : "any"}>`);
  return [...types].sort().reverse().join(" | ") || "any";
}
