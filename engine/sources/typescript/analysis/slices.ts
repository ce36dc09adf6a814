import type { AnyNode, Program } from "acorn";
import { nameOf } from "../ast.ts";
import { HOST } from "../protocol.ts";
import { Constants } from "./constants.ts";
import { declaredNames, mentionedNames } from "./names.ts";

/**
 * The bundle without the statements that only define slices which no other code names. Those never run beside the LFs,
 * so they must not outdate paid answers, not even by sharing a variable with an LF.
 */
export function withoutSlices(program: Program): Program {
  const declarators = (statement: AnyNode): AnyNode[] =>
    statement.type === "VariableDeclaration" ? statement.declarations : [];
  const maker = program.body.flatMap(declarators).find((node) => {
    const init = node.type === "VariableDeclarator" ? node.init : undefined;
    return init?.type === "MemberExpression" && nameOf(init.object) === HOST && nameOf(init.property) === "slice";
  });
  if (!maker) return program;
  const [name] = declaredNames(maker);
  const constants = new Constants(program);
  const definesSlice = (node: AnyNode): boolean => mentionedNames(node).has(name) && constants.onlyDefines(node);
  const left = new Set(
    program.body.filter((each) => declarators(each).length > 0 && declarators(each).every(definesSlice)),
  );
  const kept = program.body.filter((each) => !left.has(each) && each.type !== "ExportNamedDeclaration");
  for (const statement of kept) {
    const named = mentionedNames(statement);
    for (const other of left)
      if (declarators(other).some((node) => [...declaredNames(node)].some((each) => named.has(each)))) {
        left.delete(other);
        kept.push(other);
      }
  }
  return { ...program, body: program.body.filter((each) => !left.has(each)) };
}
