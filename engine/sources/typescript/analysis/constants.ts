import type { AnyNode, Program, VariableDeclarator } from "acorn";
import { ancestor } from "acorn-walk";
import { isFunction, nameOf, rootOf, wordSet } from "../ast.ts";
import { HOST } from "../protocol.ts";
import { SPAN_HELPERS } from "../sdk/bundled.ts";

/** Methods of arrays, sets, maps and regular expressions that leave them as they are. */
const READERS = wordSet(`at concat entries every exec filter find findIndex flatMap forEach get has includes indexOf
  join keys length map reduce size slice some test values`);

/** Tells which top-level names of a bundle hold a value that no code can change. In doubt, a name is not constant. */
export class Constants {
  private readonly sdkNames = new Set<string>();
  private readonly lfNames = new Set<string>();
  private readonly spanHelperNames = new Set<string>();
  private readonly againstNames = new Set<string>();
  private readonly assigned = new Set<string>();
  /** Names used in some way other than `name.reader`, `for (… of name)` or `...name`. */
  private readonly escaping = new Set<string>();

  constructor(program: Program) {
    const markAssigned = (target: AnyNode): void => {
      const root = rootOf(target);
      if (root.type === "Identifier") this.assigned.add(root.name);
      else ancestor(root, { Pattern: (inner) => inner !== root && markAssigned(inner) });
    };
    ancestor(program, {
      VariableDeclarator: ({ id, init }) => {
        if (init?.type !== "MemberExpression" || nameOf(init.object) !== HOST || id.type !== "Identifier") return;
        this.sdkNames.add(id.name);
        if (["lf", "slice"].includes(nameOf(init.property))) this.lfNames.add(id.name);
        if (SPAN_HELPERS.some((name) => name === nameOf(init.property))) this.spanHelperNames.add(id.name);
        if (nameOf(init.property) === "against") this.againstNames.add(id.name);
      },
      AssignmentExpression: ({ left }) => markAssigned(left),
      UpdateExpression: ({ argument }) => markAssigned(argument),
      UnaryExpression: ({ operator, argument }) => operator === "delete" && markAssigned(argument),
      Identifier: (node, _state, ancestors) => {
        if (!onlyReads(ancestors.at(-2) as AnyNode, node)) this.escaping.add(node.name);
      },
    });
  }

  /** Whether the code assigns to a built-in object, as in `Math.extra = 1`. */
  get assignsToBuiltIns(): boolean {
    return [...this.assigned].some((name) => name === "process" || (/^[A-Z]/.test(name) && name in globalThis));
  }

  /** Whether this is a call like `lf("name", (row) => …)`, or one of `slice` or a span helper, which runs none of the user's code. */
  isPlainLf(node: AnyNode): boolean {
    if (node.type === "CallExpression" && this.spanHelperNames.has(nameOf(node.callee)))
      return node.arguments.every((given) => this.isPlainSetting(given));
    return (
      node.type === "CallExpression" &&
      this.lfNames.has(nameOf(node.callee)) &&
      node.arguments.every((given) => isFunction(given) || isPrimitive(given) || given.type === "Identifier")
    );
  }

  private isPlainSetting(node: AnyNode): boolean {
    if (node.type === "ObjectExpression")
      return node.properties.every((each) => each.type === "Property" && !each.computed && isPrimitive(each.value));
    if (node.type === "CallExpression")
      return this.againstNames.has(nameOf(node.callee)) && node.arguments.every(isPrimitive);
    return ["Identifier", "Literal"].includes(node.type) || isPrimitive(node) || isList(node);
  }

  /** Whether evaluating the node runs no code, so that it matters only to the code that names it. */
  onlyDefines(node: AnyNode): boolean {
    const all = (parts: (AnyNode | null)[]): boolean => parts.every((part) => !part || this.onlyDefines(part));
    if (node.type === "VariableDeclarator") {
      const { id, init = null } = node;
      return id.type === "Identifier" && (this.sdkNames.has(id.name) || all([init]));
    }
    if (node.type === "ArrayExpression") return all(node.elements);
    if (node.type === "ObjectExpression") return all(node.properties);
    if (node.type === "Property") return !node.computed && all([node.value]);
    return (
      ["Identifier", "Literal"].includes(node.type) ||
      isFunction(node) ||
      isPrimitive(node) ||
      isList(node) ||
      this.isPlainLf(node)
    );
  }

  holdsConstant(declaration: AnyNode): boolean {
    if (declaration.type === "FunctionDeclaration") return !this.assigned.has(nameOf(declaration.id));
    const { id, init } = declaration as VariableDeclarator;
    if (declaration.type !== "VariableDeclarator" || id.type !== "Identifier" || !init || this.assigned.has(id.name))
      return false;
    if (this.sdkNames.has(id.name)) return true;
    return (
      isFunction(init) || isPrimitive(init) || this.isPlainLf(init) || (isList(init) && !this.escaping.has(id.name))
    );
  }
}

/** A regular expression counts as primitive, unless its g or y flag makes it remember where it last matched. */
function isPrimitive(node: AnyNode): boolean {
  if (node.type === "Literal") return !/[gy]/.test(node.regex?.flags ?? "");
  if (node.type === "UnaryExpression") return isPrimitive(node.argument);
  return node.type === "TemplateLiteral" && node.expressions.length === 0;
}

function isList(node: AnyNode): boolean {
  if (node.type === "ArrayExpression")
    return node.elements.every((element) => element !== null && isPrimitive(element));
  return node.type === "NewExpression" && nameOf(node.callee) === "Set" && node.arguments.every(isList);
}

function onlyReads(parent: AnyNode, node: AnyNode): boolean {
  if (parent.type === "MemberExpression") return !parent.computed && READERS.has(nameOf(parent.property));
  return parent.type === "SpreadElement" || (parent.type === "ForOfStatement" && parent.right === node);
}
