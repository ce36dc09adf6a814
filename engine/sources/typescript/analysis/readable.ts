// Finds the only columns that an LF can read, where its code shows that. It does so if the row is only ever asked for
// columns by their literal names, or handed to functions that do the same.

import type { AnyNode } from "acorn";
import { fullAncestor } from "acorn-walk";
import { isFunction, keyOf, nameOf, propertyOf } from "../ast.ts";
import type { Fingerprinter, Piece } from "./fingerprint.ts";
import { mentionedNames } from "./names.ts";

/** `call` is the LF's plain `lf(…)` call, if it has one. */
export function readableColumns(call: Piece | undefined, code: Fingerprinter): string[] | undefined {
  const columns = new Set<string>();
  const seen = new Map<AnyNode, Set<number>>();
  const add = (name: string): boolean => name !== "" && !(name in Object.prototype) && Boolean(columns.add(name));
  const addPattern = (pattern: AnyNode): boolean =>
    pattern.type === "ObjectPattern" &&
    pattern.properties.every((each) => each.type === "Property" && !each.computed && add(keyOf(each.key)));

  /** Whether all that a function does with the parameter at `position` is known. */
  const follow = (given: AnyNode | undefined, position: number): boolean => {
    const node = given?.type === "Identifier" ? functionNamed(given.name, code) : given;
    if (!node || !isFunction(node) || node.params.some(({ type }) => type === "RestElement")) return false;
    if (seen.get(node)?.has(position)) return true;
    seen.set(node, new Set(seen.get(node)).add(position));
    const names = mentionedNames(node);
    if (names.has("arguments") || names.has("eval")) return false;
    const parameter = node.params.at(position);
    if (parameter?.type !== "Identifier") return !parameter || addPattern(parameter);
    let isKnown = true;
    // The bundler gives every variable a name that no top-level one has.
    fullAncestor(node, (inner, _, ancestors) => {
      if (inner !== parameter && nameOf(inner) === parameter.name)
        isKnown &&= addUse(inner, ancestors.at(-2) as AnyNode);
    });
    return isKnown;
  };
  const addUse = (row: AnyNode, parent: AnyNode): boolean => {
    if (parent.type === "MemberExpression") return parent.object === row && add(propertyOf(parent));
    if (parent.type === "VariableDeclarator") return parent.init === row && addPattern(parent.id);
    if (parent.type !== "CallExpression" || parent.arguments.some(({ type }) => type === "SpreadElement")) return false;
    return parent.callee !== row && follow(parent.callee, (parent.arguments as AnyNode[]).indexOf(row));
  };

  return call?.node.type === "CallExpression" && follow(call.node.arguments.at(-1), 0)
    ? [...columns].sort()
    : undefined;
}

function functionNamed(name: string, code: Fingerprinter): AnyNode | undefined {
  const piece = code.declarationOf(name);
  if (!piece || piece.isState) return undefined;
  return piece.node.type === "VariableDeclarator" ? (piece.node.init ?? undefined) : piece.node;
}
