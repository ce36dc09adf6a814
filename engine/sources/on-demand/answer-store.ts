// The answers of LFs that run on demand. Files are only ever added, so nothing that was paid for is lost.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { describeFileError, Inputs, realPathOf, stampOf, tryOnDisk } from "../../storage/files.ts";
import { ANSWERS, ensureAnswersFolder, SHARED_ANSWERS } from "../../storage/state-folder.ts";
import type { FileRead, RunnerContext } from "../lf-files/runner.ts";
import type { Conditions } from "./conditions.ts";
import { GitView } from "./git-view.ts";
import { isAlias, ReadFiles, UNKNOWN } from "./read-files.ts";
import {
  type Answer,
  appendToRound,
  type Entries,
  type Head,
  newRoundName,
  ROUND_VERSION,
  type Round,
  readRound,
  writeRound,
} from "./rounds.ts";

export interface Answers {
  /** The answers that count for the present code and files, by their rows' keys. */
  current: Map<string, Answer>;
  /** The answers of other versions of this LF, and of this code under another name. */
  earlier: Map<string, Answer>;
  /** The names of the files that the LF read for any of these answers. */
  reads: string[];
  /** What has changed since the latest earlier answers, in words. It is empty if those were only set aside. */
  changes: string[];
}

interface RoundWriter {
  /** `reads` are the files that have been read since the last answer. */
  add(row: string, answer: Answer, reads: FileRead[]): void;
}

export class AnswerStore {
  private readonly folder: string;
  private readonly files: ReadFiles;
  /** Every file of the folder by its name, so that `refresh` reads only those that have changed. */
  private known = new Map<string, { stamp: string; round?: Round }>();
  /** Each round with its file's name, oldest first. */
  private rounds: [string, Round][] = [];
  private inputs = new Inputs();
  private isReadOnly = false;

  constructor(private readonly context: Pick<RunnerContext, "root" | "corpus">) {
    this.folder = path.join(context.root, ANSWERS);
    this.files = new ReadFiles(context.root);
  }

  /** Reads what has changed on disk. */
  refresh(): void {
    [this.inputs, this.files.inputs] = [new Inputs(), new Inputs()];
    this.inputs.add(this.folder);
    const names = globSync("*.jsonl", { cwd: this.folder }).sort();
    this.known = new Map(
      names.map((name) => {
        const file = path.join(this.folder, name);
        const [stamp, known] = [stampOf(file), this.known.get(name)];
        this.inputs.add(file, stamp);
        return [name, known?.stamp === stamp ? known : { stamp, round: readRound(file) }];
      }),
    );
    const copied = new Set(Array.from(this.known.values(), ({ round }) => round?.copyOf));
    this.rounds = [...this.known].flatMap(([name, { round }]) => (round && !copied.has(name) ? [[name, round]] : []));
  }

  changedOnDisk(): boolean {
    return this.inputs.changed() || this.files.inputs.changed();
  }

  /** Where several rounds have an answer for a row, the latest wins. */
  answersOf(conditions: Conditions): Answers {
    const found: Answers = { current: new Map(), earlier: new Map(), reads: [], changes: [] };
    const current = new Set(this.currentRounds(conditions).map(([, round]) => round));
    const codes = [conditions.code, ...conditions.codesOfVersion1];
    const related = this.rounds.filter(([, { code, lf }]) => codes.includes(code) || lf === conditions.lf);
    for (const [, round] of related) {
      found.reads.push(...round.reads.keys());
      for (const [row, answer] of round.answers) found[current.has(round) ? "current" : "earlier"].set(row, answer);
    }
    const latest = related.findLast(([, round]) => round.answers.size > 0 && !round.kept && !current.has(round));
    return latest ? { ...found, changes: this.changesSince(latest, conditions) } : found;
  }

  needsMigrating(conditions: Conditions): boolean {
    return !this.isReadOnly && this.unmigrated(conditions).length + this.uncopied(conditions).length > 0;
  }

