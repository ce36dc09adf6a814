import fs from "node:fs";
import { hashOf } from "../../core/hash.ts";
import type { Job } from "../../core/job.ts";
import { digestOfFile, digestOfVariable, realPathOf, stampOf, tryOnDisk } from "../../storage/files.ts";
import type { VoteCache, VoteEntry } from "../../storage/vote-cache.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import type { InstalledFiles } from "./installed.ts";
import type { GuestLanguage, Lf } from "./language.ts";
import type { LfFile } from "./lf-file.ts";
import { fingerprintOfEncoder } from "./meaning/comparer.ts";
import type { Outcome } from "./outcome.ts";

/** A larger file, such as a model, is known by its stamp and not by its content. */
const MOST_HASHED_BYTES = 32 * 2 ** 20;
/** These environment variables change what code does without it reading them. */
const AMBIENT_VARIABLES = ["TZ", "LANG", "LC_ALL", "PYTHONPATH", "NODE_PATH"];

/** What a file's code reads is known only once it has run, so that is stored beside its votes, and checked. */
interface Manifest {
  /** The digests of files by path, and of environment variables by name. */
  files: Map<string, string>;
  variables: Map<string, string>;
  /** The key of the entry with the stamps of installed packages, which all LF files share. */
  installed: string;
  /** The encoder's fingerprint, if the code has compared by meaning. */
  encoder?: string;
  /** The same, if it has compared pictures. */
  imageEncoder?: string;
}

interface Entry {
  key: string;
  manifest: Manifest;
  /** In the order of the file's LFs. */
  outcomes: Outcome[];
  varies: boolean;
}

/**
 * Remembers the outcomes of cold runs, in memory and in the vote cache. The key is a whole file with all that can affect
 * it, and never a fingerprint. A file's LFs are found together or not at all, since one may change what another reads.
 */
export class ColdOutcomes {
  /** The latest entry of each file, by path. */
  private readonly inMemory = new Map<string, Entry>();
  private readonly contents = new Map<string, { stamp: string; digest: string }>();

  constructor(
    private readonly context: RunnerContext,
    private readonly language: GuestLanguage,
    private readonly cache: VoteCache,
  ) {}

  /** Gives loaded files the outcomes that are known, and has them watch what their code had read back then. */
  async restore(files: LfFile[], counted: Set<Lf>, installed: InstalledFiles, job: Job): Promise<void> {
    const checked = new Map<string, boolean>();
    const fromDisk = (key: string, lfs: Lf[]): Entry | undefined => {
      const manifest = this.cache.get<Manifest>(["manifest", key]);
      if (!manifest) return undefined;
      if (!checked.has(manifest.installed)) checked.set(manifest.installed, this.takeInstalled(manifest, installed));
      if (!checked.get(manifest.installed) || !this.isUnchanged(manifest)) return undefined;
      const outcomes = lfs.flatMap((_, at) => this.cache.get<Outcome>(outcomeKey(key, manifest, at)) ?? []);
      return outcomes.length === lfs.length ? { key, manifest, outcomes, varies: false } : undefined;
    };
    for (const file of files.filter((each) => each.pending(counted).length > 0)) {
      const [key, lfs, last] = [this.keyOf(file, files, counted), file.running(counted), this.inMemory.get(file.path)];
      const entry = last?.key === key && this.isUnchanged(last.manifest) ? last : fromDisk(key, lfs);
      if (!entry) continue;
      const { encoder, imageEncoder } = entry.manifest;
      if (encoder && encoder !== (await fingerprintOfEncoder(this.context, job))) continue;
      if (imageEncoder && imageEncoder !== (await fingerprintOfEncoder({ embeddings: this.context.pictures }, job)))
        continue;
      file.encoder ??= encoder;
      file.imageEncoder ??= imageEncoder;
      this.inMemory.set(file.path, entry);
      for (const read of entry.manifest.files.keys()) file.reads.add(read, this.contentOf(read).stamp);
      for (const name of entry.manifest.variables.keys()) file.variables.add(name);
      file.varies ||= entry.varies;
      for (const [at, lf] of lfs.entries()) file.record(lf, entry.outcomes[at]);
    }
  }

  /** Takes the outcomes of a cold run that has ended. */
  keep(files: LfFile[], counted: Set<Lf>, installed: InstalledFiles): void {
    const stamps = new Map(this.cache.disk ? installed.stamps : []);
    const digestOfStamps = hashOf([...stamps]);
    const shared: VoteEntry = [["installed", digestOfStamps], stamps];
    for (const file of files) {
      const outcomes = file.running(counted).map((lf) => file.outcomeOf(lf) as Outcome);
      if (outcomes.length === 0) continue;
      const [key, last] = [this.keyOf(file, files, counted), this.inMemory.get(file.path)];
      if (last?.key === key && last.outcomes[0] === outcomes[0]) continue;
      const influencers = influencersOf(file, files);
      const manifest = this.manifestOf(influencers, digestOfStamps);
      if (!manifest) continue;
      const varies = influencers.some((each) => each.varies);
      this.inMemory.set(file.path, { key, manifest, outcomes, varies });
      // An LF that failed or was unstable may do otherwise next time.
      if (varies || outcomes.some(({ findings }) => findings.length > 0) || this.listsCache(manifest)) continue;
      const votes = outcomes.map((outcome, at): VoteEntry => [outcomeKey(key, manifest, at), outcome]);
      this.cache.queue(file.path, [shared, ...votes, [["manifest", key], manifest]]);
    }
  }

