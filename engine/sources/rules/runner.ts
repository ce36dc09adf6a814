import { setImmediate } from "node:timers/promises";
import type { Job } from "../../core/job.ts";
import type { Pair } from "../../core/pairs/pair.ts";
import { VoteCache, type VoteEntry } from "../../storage/vote-cache.ts";
import type { LfAnswer } from "../lf-files/answer-column.ts";
import type { Runner, RunnerContext, RunRequest, TextRange } from "../lf-files/runner.ts";
import type { AskingRule, Questions } from "../llm/questions.ts";
import type { RunResult } from "../result.ts";
import type { Scan } from "./checks/checked.ts";
import type { Scope } from "./checks/checker.ts";
import { leavesOf } from "./checks/leaves.ts";
import { ListStore } from "./checks/library.ts";
import { columnNames } from "./checks/names.ts";
import { samplePairs } from "./checks/pair-samples.ts";
import { VoteChecker } from "./checks/vote-checks.ts";
import { Inspector } from "./evaluation/inspector.ts";
import { type LikeMarks, LikeTests } from "./meaning/like-tests.ts";
import { type Rule, RuleFile, scansIn } from "./rule-file.ts";
import { type Outcome, Pass } from "./scanning/pass.ts";
import { type Resources, Scheduler } from "./scanning/scheduler.ts";

export const RULE_FILE = /\.lfr$/i;

/** This much is kept beyond the passes in use, so that undo costs nothing. */
const SPARE = { passes: 20, votes: 10_000_000 };

/** Runs rules in this process and its threads, since they are data. After an edit it reruns only those whose meaning has changed. */
export class RuleRunner implements Runner {
  private files = new Map<string, RuleFile>();
  private library?: ListStore;
  /** The passes by their fingerprints, oldest first. */
  private readonly passes = new Map<string, Pass>();
  private readonly scheduler: Scheduler;
  private readonly cache: VoteCache;
  private readonly likeTests: LikeTests;
  /** The scheduler has an inspector of its own, so that a highlight doesn't wait for a runaway rule. */
  private readonly highlighter = new Inspector();
  private names?: Pick<Scope, "votes" | "columns">;
  /** A pair for each two types of entity. They are found only once a rule needs them. */
  private samples: Pair[] = [];

  constructor(
    private readonly context: RunnerContext,
    resources?: Resources,
    private readonly questions?: Questions,
  ) {
    this.scheduler = new Scheduler(context, resources);
    this.cache = new VoteCache(context);
    this.likeTests = new LikeTests(context);
  }

  async run({ files, unsaved }: RunRequest, job: Job): Promise<void> {
    this.cache.postpone();
    for (const file of this.files.values()) file.remember(this.passOf);
    const library = new ListStore(this.context.root, unsaved, this.library);
    this.library = library;
    this.files = new Map(files.map((path) => [path, this.files.get(path) ?? new RuleFile(this.context, path)]));
    this.check(unsaved, library);
    // Finding the samples takes every row, and only files of known pairs need them.
    if (library.hasPairs && this.samples.length === 0) {
      this.samples = await samplePairs(this.context, job);
      this.check(unsaved, library);
    }

    const inUse = new Map<Pass, string>();
    for (const { name, checked } of this.rules)
      for (const scan of checked ? scansIn(checked) : []) inUse.set(this.passOf(scan), name);
    this.dropSpare(inUse);
    // Encoding the rows may take minutes, so the other rules get their votes first.
    const byMeaning = [...inUse.keys()].filter(({ likes }) => likes.length > 0);
    await this.restore(
      [...inUse.keys()].filter(({ likes }) => likes.length === 0),
      job,
    );
    await this.scheduler.finish(inUse, job);
    if (byMeaning.some(({ hasEnded }) => !hasEnded)) {
      const unfinished = (): LikeMarks[] => byMeaning.flatMap(({ hasEnded, likes }) => (hasEnded ? [] : likes));
      await this.likeTests.open(unfinished(), job);
      await this.restore(
        byMeaning.filter(({ likes }) => likes.every(({ failure }) => !failure)),
        job,
      );
      await this.likeTests.fill(unfinished(), job);
      await this.scheduler.finish(inUse, job);
    }
    const entries = [...inUse.keys()].flatMap((pass): VoteEntry[] =>
      pass.outcome ? [[this.keyOf(pass), pass.outcome]] : [],
    );
    this.cache.queue("rules", entries);
    this.cache.writeSoon(!this.inputFiles().some((file) => unsaved.has(file)));
  }