  /**
   * Copies the current answers of earlier formats into the present one, with what `complete` adds. Answers of
   * version 1 record only their LF's fingerprint, so this first ties them to its other conditions as they are now.
   */
  migrate(conditions: Conditions, complete: (answers: Map<string, Answer>) => Map<string, Answer>): void {
    const write = (head: Partial<Head>, rounds: Round[], answers?: Entries["answers"]): void => {
      const names = rounds.flatMap((round) => [...round.reads.keys()]);
      const reads = this.readsNow(conditions, names);
      const file = this.newFile(this.mayShare(reads.keys()), head.copyOf);
      writeRound(file, { head: headOf(conditions, head), reads: this.entriesOf(reads), answers });
    };
    const isDone = tryOnDisk(() => {
      ensureAnswersFolder(this.context.root);
      const old = new Map(this.unmigrated(conditions));
      if (old.size > 0) write({ migrates: [...old.keys()] }, [...old.values()]);
      this.refresh();
      for (const [name, round] of this.uncopied(conditions))
        write({ copyOf: name, kept: round.kept }, [round], complete(round.answers));
      return true;
    });
    // A read-only project still has its answers.
    this.isReadOnly = !isDone;
    this.refresh();
  }

  /** Call this before asking, so that no answer is paid for that can't be saved. */
  requireWritable(): void {
    try {
      ensureAnswersFolder(this.context.root);
      fs.accessSync(this.folder, fs.constants.W_OK);
    } catch (error) {
      throw unsaved(error);
    }
  }

  /** Makes earlier answers count for the present version, for as long as the files that they read stay as they are now. */
  keep(conditions: Conditions, answers: [row: string, answer: Answer][]): void {
    if (answers.length === 0) return;
    const reads = this.readsNow(conditions, this.answersOf(conditions).reads);
    const file = this.newFile(this.mayShare(reads.keys()));
    this.append(file, { head: headOf(conditions, { kept: true }), reads: this.entriesOf(reads), answers });
  }

  /** Turns current answers into earlier ones, so that their rows are asked about again. */
  setAside(conditions: Conditions, which: "kept" | "all"): void {
    const rounds = this.currentRounds(conditions).filter(([, { kept }]) => kept || which === "all");
    const isShared = rounds.some(([name]) => name.endsWith(SHARED_ANSWERS));
    if (rounds.length > 0)
      this.append(this.newFile(isShared), { head: headOf(conditions, { setsAside: rounds.map(originOf) }) });
  }

  /** The round's file is made with its first answer. A new round begins when a file that the LF reads changes, or is one that git ignores. */
  newRound(conditions: Conditions): RoundWriter {
    const reads = this.readsNow(conditions, []);
    let written = new Map<string, string>();
    let file: string | undefined;
    return {
      add: (row, answer, newReads) => {
        const sinceLastAnswer = new Set<string>();
        for (const read of newReads) {
          const name = this.files.nameOf(read.file);
          if (name === undefined) continue;
          const digest = this.files.digestOfRead(name, read);
          // If the file has changed during one call, nobody can tell which version the answer is for.
          reads.set(name, sinceLastAnswer.has(name) && reads.get(name) !== digest ? UNKNOWN : digest);
          sinceLastAnswer.add(name);
        }
        const hasChanged = [...written].some(([name, digest]) => reads.get(name) !== digest);
        const firstRead = [...sinceLastAnswer].filter((name) => !written.has(name));
        const mustHide = file?.endsWith(SHARED_ANSWERS) && this.files.isAnyIgnored(firstRead);
        // A checkout of another branch may have taken the round's file away.
        if (hasChanged || mustHide || (file && !fs.existsSync(file))) [file, written] = [undefined, new Map()];
        const head = file ? undefined : headOf(conditions);
        if (head) this.requireWritable();
        file ??= this.newFile(this.mayShare(reads.keys()));
        const unwritten = this.entriesOf([...reads].filter(([name]) => !written.has(name)));
        this.append(file, { head, reads: unwritten, answers: [[row, answer]] });
        written = new Map(reads);
      },
    };
  }

  private uncopied(conditions: Conditions): [string, Round][] {
    return this.currentRounds(conditions).filter(([, { version }]) => version < ROUND_VERSION);
  }

  private unmigrated({ lf, codesOfVersion1 }: Conditions): [string, Round][] {
    const done = new Set(this.rounds.flatMap(([, { migrates = [] }]) => migrates));
    return this.rounds.filter(
      ([name, round]) =>
        round.version === 1 && round.lf === lf && codesOfVersion1.includes(round.code) && !done.has(name),
    );
  }

