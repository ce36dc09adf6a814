import * as z from "zod";
import { sum } from "../../analysis/math/arithmetic.ts";
import { groupBy } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import { allFinished } from "../../core/job.ts";
import { TIMEOUTS } from "../../core/limits.ts";
import { DisjointSets } from "../../label-model/structure/disjoint-sets.ts";
import { languages } from "../languages.ts";
import type { Confirmation, Runner } from "../lf-files/runner.ts";
import { isSameText } from "../lf-files/same-text.ts";
import { runFiles, withVotesOnItems } from "../lf-files/source.ts";
import type { Basis, LfRun, RunResult } from "../result.ts";
import type { Asked, AskRequest, Quote, Source, SourceContext, SourceKind, SourceRequest } from "../source.ts";
import { conditionsOf } from "./conditions.ts";
import { FileAsker } from "./file-asker.ts";
import { PaidAnswers } from "./paid-answers.ts";
import { VoteSpelling } from "./stored-answer.ts";

/** Each call has a process of its own. */
const MOST_CALLS_AT_ONCE = 32;

const settings = {
  concurrency: z
    .int()
    .min(1)
    .max(MOST_CALLS_AT_ONCE)
    .default(4)
    .describe("How many calls of an `onDemand` LF run at a time."),
};

type Settings = z.output<z.ZodObject<typeof settings>> & { timeout?: number };

/** The LF files that `onDemand` names. Their votes are their stored answers, and only `ask` runs them. */
export const onDemandFiles: SourceKind<Settings> = {
  name: 'the files in "onDemand"',
  dependsOn: "code",
  runs: "on-command",
  settings,
  create: (context) => new OnDemandSource(context),
};

interface OnDemandLf {
  lf: LfRun;
  runner: Runner;
  basis: Basis;
}

class OnDemandSource implements Source<Settings> {
  readonly confirmations: Confirmation[];
  /** These load the files to find their LFs, and call none of them. */
  private readonly runners: { runner: Runner; files: RegExp }[];
  private readonly paid: PaidAnswers;
  private config?: Settings;
  private defined: OnDemandLf[] = [];

  constructor(private readonly context: SourceContext) {
    this.runners = languages
      .filter(({ needsTrust }) => needsTrust && context.trusted)
      .map(({ files, createRunner }) => ({ files, runner: createRunner({ ...context, onlyDefines: true }) }));
    this.confirmations = this.runners.flatMap(({ runner }) => runner.confirmation ?? []);
    this.paid = new PaidAnswers(context);
  }

  async run({ files, onDemand, unsaved, config }: SourceRequest<Settings>, job: Job): Promise<void> {
    this.config = config;
    await allFinished(
      this.runners.map(({ runner, files: names }) => {
        const own = files.filter((file) => names.test(file) && onDemand.includes(file));
        return runFiles(runner, { files: own, unsaved }, this.context, job);
      }),
    );
    this.defined = this.runners.flatMap(({ runner }) =>
      runner.result().lfs.map((lf) => ({ lf, runner, basis: lf.basis as Basis })),
    );
    this.paid.update(
      this.defined.map(({ lf: { name, location }, basis }) => ({
        conditions: conditionsOf(name, basis, this.context),
        location,
        readable: basis.columns,
      })),
      (name) =>
        this.chosen([name]).length > 0 &&
        this.inputFiles().every((file) => isSameText(file, { unsaved }, { unsaved: new Map() })),
    );
  }

  result(): RunResult {
    const lfs = this.defined.map(({ lf }) => ({ ...lf, ...this.paid.storedOf(lf.name).votes }));
    const problems = [
      ...this.runners.flatMap(({ runner }) => runner.result().problems),
      ...this.defined.flatMap(({ lf }) => this.paid.storedOf(lf.name).problems),
    ];
    return withVotesOnItems({ lfs, problems }, this.context);
  }

  inputFiles(): string[] {
    return this.runners.flatMap(({ runner }) => runner.inputFiles());
  }

  filesWithSlices(): string[] {
    return this.runners.flatMap(({ runner }) => runner.filesWithSlices());
  }

  changedOnDisk(checksAll: boolean): boolean {
    const hasNewCode = this.runners.some(({ runner }) => runner.changedOnDisk(checksAll));
    return hasNewCode || this.paid.changedOnDisk();
  }

  revision(): number {
    return sum(this.confirmations.map(({ packageRevision }) => packageRevision)) + this.paid.revision;
  }

  close(): void {
    for (const { runner } of this.runners) runner.close();
  }

  quotes(request: AskRequest): Quote[] {
    const chosen = this.chosen(request.lfs);
    const groups = groupBySharing(chosen).map((group) => group.map(({ lf }) => lf.name));
    return chosen.map(({ lf: { name } }) => {
      const sharesWith = groups.find((group) => group.includes(name))?.filter((other) => other !== name) ?? [];
      return { ...this.paid.quote(name, request), ...(sharesWith.length > 0 && { sharesWith }) };
    });
  }

  async ask(request: AskRequest, job: Job): Promise<Asked> {
    if (!this.config) return { answered: 0, problems: [] };
    const { concurrency, timeout: seconds = TIMEOUTS.onDemand } = this.config;
    const spelling = new VoteSpelling(this.context.answers);
    // All askers are made now, so that they hold the present code whatever is typed meanwhile.
    const pending = groupBySharing(this.chosen(request.lfs)).map((group) => {
      const lfs = new Map(group.map(({ lf, basis }) => [lf.name, basis]));
      const askers = Array.from({ length: concurrency }, () => new FileAsker(group[0].runner, lfs, spelling, seconds));
      return { askers, ask: this.paid.prepare([...lfs.keys()], askers, request) };
    });
    const asked: Asked = { answered: 0, problems: [] };
    for (const { askers, ask } of pending)
      try {
        if (job.signal?.aborted) break;
        const { answered, problems } = await ask(job);
        asked.answered += answered;
        asked.problems.push(...problems);
      } finally {
        for (const asker of askers) asker.close();
      }
    return asked;
  }

  /** Without `names`, gives all the LFs that are in use. */
  private chosen(names: string[] | undefined): OnDemandLf[] {
    return this.defined.filter(({ lf }) => lf.state === "fresh" && (names ? names.includes(lf.name) : !lf.isUnused));
  }
}

/** LFs that share a preprocessor or a memoised helper must be asked in one process, so that it runs once for a row. */
function groupBySharing(lfs: OnDemandLf[]): OnDemandLf[][] {
  const sets = new DisjointSets();
  const firstUser = new Map<string, number>();
  for (const [at, { lf, basis }] of lfs.entries())
    for (const memo of [...(basis.memos ?? []), ...preprocessorsOf(lf)]) {
      if (!firstUser.has(memo)) firstUser.set(memo, at);
      sets.join(at, firstUser.get(memo) as number);
    }
  return [...groupBy(lfs, (lf) => sets.rootOf(lfs.indexOf(lf))).values()];
}

function preprocessorsOf({ uses = [] }: LfRun): string[] {
  return uses.flatMap(({ kind, key }) => (kind === "preprocessor" ? key : []));
}
