import path from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { type AnyNode, type CallExpression, parse, type Program as SyntaxTree } from "acorn";
import { findNodeAround } from "acorn-walk";
import type { ThresholdPlace } from "../../analysis/meaning/likeness.ts";
import { groupBy, increment } from "../../core/grouping.ts";
import type { Location } from "../../core/location.ts";
import { InputError, problem } from "../../core/problem.ts";
import { changeLf, settleNotation } from "../../core/quick-fix.ts";
import type { Notations } from "../../data/notation/notation.ts";
import { relativePath } from "../../storage/files.ts";
import type { Anchor, Defined, Lf, Program } from "../guest/language.ts";
import type { Externals } from "../guest/protocol.ts";
import { columnUsesIn } from "./analysis/column-uses.ts";
import { Fingerprinter, type Piece } from "./analysis/fingerprint.ts";
import { callsIsLike, thresholdPlaceOf, USES_MEANING } from "./analysis/meaning.ts";
import { type Misreading, misreadingsIn } from "./analysis/misreadings.ts";
import { calledNames } from "./analysis/names.ts";
import { readableColumns } from "./analysis/readable.ts";
import { resourcesOf } from "./analysis/resources.ts";
import { digestOfSetup, stringsIn } from "./analysis/setup.ts";
import { withoutSlices } from "./analysis/slices.ts";
import { contains, keyOf, nameOf } from "./ast.ts";
import type { Bundle } from "./compile.ts";
import { packageNameOf } from "./installed.ts";
import { type Definition, type Frame, HOST, type Payload } from "./protocol.ts";
import { withLaterNames } from "./sdk/bundled.ts";

const NOT_EXPORTED = {
  lf: "This LF is not exported, so it doesn't vote. Export it, alone or in an array.",
  slice: "This slice is not exported, so it has no figures. Export it, alone or in an array.",
};