  /** Forgets the outcomes of code that uses the clock or chance. Those are never on disk. */
  forgetVarying(): void {
    for (const [file, { varies }] of this.inMemory) if (varies) this.inMemory.delete(file);
  }

  /** Call this when a package has changed. Entries on disk check the packages themselves. */
  forgetAll(): void {
    this.inMemory.clear();
  }

  private keyOf(file: LfFile, files: LfFile[], counted: Set<Lf>): string {
    const { root, answers, aliases, notations, hasPairs, runsSlices } = this.context;
    const influencers = influencersOf(file, files);
    const mayKnowDate =
      this.language.hidesClockOfPackages && influencers.some(({ externals }) => externals?.usesPackages);
    return hashOf([
      ...[realPathOf(root), file.path, runsSlices, file.running(counted).map(({ definition }) => definition)],
      influencers.map(({ path, compilation }) => [path, compilation?.digest, compilation?.packageInputs.files.sort()]),
      ...[answers, aliases, notations, hasPairs, mayKnowDate && new Date().toDateString()],
      ...[AMBIENT_VARIABLES.map(digestOfVariable), new Date(0).getTimezoneOffset()],
    ]);
  }

  /** Gives nothing if a file has changed since the code read it. */
  private manifestOf(influencers: LfFile[], installed: string): Manifest | undefined {
    const read = influencers.flatMap(({ reads }) => reads.files);
    const files = new Map(read.map((file) => [file, this.contentOf(file).digest]));
    if (influencers.some(({ reads }) => reads.changed())) return undefined;
    const names = influencers.flatMap(({ variables }) => [...variables]);
    const encoder = influencers.find((each) => each.encoder)?.encoder;
    const imageEncoder = influencers.find((each) => each.imageEncoder)?.imageEncoder;
    return {
      files,
      installed,
      encoder,
      imageEncoder,
      variables: new Map(names.map((name) => [name, digestOfVariable(name)])),
    };
  }

  private isUnchanged({ files, variables }: Manifest): boolean {
    return (
      [...variables].every(([name, digest]) => digestOfVariable(name) === digest) &&
      [...files].every(([file, digest]) => this.contentOf(file).digest === digest)
    );
  }

  /** Says whether the packages are as they were. If so, their files are watched from now on. */
  private takeInstalled(manifest: Manifest, installed: InstalledFiles): boolean {
    const stamps = this.cache.get<Map<string, string>>(["installed", manifest.installed]);
    if (!stamps || ![...stamps].every(([file, stamp]) => installed.has(file, stamp))) return false;
    for (const [file, stamp] of stamps) installed.add(file, stamp);
    return true;
  }

  /** The votes of code that lists the cache's folder are not written, since that would outdate them again and again. */
  private listsCache({ files }: Manifest): boolean {
    const { disk } = this.cache;
    return disk !== undefined && (files.has(disk.folder) || files.has(realPathOf(disk.folder)));
  }

  private contentOf(file: string): { stamp: string; digest: string } {
    const [stamp, known] = [stampOf(file), this.contents.get(file)];
    const content = known?.stamp === stamp ? known : { stamp, digest: digestOfContent(file) ?? stamp };
    this.contents.set(file, content);
    return content;
  }
}

/** Files share a process, so one reaches another's LFs through globals, and through packages, which keep what they read. */
function influencersOf(file: LfFile, files: LfFile[]): LfFile[] {
  const reaches = ({ program, sideEffects, externals }: LfFile): boolean =>
    program !== undefined &&
    // A file that failed to load has no externals, and may have done anything until then.
    (!externals ||
      sideEffects !== undefined ||
      externals.changesShared ||
      (externals.usesPackages && file.externals?.usesPackages === true));
  return files.filter((other) => other === file || reaches(other));
}

/** The manifest is part of the key, so that outcomes from before and after a change to a file are never mixed. */
function outcomeKey(
  key: string,
  { files, variables, installed, encoder, imageEncoder }: Manifest,
  at: number,
): unknown[] {
  return ["outcome", key, [...files], [...variables], installed, encoder, imageEncoder, at];
}

function digestOfContent(file: string): string | undefined {
  return tryOnDisk(() => {
    const stats = fs.statSync(file);
    if (!stats.isDirectory()) return stats.size <= MOST_HASHED_BYTES ? digestOfFile(file) : undefined;
    return hashOf(fs.readdirSync(file, { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory()]));
  });
}
