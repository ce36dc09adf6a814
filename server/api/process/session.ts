import {
  type AskOptions,
  askOnDemand,
  blocksLabels,
  dataWarnings,
  type FrontEnd,
  isAsking,
  type Job,
  Project,
  type Snapshot,
  takeSnapshot,
} from "../../../engine/index.ts";
import { KEY_FROM_ENVIRONMENT } from "../../llm-key.ts";
import { PrintLimiter } from "../../print-limiter.ts";

/** What a project's calls share. Its rows and votes are kept from one to the next, while its files stay the same. */
export class Session {
  /** That of the call under way. */
  job: Job = {};
  readonly frontEnd: FrontEnd;
  private readonly printed = new PrintLimiter((line) => this.tell(line));
  private opened?: Project;
  private hasBrokenLf = false;

  constructor(
    readonly root: string,
    key = KEY_FROM_ENVIRONMENT,
  ) {
    const spell: FrontEnd["spell"] = (option, value) => `{ ${option}: ${JSON.stringify(value ?? true)} }`;
    this.frontEnd = { key, spell, log: this.printed.add };
  }

  get project(): Project {
    const explain = (line: string): void => this.tell(line);
    this.opened ??= new Project(this.root, { trusted: true, isLive: false, log: this.printed.add, explain });
    return this.opened;
  }

  /** A failure may have a cause outside the project's files, so the call after it starts afresh. */
  async during<Result>(job: Job, work: () => Promise<Result>): Promise<Result> {
    this.job = job;
    this.printed.reset();
    try {
      return await work();
    } catch (error) {
      this.closeProject();
      throw error;
    } finally {
      if (this.hasBrokenLf) this.closeProject();
    }
  }

  async snapshot(options: AskOptions = {}): Promise<Snapshot> {
    const { project, frontEnd, job } = this;
    const ask = isAsking(options) ? () => askOnDemand(project, options, frontEnd, job) : undefined;
    const snapshot = await takeSnapshot(project, job, ask);
    this.hasBrokenLf = snapshot.problems.some(blocksLabels);
    return snapshot;
  }

  /** For a result that has no place for warnings. */
  async snapshotWithWarnings(): Promise<Snapshot> {
    const snapshot = await this.snapshot();
    this.warn(dataWarnings(snapshot));
    return snapshot;
  }

  warn(warnings: string[]): void {
    for (const warning of warnings) this.tell(`warning: ${warning}`);
  }

  closeProject(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private tell(line: string): void {
    this.job.announce?.(line);
  }
}
