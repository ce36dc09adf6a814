import type { Job } from "../../core/job.ts";
import { OneAtATime } from "../../core/one-at-a-time.ts";
import { BrokenLfsError, InputError, type Problem } from "../../core/problem.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { View } from "../explorer/view.ts";
import type { Load, ProjectOptions } from "../loader.ts";
import { Project } from "../project.ts";
import type { Snapshot } from "../snapshot.ts";
import { downloadEncoder, missingEncoder } from "../training/download.ts";
import { visibleError, visibleProblems } from "./messages.ts";
import type { Guarded } from "./run-apart.ts";
import { TestGuard } from "./test-guard.ts";

export interface AgentView extends Guarded {
  view: View;
  /** The snapshot with its problems' own messages, which `snapshot` may have had to withhold. */
  whole: Snapshot;
}

const WITHHELD = "(withheld, since it quotes a test row)";

/** A project as an agent may see it: as its files are at each call, and without its test set. */
export class AgentProject {
  private readonly project: Project;
  private readonly refreshes = new OneAtATime();
  private readonly guards = new WeakMap<Dataset, TestGuard>();
  /** Missing until a refresh has ended well. */
  private latest?: AgentView;

  /** It is opened as in the editor, so reading it downloads nothing and runs no script without guards. */
  constructor(
    readonly root: string,
    readonly options: Pick<ProjectOptions, "trusted" | "explain" | "askForPython">,
  ) {
    // What saved LFs print may be any row.
    this.project = new Project(root, { ...options, log: () => {} });
  }

  /**
   * Runs `work` on the present figures. Its result must be plain data, whose rows have passed the guard. As a last
   * check, any other text in it that quotes a test row is taken out. Errors are made fit for an agent too.
   */
  async answer<Result>(job: Job, work: (view: AgentView) => Result | Promise<Result>): Promise<Result> {
    const view = await this.refreshes.run(() => this.refresh(job)).catch((error) => this.fail(error, true));
    try {
      return await withoutQuotes(await work(view), view.guard, job);
    } catch (error) {
      job.signal?.throwIfAborted();
      if (error instanceof BrokenLfsError)
        throw new BrokenLfsError(await withoutQuotes(error.problems.map(withoutFixes), view.guard, job));
      if (error instanceof Error && (await view.guard.quotes.among([error.message], job)).size > 0)
        throw new InputError(`The call failed, and its message is ${WITHHELD}.`);
      return this.fail(error, false);
    }
  }

  /** Does what Train does first in the editor: loads a script's rows, and fetches an encoder that the config asks for. */
  async prepareTraining(job: Job): Promise<void> {
    const { root, options, project } = this;
    await project.loadRows(job).catch((error) => this.fail(error, true));
    if (await missingEncoder(root, { onlyIfUsed: true })) await downloadEncoder(root, options, job);
  }

  close(): void {
    this.project.close();
  }

  private async refresh(job: Job): Promise<AgentView> {
    const { project } = this;
    if (!project.checkDisk(true) && this.latest) return this.latest;
    this.latest = undefined;
    let snapshot = await project.refresh(job);
    while (await project.confirm(job)) snapshot = await project.refresh(job);
    const guard = this.guards.get(snapshot.dataset) ?? new TestGuard(snapshot);
    this.guards.set(snapshot.dataset, guard);
    const { applier, request } = project.load as Load;
    const guarded = { snapshot, guard, context: applier.context, code: request };
    const visible = { ...snapshot, problems: await visibleProblems(guarded, job) };
    this.latest = { ...guarded, snapshot: visible, whole: snapshot, view: new View(visible) };
    return this.latest;
  }

  private async fail(error: unknown, isFromReading: boolean): Promise<never> {
    throw error instanceof InputError ? await visibleError(this.root, error, isFromReading) : error;
  }
}

function withoutFixes(problem: Problem): Problem {
  return { ...problem, quickFixes: [] };
}

/** A row's `content` has passed the guard already, and searching the corpus for it would only take time. */
async function withoutQuotes<Data>(data: Data, { quotes }: TestGuard, job: Job): Promise<Data> {
  const texts = new Set<string>();
  const json = JSON.stringify(data, (key, value: unknown) => {
    texts.add(key);
    if (typeof value === "string" && key !== "content") texts.add(value);
    return value;
  });
  const quoting = [...(await quotes.among([...texts], job))];
  if (quoting.length === 0) return data;
  return JSON.parse(quoting.reduce((rest, text) => rest.replaceAll(JSON.stringify(text), `"${WITHHELD}"`), json));
}
