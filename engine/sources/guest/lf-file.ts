import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { NO_VOTES } from "../../analysis/votes.ts";
import { increment } from "../../core/grouping.ts";
import { limits } from "../../core/limits.ts";
import type { Location } from "../../core/location.ts";
import { describeFailure, type Problem, problem } from "../../core/problem.ts";
import { changeLf, type LfCode } from "../../core/quick-fix.ts";
import { quoted } from "../../core/wording.ts";
import { Inputs, relativePath } from "../../storage/files.ts";
import { lineFollower } from "../lf-files/follow-lines.ts";
import { readCells } from "../lf-files/notebook.ts";
import { type RunnerContext, tooManyLfs } from "../lf-files/runner.ts";
import type { LfRun, LfState, RunResult } from "../result.ts";
import type { InstalledFiles } from "./installed.ts";
import type { Anchor, Compilation, Defined, Lf, Program } from "./language.ts";
import { likenessesOf } from "./meaning/likenesses.ts";
import type { Outcome } from "./outcome.ts";
import type { PartialVotes } from "./partial-votes.ts";
import type { EncoderUse, Externals, Influence, LoadRequest } from "./protocol.ts";

export interface Runnable {
  program: Program;
  load: LoadRequest;
}

/** A file may load word lists before its LFs run, so a short `timeout` doesn't apply to that. */
const LEAST_LOAD_SECONDS = 5;
/** This many outcomes are kept beyond those in use, so that undo costs nothing. */
const SPARE_OUTCOMES = 20;

/** What is known of one LF file: its last version that worked, and the votes of its LFs. */
export class LfFile {
  compilation?: Compilation;
  /** Missing if the present version doesn't compile. */
  program?: Program;
  /** A digest of the code that may change globals or packages, in the last version that compiled. */
  sideEffects?: string;
  /** Why the present version gives no LFs. */
  failure?: Problem;
  /** Files that its code has read while it ran. */
  reads = new Inputs();
  /** The files that its present version has read, less those that are in doubt. */
  private sureReads = new Set<string>();
  /** The environment variables that its code has read. */
  readonly variables = new Set<string>();
  /** Whether its code has used the clock or chance. */
  varies = false;
  /** The fingerprint of the encoder that its code has used. */
  encoder?: string;
  /** The same for the image encoder. Where that is missing, its arrival makes new sources. */
  imageEncoder?: string;
  /** Whether its code has needed the encoder in vain. */
  lacksEncoder = false;
  /** The votes of the LFs that have yet to finish, by fingerprint. */
  readonly partialVotes = new Map<string, PartialVotes>();
  lfs: Lf[] = [];
  /** Whether its last version that worked may make slices. */
  hasSlices = false;
  /** Whether `lfs` are those of `program`. */
  isDefined = false;
  /** The program that `lfs` came from, and its sources. */
  private lastWorking?: { program: Program; sources: Map<string, string>; definitions: unknown; externals?: Externals };
  private problemsOf: Defined["problems"] = () => [];
  /** By fingerprint. */
  private readonly outcomes = new Map<string, Outcome>();
  /** Each LF's latest outcome by its name, which is shown as stale until there is a new one. */
  private lastOutcomes = new Map<string, Outcome>();
  /** The fingerprints whose outcomes the present version gave. The others are guesses. */
  private readonly ranInThisVersion = new Set<string>();

  constructor(
    private readonly context: Pick<RunnerContext, "root" | "onlyDefines" | "runsSlices">,
    readonly path: string,
    public installed: InstalledFiles,
  ) {}

  /** The externals are unknown until the present version has loaded. */
  get externals(): Externals | undefined {
    if (!this.isDefined || !this.lastWorking) return undefined;
    this.lastWorking.externals ??= this.lastWorking.program.externalsOf?.(
      this.lastWorking.definitions,
      this.context.onlyDefines ?? false,
    );
    return this.lastWorking.externals;
  }

  get start(): Location {
    return { file: relativePath(this.context.root, this.path), line: 1 };
  }