  private currentRounds(conditions: Conditions): [string, Round][] {
    // One factory can give LFs the same code, so the name must match too.
    const own = this.rounds.filter(([, { lf }]) => lf === conditions.lf);
    const setAside = new Set(own.flatMap(([, { setsAside = [] }]) => setsAside));
    return own.filter(
      ([name, round]) =>
        !setAside.has(originOf([name, round])) &&
        round.answers.size > 0 &&
        this.changesSince([name, round], conditions).length === 0,
    );
  }

  private changesSince([name, round]: [string, Round], now: Conditions): string[] {
    if (round.version > 1) return this.differences(round, now);
    // Version 1 took every folder for the same.
    const reads = [...round.reads].filter(([read, digest]) => digest !== "" || !this.files.isFolder(read));
    const migrations = this.rounds.flatMap(([, each]) => (each.migrates?.includes(name) ? each : []));
    const code = now.codesOfVersion1.includes(round.code) ? now.code : round.code;
    const bases = migrations.length > 0 ? migrations : [{ ...now, lf: round.lf, code, reads: [] }];
    const found = bases.map((basis) => this.differences({ ...basis, reads: new Map([...basis.reads, ...reads]) }, now));
    return found.find(({ length }) => length === 0) ?? found[0];
  }

  /** Says in words how a round's conditions differ from the present ones. A package that is no longer imported is ignored. */
  private differences(
    { lf, code, setup, packages = {}, reads }: Omit<Round, "version" | "answers">,
    now: Conditions,
  ): string[] {
    const otherPackages = Object.keys(packages).filter(
      (name) => (now.packages[name] ?? packages[name]) !== packages[name],
    );
    return [
      lf !== now.lf && "its name",
      ...[...reads].map(
        ([name, digest]) =>
          !this.files.has(name, digest, now.files) && (isAlias(name) ? "a file outside the project" : quoted(name)),
      ),
      ...otherPackages.map((name) => `the package ${quoted(name)}`),
      code !== now.code
        ? now.codeInWords
        : ![now.setup, ...(now.formerSetups ?? [])].some((each) => each === setup) &&
          'other code that its file runs, an environment variable or "notation"',
    ].filter((each) => each !== false);
  }

  private readsNow({ files }: Conditions, names: string[]): Map<string, string> {
    const all = [...names.filter((name) => !isAlias(name)), ...files.flatMap((file) => this.files.nameOf(file) ?? [])];
    return new Map(all.map((name) => [name, this.files.digestOf(name)]));
  }

  private entriesOf(reads: Iterable<[string, string]>): Entries["reads"] {
    return Array.from(reads, ([name, digest]) => ({ name, digest, alias: this.files.aliasOf(name) }));
  }

  /**
   * A short cell can be guessed from its hash, and a file's name may be a row's id. So git is shown answers only if it
   * gets the rows too, and ignores none of the files that were `read`. Nobody can tell where a script's rows come from.
   */
  private mayShare(read: Iterable<string>): boolean {
    const { root, corpus } = this.context;
    const paths = [...corpus.paths.corpus, ...corpus.paths.dev];
    const data = paths.map(({ file }) => realPathOf(path.resolve(root, file)));
    const git = new GitView(root);
    if (paths.some(({ variable }) => variable) || !data.every((file) => git.contains(file))) return false;
    return !git.mayIgnore(data) && !this.files.isAnyIgnored(read);
  }

  private newFile(isShared: boolean, original?: string): string {
    return path.join(this.folder, newRoundName(isShared, original));
  }

  private append(file: string, entries: Entries): void {
    try {
      appendToRound(file, entries);
    } catch (error) {
      throw unsaved(error);
    }
  }
}

function headOf({ lf, code, setup, packages }: Conditions, more: Partial<Head> = {}): Head {
  return { version: ROUND_VERSION, lf, code, setup, packages, ...more };
}

/** Two branches may each have copied a round, and setting one copy aside must reach both. */
function originOf([name, { copyOf }]: [string, Round]): string {
  return copyOf ?? name;
}

function unsaved(error: unknown): InputError {
  return new InputError(`Answers can't be saved: ${describeFileError(error)}.`, { file: ANSWERS });
}
