import path from "node:path";
import type { ThresholdPlace } from "../../analysis/meaning/likeness.ts";
import { increment } from "../../core/grouping.ts";
import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { quotedList } from "../../core/wording.ts";
import { relativePath } from "../../storage/files.ts";
import type { Anchor, Defined, Lf, Program } from "../guest/language.ts";
import { readCells } from "../lf-files/notebook.ts";
import { fileResource, listResource, patternResource, type Resource } from "../lf-files/resource.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import { contradiction } from "./class-constants.ts";
import { Source } from "./editing/source.ts";
import { thresholdPlaceOf } from "./editing/threshold.ts";
import type { Analysed, Failure, RawResource, Report } from "./protocol.ts";
import { findGoldReaders, findMismatches, type Mismatch } from "./row-changes.ts";

/** From the least severe to the most. */
const EFFECTS: Failure["effect"][] = ["none", "unknown", "unused", "list", "votes", "lfs"];

/** The statements of a Python file that its LFs depend on. */
export class PythonProgram implements Program {
  readonly payload: { plan: string; isPortable: boolean; isSeries: boolean; stores: string[] };
  readonly sideEffects: string | undefined;
  /** The worker keeps tables, models and preprocessed rows, whichever file they were made for. */
  readonly importsPackages = true;
  /** The files and cells in which thresholds have been looked for. */
  private readonly parsed = new Map<string, Source>();

  constructor(
    private readonly context: RunnerContext,
    private readonly analysis: Analysed,
  ) {
    const { corpus, onlyDefines = false } = context;
    const { plan, survey, lastingDigest } = analysis;
    this.payload = { plan, isPortable: onlyDefines, isSeries: survey.isSeries, stores: corpus.stores };
    this.sideEffects = lastingDigest ?? undefined;
  }

  define(found: Report, start: Location): Defined {
    const report = withOneFailurePerPackage(found);
    const resources = report.resources.map((each) => this.resourceOf(each));
    const mismatches = this.mismatchesOf(report, start);
    const mismatched = new Set(mismatches.flatMap(({ lfs }) => lfs));
    const seen = new Map<string, number>();
    const lfs = report.lfs.map(({ source, uses, listedAt, failure, columnUse, ...lf }, definition): Lf => {
      const origin = JSON.stringify([source, lf.name]);
      return {
        ...lf,
        definition,
        location: this.inProject(lf.location),
        origin: `${origin}:${increment(seen, origin)}`,
        uses: uses.map((index) => resources[index]),
        listedAt: listedAt === null ? undefined : { file: start.file, index: listedAt },
        isUnused: (report.hasList && listedAt === null) || undefined,
        isBroken: failure !== null || mismatched.has(definition),
      };
    });
    const caveats = report.caveats.map(({ message, location }) =>
      problem("not-separable", message, this.inProject(location)),
    );
    return {
      lfs,
      hasSlices: this.analysis.hasSlices,
      isIncomplete: report.failures.some(({ effect }) => effect === "lfs"),
      problems: (_, counted) => [
        ...report.failures.flatMap((failure, index) => {
          const broken = lfs.filter((lf) => counted.has(lf) && report.lfs[lf.definition].failure === index);
          const location = failure.location ? this.inProject(failure.location) : (broken[0]?.location ?? start);
          const names = broken.map(({ name }) => name);
          return problemOf(failure, location, names, this.context.runsSlices) ?? [];
        }),
        ...caveats,
        ...mismatches.flatMap(({ lfs: affected, location, toProblem }) => {
          const names = affected.flatMap((at) => (counted.has(lfs[at]) ? lfs[at].name : []));
          return names.length > 0 ? toProblem(names, this.inProject(location)) : [];
        }),
      ],
    };
  }

  /** Finds where the script's classes or rows are not the project's. */
  private mismatchesOf({ lfs }: Report, start: Location): Mismatch[] {
    const { corpus, answers, runsSlices } = this.context;
    const { survey } = this.analysis;
    const constant = !runsSlices && contradiction(survey.constants, answers.classes);
    if (!constant) return [...findMismatches(survey, lfs, corpus, start.file), ...findGoldReaders(lfs, corpus)];
    const toProblem: Mismatch["toProblem"] = (names, location) =>
      problem("lf-error", constant.message, location, names);
    return [{ lfs: [...lfs.keys()], location: constant.location, toProblem }];
  }