  needsCompiling(unsaved: ReadonlyMap<string, string>): boolean {
    if (!this.compilation || this.compilation.inputs.changed() || this.compilation.packageInputs.changed()) return true;
    const { sources, unsaved: wasUnsaved } = this.compilation;
    return [...sources].some(([file, text]) => (unsaved.has(file) ? unsaved.get(file) !== text : wasUnsaved.has(file)));
  }

  /** Says whether the compilation is of another version than the last. */
  takeCompilation(compilation: Compilation): boolean {
    const isSame = compilation.key === this.compilation?.key;
    this.compilation = compilation;
    if (isSame) return false;
    const built = compilation.build();
    [this.program, this.failure] = "payload" in built ? [built, undefined] : [undefined, built];
    this.isDefined = false;
    if (this.program) this.sideEffects = this.program.sideEffects;
    if (this.varies) this.partialVotes.clear();
    this.varies = false;
    this.ranInThisVersion.clear();
    this.sureReads.clear();
    return true;
  }

  /** Copies the present version, as if it had never run. */
  coldCopy(): LfFile {
    const { compilation, program, sideEffects } = this;
    const failure = program ? undefined : this.failure;
    return Object.assign(new LfFile(this.context, this.path, this.installed), {
      compilation,
      program,
      sideEffects,
      failure,
    });
  }

  /**
   * Takes what came of running its cold copy, but keeps the outcomes that were right. Says whether this very version
   * gave something else here, which only what an earlier version has left in the workers explains.
   */
  adopt(cold: LfFile): boolean {
    let hasDiffered = !isDeepStrictEqual(this.failure, cold.failure);
    this.reads.addAll(cold.reads);
    this.lacksEncoder ||= cold.lacksEncoder;
    [this.failure, this.varies, this.sureReads] = [cold.failure, cold.varies, cold.sureReads];
    if (!cold.lastWorking) return hasDiffered;
    hasDiffered ||= !isDeepStrictEqual(this.lastWorking?.definitions, cold.lastWorking.definitions);
    this.define(cold.lastWorking.program, cold.lastWorking.definitions, cold.lastWorking.externals);
    for (const lf of this.lfs) {
      const [guessed, outcome] = [this.outcomeOf(lf), cold.outcomeOf(lf)];
      if (!outcome || isDeepStrictEqual({ ...guessed, secondsPerRow: 0 }, { ...outcome, secondsPerRow: 0 })) continue;
      hasDiffered ||= this.ranInThisVersion.has(lf.fingerprint) && !this.varies;
      this.record(lf, outcome);
    }
    return hasDiffered;
  }

  note(influence: Influence | EncoderUse): void {
    if (influence.type === "read") {
      this.reads.add(influence.file, influence.stamp);
      if (!influence.isInDoubt) this.sureReads.add(influence.file);
    } else if (influence.type === "installed")
      for (const { file, stamp } of influence.files) this.installed.add(file, stamp);
    else if (influence.type === "variable") this.variables.add(influence.name);
    else if (influence.type === "varies") this.varies = true;
    else if (influence.ofPictures) this.imageEncoder = influence.fingerprint ?? "missing";
    else if (influence.fingerprint) this.encoder = influence.fingerprint;
    else this.lacksEncoder = true;
  }

  runnable(timeout: number): Runnable | undefined {
    const { program, path: file } = this;
    const seconds = Math.max(LEAST_LOAD_SECONDS, timeout);
    return program && { program, load: { type: "load", file, program: program.payload, seconds } };
  }

  /** Call this when something other than the file's code has changed. */
  forgetOutcomes(): void {
    this.outcomes.clear();
    this.partialVotes.clear();
    this.reads = new Inputs();
    this.sureReads.clear();
    this.lacksEncoder = false;
    if (this.program) this.failure = undefined;
    this.isDefined = false;
  }