  result(): RunResult {
    const results = this.results();
    const asking = results.flatMap((result) => result.asking);
    return {
      lfs: results.flatMap(({ lfs }) => lfs),
      problems: [
        ...results.flatMap(({ problems }) => problems),
        ...asking.flatMap(({ rule }) => this.questions?.problemsOf(rule) ?? []),
      ],
      dependencies: results.flatMap(({ dependencies }) => dependencies),
    };
  }

  /** The rules that ask, and that know by now which rows they need answers for. */
  askingRules(): AskingRule[] {
    return this.results().flatMap(({ asking }) => asking.map(({ rule }) => rule));
  }

  async matches(lf: string, row: number, vote: LfAnswer): Promise<TextRange[]> {
    const checked = this.rules.find(({ name }) => name === lf)?.checked;
    if (
      !checked ||
      String(checked.codes) !== String(vote) ||
      !leavesOf(checked.condition).some((leaf) => "subject" in leaf)
    )
      return [];
    const pass = this.passOf(checked);
    // Votes that came from the cache have no marks yet.
    if (pass.outcome && pass.waitsForEncoder) await this.likeTests.fill(pass.likes, {});
    if (pass.failure || pass.waitsForEncoder) return [];
    const { rows, timeout } = this.context;
    const question = { row: rows.at(row), index: row, wantsMatches: true, milliseconds: 1000 * timeout };
    // A row that takes too long is shown without highlights.
    const inspection = await this.highlighter.inspect(pass.query.condition, question).catch(() => undefined);
    return inspection?.holds ? inspection.matches : [];
  }

  inputFiles(): string[] {
    return [...this.files.keys(), ...(this.library?.files ?? [])];
  }

  filesWithSlices(): string[] {
    return [...this.files].flatMap(([path, { hasSlices }]) => (hasSlices ? path : []));
  }

  changedOnDisk(): boolean {
    return [...this.files.values(), this.library].some((source) => source?.changedOnDisk());
  }

  close(): void {
    this.scheduler.close();
    this.highlighter.close();
    this.cache.flush();
  }

  private results(): ReturnType<RuleFile["result"]>[] {
    return [...this.files.values()].map((file) => file.result(this.passOf, this.likeTests));
  }

  private get rules(): Rule[] {
    return [...this.files.values()].flatMap(({ rules }) => rules);
  }

  private readonly passOf = ({ fingerprint, condition, search }: Scan): Pass => {
    const pass = this.passes.get(fingerprint) ?? new Pass({ condition, search }, fingerprint, this.context);
    this.passes.set(fingerprint, pass);
    return pass;
  };

  /** A fingerprint covers the contents of lists and files, but not the encoder or the example pictures. */
  private keyOf({ fingerprint, likes }: Pass): unknown[] {
    return ["rule", fingerprint, ...likes.map(({ basis }) => basis)];
  }

  private check(unsaved: RunRequest["unsaved"], library: ListStore): void {
    const { aliases, answers, hasPairs, rows, notations = {} } = this.context;
    for (const [path, file] of this.files) {
      this.names ??= {
        votes: new VoteChecker(answers),
        columns: columnNames(rows.specimens, aliases),
      };
      file.update(unsaved.get(path), {
        ...this.names,
        notations,
        hasPairs,
        hasText: this.context.dataset?.schema.text !== undefined,
        goldColumn: this.context.dataset?.schema.label,
        samples: this.samples,
        library,
        questions: this.questions,
      });
    }
  }

  /** Ends the passes whose outcomes are in the cache. */
  private async restore(passes: Pass[], { signal }: Job): Promise<void> {
    for (const pass of passes.filter(({ hasEnded }) => !hasEnded)) {
      pass.outcome = this.cache.get<Outcome>(this.keyOf(pass));
      if (!pass.outcome) continue;
      await setImmediate();
      signal?.throwIfAborted();
    }
  }

  private dropSpare(inUse: ReadonlyMap<Pass, string>): void {
    let [passes, votes] = [0, 0];
    for (const pass of [...this.passes.values()].filter((each) => !inUse.has(each)).reverse()) {
      if (pass.hasEnded) passes++;
      votes += pass.outcome?.rows.length ?? 0;
      if (!pass.hasEnded || passes > SPARE.passes || votes > SPARE.votes) this.passes.delete(pass.fingerprint);
    }
  }
}