/** A compiled LF file: the code that the worker runs, and the way from its LFs back to the user's source. */
export class BundledProgram implements Program {
  readonly payload: Payload;
  private readonly code: string;
  private readonly map: TraceMap;
  private readonly lineStarts = [0];
  private readonly fingerprinter: Fingerprinter;
  private readonly misreadings: Map<AnyNode, Misreading>;
  /** The offsets at which the bundle takes a helper that compares by meaning. */
  private readonly meaningAt: number[];
  /** The offset of each top-level statement. */
  private readonly statementStarts: number[];
  private readonly localOfExport = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly sourceFiles: ReadonlyMap<string, unknown>,
    { code, sourceMap, packages }: Bundle,
    /** The entry files of the installed packages that the bundle imports or requires. */
    private readonly entries: string[],
    notations: Notations,
  ) {
    this.code = code;
    this.map = new TraceMap(sourceMap);
    for (const { index } of code.matchAll(/\n/g)) this.lineStarts.push(index + 1);
    this.meaningAt = Array.from(code.matchAll(USES_MEANING), ({ index }) => index);
    const tree = this.parse(code);
    this.fingerprinter = this.fingerprinterOf(tree);
    this.misreadings = misreadingsIn(Object.keys(notations).length > 0 ? columnUsesIn(tree) : [], notations);

    // esbuild ends an ES module with one list of exports, and a CommonJS one with `export default`.
    const last = tree.body.at(-1);
    let returned = "{}";
    if (last?.type === "ExportDefaultDeclaration") returned = code.slice(last.declaration.start, last.declaration.end);
    if (last?.type === "ExportNamedDeclaration") {
      const names = last.specifiers.map(({ exported, local }) => [keyOf(exported), keyOf(local)]);
      for (const [name, local] of names) this.localOfExport.set(name, local);
      returned = `{${names.map(([name, local]) => `[${JSON.stringify(name)}]: ${local}`)}}`;
    }
    const body = last?.type.startsWith("Export") ? tree.body.slice(0, -1) : tree.body;
    this.statementStarts = body.map(({ start }) => start);
    const statements = withStatementMarks(code, body);
    this.payload = { code: `${withLaterNames(statements.replace(/^#!.*/, ""))}\nreturn ${returned};`, packages };
  }

  get sideEffects(): string | undefined {
    return this.fingerprinter.lastingEffects(this.payload.packages.some((name) => path.isAbsolute(name)));
  }

  get importsPackages(): boolean {
    return this.payload.packages.length > 0;
  }

  define(definitions: Definition[], start: Location, runsSlices = false): Defined {
    const locations = this.locateDefinitions(definitions).map((location) => location ?? start);
    const madeAt = new Map<string, number>();
    const origins = locations.map((location) => {
      const place = JSON.stringify(location);
      return `${place}:${increment(madeAt, place)}`;
    });
    const isAlone = (location: Location): boolean => madeAt.get(JSON.stringify(location)) === 1;
    const lfs: Lf[] = [];
    const unexported: { location: Location; names: string[] }[] = [];
    for (const [index, definition] of definitions.entries()) {
      if (definition.isSlice !== runsSlices) continue;
      const [{ name, exportName }, location] = [definition, locations[index]];
      if (name !== undefined && exportName !== undefined)
        lfs.push({
          name,
          location,
          origin: origins[index],
          definition: index,
          isAlone: isAlone(location),
          ...this.analysisOf(definition),
        });
      else if (location.file === start.file && !this.isCalledByAnother(definition)) {
        if (unexported.at(-1)?.location.line !== location.line) unexported.push({ location, names: [] });
        if (name !== undefined) unexported.at(-1)?.names.push(name);
      }
    }
    const slices = definitions.filter(({ isSlice }) => isSlice);
    const misread = [...this.misreadings].flatMap(([node, misreading]) => {
      const isReader = (definition: Definition): boolean => {
        const root = this.rootOf(definition);
        return root !== undefined && contains(root.node, node);
      };
      const readers = lfs.filter(({ definition }) => isReader(definitions[definition]));
      // What only a slice misreads is no fault of the LFs.
      if (readers.length === 0 && slices.some(isReader)) return [];
      const [location, names] = [this.locateOffset(node.start) ?? start, readers.map(({ name }) => name)];
      return problem("lf-error", misreading.message, location, names, settleNotation(misreading));
    });
    return {
      lfs,
      hasSlices: slices.length > 0,
      problems: (codeAt) => [
        ...misread,
        ...unexported.map(({ location, names }) => {
          const quickFixes = changeLf(codeAt(location, isAlone(location)), { kind: "export", names });
          return problem("not-exported", NOT_EXPORTED[runsSlices ? "slice" : "lf"], location, [], quickFixes);
        }),
      ],
    };
  }

  externalsOf(definitions: Definition[], runsOnDemand: boolean): Externals {
    const { fingerprinter, entries } = this;
    const externals = {
      // An import whose name is computed may be of a package.
      usesPackages: entries.length > 0 || /\b(?:__require|import)\(|createRequire/.test(this.payload.code),
      packages: Object.fromEntries(entries.map((entry) => [packageNameOf(entry), entry])),
      changesShared: fingerprinter.changesShared(),
    };
    if (!runsOnDemand) return externals;
    const ofLfs = this.fingerprinterOf(withoutSlices(this.parse(this.code)));
    const setup = ofLfs.setup();
    const roots = definitions.map((each) => this.rootOf(each, ofLfs));
    const words = roots.map((root) => stringsIn([...setup, ...ofLfs.reachedFrom(root)]));
    const portableFingerprints = definitions.map(
      (each, at) => ofLfs.fingerprintWithout(this.root, roots[at]) + this.suffixOf(each),
    );
    const columns = definitions.map(({ frames }) => readableColumns(this.plainLfOf(frames, ofLfs), ofLfs));
    return { ...externals, words, columns, portableFingerprints, setup: digestOfSetup(setup, this.root) };
  }

  private fingerprinterOf(tree: SyntaxTree): Fingerprinter {
    return new Fingerprinter(this.code, tree, (node) => this.locateOffset(node.start) !== undefined);
  }

  /** Finds the piece of the bundle that makes an LF. */
  private rootOf({ frames, exportName }: Definition, fingerprinter = this.fingerprinter): Piece | undefined {
    return (
      this.plainLfOf(frames, fingerprinter) ?? fingerprinter.declarationOf(this.localOfExport.get(exportName ?? ""))
    );
  }

  private plainLfOf(frames: Frame[], fingerprinter = this.fingerprinter): Piece | undefined {
    return frames.length === 1 ? fingerprinter.plainLfAt(this.offsetOf(frames[0])) : undefined;
  }

  /** An unexported LF is no oversight if other code calls it, as with `const isKnown = knownPairs(…)`. */
  private isCalledByAnother({ frames }: Definition): boolean {
    const { node, usedBy } = (frames.length === 1 && this.fingerprinter.statementAt(this.offsetOf(frames[0]))) || {};
    const name = node?.type === "VariableDeclarator" ? nameOf(node.id) : "";
    return name !== "" && (usedBy ?? []).some((user) => calledNames(user.node).has(name));
  }

  private analysisOf(definition: Definition): Pick<Lf, "fingerprint" | "uses" | "remembers" | "mayUseMeaning"> {
    const [root, plain] = [this.rootOf(definition), this.plainLfOf(definition.frames)];
    return {
      fingerprint: this.fingerprinter.fingerprint(root) + this.suffixOf(definition),
      remembers: this.fingerprinter.remembers(root),
      mayUseMeaning:
        this.meaningAt.length > 0 &&
        this.fingerprinter
          .reachedFrom(root)
          .some(({ node }) => this.meaningAt.some((at) => node.start <= at && at < node.end)),
      // If one statement makes several LFs, it isn't known which of them uses which resource.
      ...(plain && { uses: resourcesOf(plain, (node) => this.locateOffset(node.start)?.file) }),
    };
  }

  /** Tells apart the fingerprints of LFs that one statement makes. */
  private suffixOf({ frames, exportName, ordinal }: Definition): string {
    return this.plainLfOf(frames) ? "" : `:${exportName}:${ordinal}`;
  }

  /** An LF is at the outermost call that made it or, if a statement has just one such call, at that statement. */
  private locateDefinitions(definitions: Definition[]): (Location | undefined)[] {
    const calls = definitions.map(({ frames }) =>
      frames.map((frame) => this.offsetOf(frame)).findLast((offset) => this.locateOffset(offset)),
    );
    const statementOf = (call: number): Piece | undefined => this.fingerprinter.statementAt(call);
    const callsIn = groupBy(new Set(calls.filter((call) => call !== undefined)), statementOf);
    return calls.map((call) => {
      if (call === undefined) return undefined;
      const statement = statementOf(call);
      const start = statement && callsIn.get(statement)?.length === 1 && this.locateOffset(statement.node.start);
      return start || this.locateOffset(call);
    });
  }

  anchor(frames: Frame[]): Anchor | undefined {
    const offset = frames.map((frame) => this.offsetOf(frame)).find((at) => this.locateOffset(at));
    if (offset === undefined) return undefined;
    const piece = this.fingerprinter.plainLfAt(offset) ?? this.fingerprinter.statementAt(offset);
    return piece && { digest: piece.digest, offset: offset - piece.node.start };
  }

  /** Just after a copy and paste the same code is in two places, and the one nearest to `line` is meant. */
  locate(anchor: Anchor | undefined, line = 1): Location | undefined {
    return anchor && this.find(anchor, line)?.location;
  }

  locateStatement(statement: number): Location | undefined {
    const start = this.statementStarts[statement];
    return start === undefined ? undefined : this.locateOffset(start);
  }

  thresholdPlace(
    anchor: Anchor,
    { line = 1 }: Location,
    sources: ReadonlyMap<string, string>,
  ): ThresholdPlace | undefined {
    const { node } = this.find(anchor, line) ?? {};
    const call =
      node && (findNodeAround(node, node.start + anchor.offset, "CallExpression")?.node as CallExpression | undefined);
    if (!call || !callsIsLike(call, this.fingerprinter)) return undefined;
    return thresholdPlaceOf(call, (offset) => {
      const location = this.locateOffset(offset);
      return location && { location, lines: sources.get(path.resolve(this.root, location.file))?.split("\n") ?? [] };
    });
  }

  private find({ digest, offset }: Anchor, line: number): { node: AnyNode; location: Location } | undefined {
    const distance = (place: Location): number => Math.abs((place.line ?? 1) - line);
    return this.fingerprinter
      .withDigest(digest)
      .flatMap(({ node }) => {
        const location = this.locateOffset(node.start + offset);
        return location ? { node, location } : [];
      })
      .sort((a, b) => distance(a.location) - distance(b.location))[0];
  }

  /** Throws an InputError for what esbuild passes through unread, such as a bad regular expression. */
  private parse(code: string): SyntaxTree {
    try {
      return parse(code, { ecmaVersion: "latest", sourceType: "module" });
    } catch (error) {
      const { message, pos = 0 } = error as Error & { pos?: number };
      throw new InputError(message.replace(/ \(\d+:\d+\)$/, ""), this.locateOffset(pos));
    }
  }

  private offsetOf({ line, column }: Frame): number {
    return this.lineStarts[Math.min(line, this.lineStarts.length) - 1] + column;
  }

  private locateOffset(offset: number): Location | undefined {
    const index = this.lineStarts.findLastIndex((start) => start <= offset);
    const { source, line, column } = originalPositionFor(this.map, {
      line: index + 1,
      column: offset - this.lineStarts[index],
    });
    if (source === null) return undefined;
    // Source maps name files by URL, and by now an absolute one has lost the slashes that tell a share from a drive.
    const decoded = decodePath(source).replace(/^file:\/+/, "");
    const spellings = source.startsWith("file:") ? [`//${decoded}`, decoded] : [source, decoded];
    const file = spellings.map((name) => path.resolve(this.root, name)).find((name) => this.sourceFiles.has(name));
    return file === undefined ? undefined : { file: relativePath(this.root, file), line, column };
  }
}

/**
 * Has each statement, once it has run, tell the worker the number of the next. esbuild ends the line after every
 * statement, so no code moves.
 */
function withStatementMarks(code: string, statements: AnyNode[]): string {
  return statements
    .map(({ end }, at) => `${code.slice(statements[at - 1]?.end ?? 0, end)};${HOST}.atStatement(${at + 1});`)
    .join("");
}

function decodePath(source: string): string {
  return source.replace(/(?:%[\da-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString());
}