  define(program: Program, definitions: unknown, externals: Externals | undefined): void {
    const { lfs, problems, isIncomplete, hasSlices } = program.define(definitions, this.start, this.context.runsSlices);
    this.hasSlices = hasSlices;
    if (!this.context.onlyDefines) numberRepeats(lfs);
    if (lfs.length > limits.lfs) {
      this.failure = tooManyLfs(this.start);
      return;
    }
    // An LF whose statement is half typed keeps its last figures, and its place follows its line.
    const [follow, names] = [this.follower(), new Set(lfs.map(({ name }) => name))];
    const lost = (isIncomplete ? this.lfs.filter(({ name }) => !names.has(name)) : []).flatMap((lf) => {
      const location = follow(lf.location);
      const isReplaced = lf.isAlone && lfs.some((other) => location && isSameLine(other.location, location));
      return location && !isReplaced ? { ...lf, location, isBroken: true } : [];
    });
    this.lfs = [...lfs, ...lost];
    this.problemsOf = problems;
    this.lastWorking = { program, sources: this.compilation?.sources ?? new Map(), definitions, externals };
    this.isDefined = true;

    const inUse = new Set(this.lfs.map(({ fingerprint }) => fingerprint));
    const spare = [...this.outcomes.keys()].filter((fingerprint) => !inUse.has(fingerprint));
    for (const fingerprint of spare.slice(0, -SPARE_OUTCOMES)) this.outcomes.delete(fingerprint);
    for (const fingerprint of this.partialVotes.keys())
      if (!inUse.has(fingerprint)) this.partialVotes.delete(fingerprint);
    this.lastOutcomes = new Map(
      this.lfs.flatMap(({ name, fingerprint }) => {
        const outcome = this.outcomes.get(fingerprint) ?? this.lastOutcomes.get(name);
        return outcome ? [[name, outcome]] : [];
      }),
    );
  }

  /** Gives the LFs that are to have votes. */
  running(counted: Set<Lf>): Lf[] {
    return this.failure ? [] : this.lfs.filter((lf) => counted.has(lf) && !lf.isBroken);
  }

  pending(counted: Set<Lf>): Lf[] {
    return this.running(counted).filter((lf) => !this.outcomeOf(lf));
  }

  outcomeOf({ fingerprint }: Lf): Outcome | undefined {
    return this.outcomes.get(fingerprint);
  }

  record({ name, fingerprint }: Lf, outcome: Outcome): void {
    this.outcomes.set(fingerprint, outcome);
    this.lastOutcomes.set(name, outcome);
    this.partialVotes.delete(fingerprint);
    this.ranInThisVersion.add(fingerprint);
  }

  result(counted: Set<Lf>): RunResult {
    const follow = this.follower();
    const codeAt = this.codeFinder();
    const problems = this.failure ? [this.failure] : this.problemsOf(codeAt, counted);
    const shownLfs = this.lfs.filter(
      (lf) =>
        counted.has(lf) &&
        (!lf.isBroken || this.lastOutcomes.get(lf.name)?.wasStopped === false) &&
        (this.isDefined || follow(lf.location)),
    );
    const outcomes = shownLfs.map((lf) => (this.failure || lf.isBroken ? undefined : this.outcomeOf(lf)));
    const { program, compilation, isDefined } = this;
    const likenesses = likenessesOf(outcomes, (anchor, at) =>
      isDefined && compilation
        ? program?.thresholdPlace(anchor, shownLfs[at].location, compilation.sources)
        : undefined,
    );
    const lfs = shownLfs.map(({ name, location, isAlone, isBroken, uses, listedAt, isUnused }, at): LfRun => {
      const fresh = outcomes[at];
      const placeOf = (anchor: Anchor | undefined): Location =>
        follow(this.lastWorking?.program.locate(anchor, location.line, location.cell) ?? location) ?? location;
      for (const { code, message, failure, anchor, change, quickFixes } of fresh?.findings ?? [])
        problems.push({
          ...problem(
            code,
            failure ? describeFailure(name, failure) : `${quoted(name)} ${message}`,
            placeOf(anchor),
            [name],
            change ? changeLf(codeAt(location, isAlone), change) : quickFixes,
          ),
          failure,
        });
      const shown = fresh ?? this.lastOutcomes.get(name);
      return {
        name,
        state: stateOf(fresh, shown),
        location: follow(location) ?? location,
        code: isBroken ? undefined : codeAt(location, isAlone),
        uses,
        listedAt,
        isUnused,
        column: shown?.column ?? NO_VOTES,
        errors: shown?.errors ?? 0,
        secondsPerRow: shown?.secondsPerRow,
        likenesses: likenesses[at],
      };
    });
    return { lfs: this.failure ? lfs.filter(({ state }) => state === "stale") : lfs, problems };
  }

