import type { SoftColumn } from "../../analysis/soft-votes.ts";
import { NO_VOTES } from "../../analysis/votes.ts";
import { BackgroundWork } from "../../core/background-work.ts";
import type { DescribedClass } from "../../core/described-class.ts";
import { hashOf } from "../../core/hash.ts";
import type { Job } from "../../core/job.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { fitPrototypes } from "../../end-model/meaning/prototypes.ts";
import { fitTagPrototypes } from "../../end-model/meaning/tag-prototypes.ts";
import { EncoderMissing } from "../../model-runner/embeddings.ts";
import { languageProblems } from "../../model-runner/language-check.ts";
import type { LfRun, RunResult, SoftSource } from "../result.ts";
import type { Source, SourceContext, SourceKind, SourceRequest } from "../source.ts";
import { read } from "./reading.ts";
import { describeUndescribed } from "./undescribed.ts";
import { vote } from "./vote.ts";
import { voteOnTags } from "./vote-on-tags.ts";

const NAME = "meaning";

interface Settings {
  meaning: boolean;
  describedClasses: DescribedClass[];
}

type Request = SourceRequest<Settings>;
/** What is left to do once the rows have been read: to learn from gold, and vote. */
type Voter = (gold: Int32Array, job: Job) => Promise<{ softVotes: SoftColumn; softSource: SoftSource }>;

/** Votes by how near a row's text is to each class's name, description, examples and gold. */
export const meaning: SourceKind<Settings> = {
  name: 'the source that "meaning" adds',
  dependsOn: "gold",
  runs: "live",
  hasUseForSamples: true,
  create: (context) => new MeaningSource(context),
};

class MeaningSource implements Source<Settings> {
  private lf?: LfRun;
  private problems: Problem[] = [];
  private lastRequest?: Request;
  private reading?: BackgroundWork<Voter>;
  private voting?: BackgroundWork<void>;

  constructor(private readonly context: SourceContext) {}

  async run(request: Request, job: Job): Promise<void> {
    const { config, task, usableGold, locate } = request;
    const isSame = config === this.lastRequest?.config && usableGold === this.lastRequest.usableGold;
    if (!isSame || this.lf?.state === "stopped") this.update(request);
    this.lastRequest = request;
    if (!this.lf || (isSame && this.lf.state === "fresh")) return;
    const { dataset, embeddings, trusted } = this.context;
    const location = locate(NAME);
    const ofLanguage = await languageProblems(embeddings, dataset.rows, location, job);
    const undescribed = describeUndescribed(config.describedClasses, usableGold, task).map((message) =>
      problem("undescribed-class", message, locate("classes"), [NAME]),
    );
    this.problems = [...undescribed, ...ofLanguage];
    try {
      await this.voting?.result(job);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.close();
      this.lf = { name: NAME, location, column: NO_VOTES, errors: 0, state: "stopped" };
      const ifMissing = trusted ? "no-encoder" : "untrusted";
      const code = error instanceof EncoderMissing ? ifMissing : "lf-error";
      this.problems = [problem(code, error.reason, location, [NAME]), ...ofLanguage];
    }
  }

  result(): RunResult {
    return { lfs: this.lf ? [this.lf] : [], problems: this.problems };
  }

  close(): void {
    this.reading?.cancel();
    this.voting?.cancel();
    this.lf = this.reading = this.voting = undefined;
    this.problems = [];
  }

  /** Starts the work for which something has changed. */
  private update(request: Request): void {
    const { config, task, locate, usableGold } = request;
    if (!config.meaning || this.lf?.state === "stopped") this.close();
    if (!config.meaning) return;
    this.requireText(request);
    this.lf = { name: NAME, column: NO_VOTES, errors: 0, state: "running", ...this.lf, location: locate(NAME) };

    const classes = hashOf([task.answers.shape, config.describedClasses]);
    if (classes !== this.reading?.key) {
      this.reading?.cancel();
      this.reading = new BackgroundWork(classes, (job) => this.read(request, job));
    }
    const [key, reading] = [classes + usableGold.join(), this.reading];
    if (key === this.voting?.key) return;
    this.voting?.cancel();
    if (this.lf.state === "fresh") this.lf = { ...this.lf, state: "stale" };
    this.voting = new BackgroundWork(key, async (job) => {
      const voted = await (await reading.result(job))(usableGold, job);
      if (this.lf && !job.signal?.aborted)
        this.lf = { ...this.lf, ...voted, column: voted.softVotes.toColumn(), state: "fresh" };
    });
  }

  private async read({ config: { describedClasses }, task: { lists } }: Request, job: Job): Promise<Voter> {
    const { dataset, embeddings } = this.context;
    if (lists) {
      const ofTags = await read(dataset.rows, describedClasses, fitTagPrototypes, embeddings, job);
      return (gold, voting) => voteOnTags(ofTags, dataset.rows, { gold, lists }, voting);
    }
    const ofClasses = await read(dataset.rows, describedClasses, fitPrototypes, embeddings, job);
    return (gold, voting) => vote(ofClasses, dataset.rows, gold, voting);
  }

  private requireText({ task, config, locate }: Request): void {
    const { schema, bags, pairing } = this.context.dataset;
    const refuse = (reason: string): never => {
      throw new InputError(`"meaning" gives each text a class, ${reason}.`, locate(NAME));
    };
    if (schema.text === undefined) refuse('and no column is the text. Name one with "fields.text"');
    if (pairing) refuse("so it can't tell apart the pairs of one text. Leave it out");
    if (bags) refuse("so it can't vote on bags of rows. Leave it out");
    if (task.classes.length !== config.describedClasses.length) refuse("which this task doesn't. Leave it out");
  }
}
