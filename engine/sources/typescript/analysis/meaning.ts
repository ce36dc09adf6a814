// Finds the calls of a bundle that compare by meaning.
import type { AnyNode, CallExpression } from "acorn";
import type { ThresholdPlace } from "../../../analysis/meaning/likeness.ts";
import type { Location } from "../../../core/location.ts";
import { nameOf, propertyOf } from "../ast.ts";
import { HOST } from "../protocol.ts";
import type { Fingerprinter } from "./fingerprint.ts";

/** Matches where bundled code takes a helper from "lflens", by an import or from the module's object. */
export const USES_MEANING = new RegExp(String.raw`${HOST}\.(?:isLike|similarity)\b|\.isLike\(`, "g");

export function callsIsLike({ callee }: CallExpression, fingerprinter: Fingerprinter): boolean {
  const declared = fingerprinter.declarationOf(nameOf(callee))?.node;
  const source = declared?.type === "VariableDeclarator" && declared.init ? declared.init : callee;
  return propertyOf(source) === "isLike";
}

/** `inSource` gives the place in the user's file of an offset in the bundle, and that file's lines. */
export function thresholdPlaceOf(
  call: CallExpression,
  inSource: (offset: number) => { location: Location; lines: string[] } | undefined,
): ThresholdPlace | undefined {
  const written: AnyNode | undefined = call.arguments[2];
  const found = inSource(written ? written.start : call.end - 1);
  if (!found || call.arguments.some(({ type }) => type === "SpreadElement")) return undefined;
  const { lines, location } = found;
  const { line = 1, column = 0 } = location;
  const rest = lines[line - 1]?.slice(column) ?? "";
  if (written) {
    const [number] = /^[\d.]+(?![\w.])/.exec(rest) ?? [];
    const isWritten = number && written.type === "Literal" && written.value === Number(number);
    return isWritten ? { location: { ...location, endColumn: column + number.length }, prefix: "" } : undefined;
  }
  // The threshold goes after the last argument, which may be on a line above the bracket.
  const before = [...lines.slice(0, line - 1), lines[line - 1]?.slice(0, column)].join("\n").trimEnd().split("\n");
  const last = before.at(-1) as string;
  if (!rest.startsWith(")") || /\/[/*]|\*\//.test(last)) return undefined;
  const end = { ...location, line: before.length, column: last.length, endColumn: last.length };
  return { location: end, prefix: last.endsWith(",") ? " " : ", " };
}
