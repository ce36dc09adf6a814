// How "lflens" appears in a bundle. Paid answers are filed under digests of bundled code, so the bundle of a file that
// uses only the first names must stay as it is: one more name would be listed in it, and rename a user's variable.
import { HOST } from "../protocol.ts";
import * as sdk from "./index.ts";

export const SDK_NAMES = Object.keys(sdk).sort();

/** These are in every bundle that imports "lflens", in this order. Never add to them. */
export const FIRST_NAMES = "between distance knownPairs left lf mentionPairs order right sameSentence sentence".split(
  " ",
);

/** The functions that make an LF of spans. */
export const SPAN_HELPERS = ["dictionarySpans", "patternSpans", "spansAfter"] as const;

const STRUCTURE_HELPERS = [
  "alignedHorizontally",
  "alignedVertically",
  "caption",
  "cellText",
  "columnHeader",
  "heading",
  "page",
  "placeOf",
  "rowText",
  "sameCell",
  "sameColumn",
  "samePage",
  "sameRow",
  "sameTable",
];

/** A bundle has a later group only if its code imports one of that group's names. Never add to a released group. */
const LATER_GROUPS = [
  ["isLike", "similarity"],
  ["slice"],
  ["against"],
  ["NO_ENTITY", ...SPAN_HELPERS],
  STRUCTURE_HELPERS,
];

const LATER_NAMES = LATER_GROUPS.flat();

/** The start of the object that esbuild makes of the module for `require`, or for `import * as`. A mark may follow a statement. */
const MODULE_OBJECT = /^\/\/ sdk:lflens\nvar (\w+) = \{\};.*\n__export\d*\(\1, \{/m;

export function sdkSource(names: string[]): string {
  return names.map((name) => `export const ${name} = ${HOST}.${name};`).join("\n");
}

/** Adds the groups of names that esbuild's messages miss. It gives nothing if they miss none. */
export function withMissingNames(names: string[], messages: { text: string }[]): string[] | undefined {
  const isMissed = (name: string): boolean =>
    !names.includes(name) && messages.some(({ text }) => text.includes('"sdk:lflens"') && text.includes(`"${name}"`));
  const missing = LATER_GROUPS.filter((group) => group.some(isMissed)).flat();
  return missing.length > 0 ? SDK_NAMES.filter((name) => names.includes(name) || missing.includes(name)) : undefined;
}

/** Code may take any name from the module's object, so the code that runs has them all. No line is moved. */
export function withLaterNames(code: string): string {
  return code.replace(MODULE_OBJECT, `$&${LATER_NAMES.map((name) => ` ${name}: () => ${HOST}.${name},`).join("")}`);
}