  anchor(frames: Anchor[]): Anchor | undefined {
    return frames[0];
  }

  locate(anchor: Anchor | undefined, line = 1, cell = 0): Location | undefined {
    const distance = (place: Location): number =>
      1e6 * Math.abs((place.cell ?? 0) - cell) + Math.abs((place.line ?? 1) - line);
    return this.analysis.fragments
      .filter(({ digest }) => digest === anchor?.digest)
      .map(({ file, cell, positions }) => {
        const [line, column] = positions[anchor?.offset ?? 0] ?? positions[0];
        return this.inProject({ file, line, column, ...(cell !== null && { cell }) });
      })
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  locateStatement(statement: number): Location | undefined {
    const location = this.analysis.steps[statement];
    return location && this.inProject(location);
  }

  thresholdPlace(anchor: Anchor, near: Location, sources: ReadonlyMap<string, string>): ThresholdPlace | undefined {
    const start = this.locate(anchor, near.line, near.cell);
    if (!start) return undefined;
    const { file, cell } = start;
    const whole = sources.get(path.resolve(this.context.root, file)) ?? "";
    const source =
      this.parsed.get(`${cell}:${file}`) ??
      new Source(cell === undefined ? whole : (readCells(whole)?.[cell - 1]?.text ?? ""));
    this.parsed.set(`${cell}:${file}`, source);
    return thresholdPlaceOf(source, start);
  }

  private inProject(location: Location): Location {
    return { ...location, file: relativePath(this.context.root, location.file) };
  }

  private resourceOf(raw: RawResource): Resource {
    if (raw.kind === "list") return listResource(raw.items, raw.name);
    if (raw.kind === "pattern") return patternResource(raw.source, raw.name);
    return raw.kind === "file" ? fileResource(relativePath(this.context.root, raw.file)) : raw;
  }
}

/** Where installing one package would mend several failures, only the most severe of them is reported. */
function withOneFailurePerPackage(report: Report): Report {
  const { failures } = report;
  const severity = (index: number): number => EFFECTS.indexOf(failures[index].effect);
  const worst = new Map<string, number>();
  for (const [index, { message, needsInstall }] of failures.entries())
    if (needsInstall && (!worst.has(message) || severity(index) > severity(worst.get(message) as number)))
      worst.set(message, index);
  const reportedFor = (index: number): number => worst.get(failures[index].message) ?? index;
  return {
    ...report,
    lfs: report.lfs.map((lf) => (lf.failure === null ? lf : { ...lf, failure: reportedFor(lf.failure) })),
    failures: failures.map((each, index) => (reportedFor(index) === index ? each : { ...each, effect: "none" })),
  };
}

function problemOf(
  { message, effect, isObstacle, lacksArgument, needsInstall }: Failure,
  location: Location,
  broken: string[],
  areSlices = false,
): Problem | undefined {
  const [lfs, subject, vote] = areSlices ? ["slices", "Slices", "choose rows"] : ["LFs", "LFs", "vote"];
  const advice = `Move what the ${lfs} need to statements of its own, or save it in a file and read that.`;
  const sentence = /[.?!]$/.test(message) || needsInstall ? message : `${message}.`;
  const cause = isObstacle ? `can't be run apart from its script: ${sentence} ${advice}` : `failed: ${sentence}`;
  if (effect === "lfs" && !lacksArgument)
    return problem("lf-error", `Some ${lfs} can't be made, because this statement ${cause}`, location);
  if (broken.length > 0)
    return problem("lf-error", `${quotedList(broken)} can't run, because this statement ${cause}`, location, broken);
  if (effect === "votes")
    return problem(
      "lf-error",
      `${subject} would ${vote} otherwise than in the script, because this statement ${cause}`,
      location,
    );
  // An applier's list doesn't decide which slices count.
  if (effect === "none" || (areSlices && effect === "list")) return undefined;
  const consequence = {
    // Another file may call the function that makes them.
    lfs: `Some ${lfs} aren't made here`,
    unused: areSlices ? "Some slices can't be made" : "Some LFs that aren't in use can't be made",
    list: "The applier's list isn't known, so all of this file's LFs vote",
    unknown: `${subject} may ${vote} otherwise than in the script`,
  }[effect];
  return problem("not-separable", `${consequence}, because this statement ${cause}`, location);
}