  /** Gives the LFs of an on-demand file, with no votes but with their bases. `digests` are those of packages, by entry. */
  definitions(counted: Set<Lf>, digests: ReadonlyMap<string, string>): RunResult {
    const {
      setup = "",
      formerSetup,
      words = [],
      columns,
      memos,
      packages: entries = {},
      portableFingerprints,
      formerFingerprints,
    } = this.lastWorking?.externals ?? {};
    const packages = Object.fromEntries(
      Object.entries(entries).map(([name, entry]) => [name, digests.get(entry) ?? ""]),
    );
    const reads = [...this.sureReads].sort();
    const [follow, codeAt] = [this.follower(), this.codeFinder()];
    const lfs = this.lfs
      .filter((lf) => counted.has(lf) && !lf.isBroken && (this.isDefined || follow(lf.location)))
      .map(
        ({ name, location, fingerprint, definition, uses, listedAt, isUnused, mayUseMeaning }): LfRun => ({
          ...{ name, uses, listedAt, isUnused },
          basis: {
            ...{ setup, formerSetup, reads },
            packages: mayUseMeaning && this.encoder ? { ...packages, "sentence encoder": this.encoder } : packages,
            fingerprint: portableFingerprints?.[definition] ?? fingerprint,
            formerFingerprints: formerFingerprints?.[definition] ?? [fingerprint],
            words: words[definition] ?? [],
            columns: columns?.[definition] ?? undefined,
            memos: memos?.[definition],
          },
          location: follow(location) ?? location,
          column: NO_VOTES,
          errors: 0,
          state: this.isDefined ? "fresh" : "stale",
        }),
      );
    return { lfs, problems: this.failure ? [this.failure] : this.problemsOf(codeAt, counted) };
  }

  /** The finder gives nothing while the LFs' locations are those of an older version. */
  private codeFinder(): (location: Location, isAlone: boolean) => LfCode | undefined {
    if (!this.isDefined || !this.compilation) return () => undefined;
    const sources = new Map(
      [...this.compilation.sources].map(([file, text]) => [relativePath(this.context.root, file), text]),
    );
    return (location, isAlone) => ({ location, sources, isAlone });
  }

  /** Moves a place in the last working version to where its line is now. It gives nothing for a deleted line. */
  private follower(): (location: Location) => Location | undefined {
    const followers = new Map<string, ReturnType<typeof lineFollower>>();
    return (location) => {
      const file = path.resolve(this.context.root, location.file);
      const [before, now] = [this.lastWorking?.sources.get(file), this.compilation?.sources.get(file)];
      if (before === undefined || now === undefined || before === now) return location;
      const { cell } = location;
      const part = (text: string): string => (cell === undefined ? text : (readCells(text)?.[cell - 1]?.text ?? ""));
      const follow = followers.get(`${cell}:${file}`) ?? lineFollower(part(before), part(now));
      followers.set(`${cell}:${file}`, follow);
      const line = follow(location.line ?? 1);
      return line === undefined ? undefined : { ...location, line };
    };
  }
}

function isSameLine(a: Location, b: Location): boolean {
  return a.file === b.file && a.cell === b.cell && a.line === b.line;
}

function stateOf(fresh: Outcome | undefined, shown: Outcome | undefined): LfState {
  if (fresh) return fresh.wasStopped ? "stopped" : "fresh";
  return shown && !shown.wasStopped ? "stale" : "running";
}

/** LFs with the same fingerprint may still vote differently, so each gets a fingerprint of its own. */
function numberRepeats(lfs: Lf[]): void {
  const counts = new Map<string, number>();
  for (const lf of lfs) {
    const earlier = increment(counts, lf.fingerprint) - 1;
    if (earlier > 0) lf.fingerprint += `#${earlier}`;
  }
}
