import { createHash } from "node:crypto";
import type { AnyNode, Program } from "acorn";
import { full } from "acorn-walk";
import { Constants } from "./constants.ts";

/** A piece of a bundle: one top-level declaration or statement, or one plain `lf(…)` call. */
export interface Piece {
  node: AnyNode;
  digest: string;
  /** The pieces that declare the names it mentions. */
  uses: Piece[];
  usedBy: Piece[];
  /** Whether other code might change what it declares. */
  isState: boolean;
}

/** Through these, code can reach other code without naming it. */
const BACK_DOORS = /\b(?:globalThis|global|prototype|eval|Function|process)\b/;

/**
 * Fingerprints all that an LF's votes can depend on: its own code, what that mentions, every statement that declares
 * nothing, and all code that shares changeable state with it. Editing anything else leaves the fingerprint alone.
 */
export class Fingerprinter {
  private readonly touchesGlobals: boolean;
  private readonly pieces: Piece[];
  private readonly plainLfs: Piece[];
  private readonly declaring = new Map<string, Piece[]>();
  private readonly alwaysIncluded: Piece[];
  private readonly known = new Map<Piece | undefined, string>();

  constructor(
    private readonly code: string,
    program: Program,
    isUsersCode: (node: AnyNode) => boolean,
  ) {
    const constants = new Constants(program);
    const nodes = program.body
      .filter(({ type }) => type !== "ExportNamedDeclaration")
      .flatMap((statement): AnyNode[] =>
        statement.type === "VariableDeclaration" ? statement.declarations : [statement],
      );
    this.pieces = nodes.map((node) => this.toPiece(node, !constants.holdsConstant(node)));
    this.plainLfs = nodes
      .flatMap((node) => (node.type === "VariableDeclarator" && node.init ? plainLfsIn(node.init, constants) : []))
      .map((node) => this.toPiece(node, false));

    for (const piece of this.pieces)
      for (const name of declaredNames(piece.node))
        this.declaring.set(name, [...(this.declaring.get(name) ?? []), piece]);
    for (const piece of [...this.pieces, ...this.plainLfs])
      piece.uses = [...mentionedNames(piece.node)].flatMap((name) => this.declaring.get(name) ?? []);
    for (const piece of this.pieces) for (const used of piece.uses) used.usedBy.push(piece);

    this.touchesGlobals =
      constants.assignsToBuiltIns ||
      nodes.some((node) => BACK_DOORS.test(code.slice(node.start, node.end)) && isUsersCode(node));
    this.alwaysIncluded = [
      ...reach(
        this.pieces.filter(({ node }) => !node.type.match(/Declarat(or|ion)$/)),
        "uses",
      ),
    ];
  }

  private toPiece(node: AnyNode, isState: boolean): Piece {
    return { node, isState, digest: digestOf(this.code.slice(node.start, node.end)), uses: [], usedBy: [] };
  }

  statementAt(offset: number): Piece | undefined {
    return pieceAt(this.pieces, offset);
  }

  plainLfAt(offset: number): Piece | undefined {
    return pieceAt(this.plainLfs, offset);
  }

  declarationOf(name: string | undefined): Piece | undefined {
    return this.declaring.get(name ?? "")?.[0];
  }

  withDigest(digest: string): Piece | undefined {
    return [...this.plainLfs, ...this.pieces].find((piece) => piece.digest === digest);
  }

  /**
   * A digest of the code whose effects may outlast it in the process that ran it: all of it if it touches globals, and
   * otherwise statements like `dayjs.extend(utc)`. Nothing where there is no such code.
   */
  traces(importsPackages: boolean): string | undefined {
    if (this.touchesGlobals) return this.fingerprint(undefined);
    return importsPackages ? digestOf(`${this.alwaysIncluded.map(({ digest }) => digest)}`) : undefined;
  }

  /** Without a root, everything counts. */
  fingerprint(root: Piece | undefined): string {
    let fingerprint = this.known.get(root);
    if (fingerprint === undefined) {
      const pieces =
        root && !this.touchesGlobals ? [...new Set([...influences(root), ...this.alwaysIncluded])] : this.pieces;
      const digests = pieces.toSorted((a, b) => a.node.start - b.node.start).map(({ digest }) => digest);
      fingerprint = digestOf(`${root?.digest}:${digests}`);
      this.known.set(root, fingerprint);
    }
    return fingerprint;
  }
}

function influences(root: Piece): Set<Piece> {
  let found = reach([root], "uses");
  for (let size = 0; size !== found.size; ) {
    size = found.size;
    const sharers = reach(
      [...found].filter(({ isState }) => isState),
      "usedBy",
    );
    found = reach([...found, ...sharers], "uses");
  }
  return found;
}

function reach(starts: Piece[], along: "uses" | "usedBy"): Set<Piece> {
  const reached = new Set(starts);
  for (const piece of reached) for (const next of piece[along]) reached.add(next);
  return reached;
}

function pieceAt(pieces: Piece[], offset: number): Piece | undefined {
  return pieces.find(({ node }) => node.start <= offset && offset < node.end);
}

function plainLfsIn(node: AnyNode, constants: Constants): AnyNode[] {
  if (constants.isPlainLf(node)) return [node];
  if (node.type === "ArrayExpression")
    return node.elements.flatMap((item) => (item ? plainLfsIn(item, constants) : []));
  return [];
}

function declaredNames(node: AnyNode): Iterable<string> {
  if (node.type === "VariableDeclarator") return mentionedNames(node.id);
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return node.id ? [node.id.name] : [];
  return [];
}

/** Scopes are ignored: a local that shadows a top-level name costs a rerun at worst. */
function mentionedNames(node: AnyNode): Set<string> {
  const names = new Set<string>();
  full(node, (inner) => inner.type === "Identifier" && names.add(inner.name));
  return names;
}

function digestOf(text: string): string {
  return createHash("sha1").update(text).digest("base64");
}
