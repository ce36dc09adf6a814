import type { Job } from "../../core/job.ts";
import { Driver, type Message } from "./driver.ts";
import { Secrets } from "./failures.ts";
import { type Entry, UrlReader } from "./url-reader.ts";

export type { Message };

/** A kind of task for executors. Each task gets the plan and some of the inputs. */
interface Step {
  step: string;
  plan: object;
  inputs: object[];
}

export interface SparkOptions {
  master: string;
  /** Spark's own settings, such as `spark.executor.memory`. */
  settings: Record<string, string>;
}

interface VoteOptions {
  /** The Spark type of each of the rows' own columns. */
  types: string[];
  hasIds: boolean;
  /** The driver gets at most one count more than this. */
  maxCounts: number;
}

/** How many ids are shared by rows of different content, and the first few such rows. */
export interface IdClashes {
  count: number;
  first: { id: string; row: number; line: number | null }[];
}

/** The answer is a JSON object, with a key for each column that is written. */
export type KeyedAnswer = [stratumKey: string, answer: string];

export interface Setup {
  python: string;
  /** The folder whose .lflens gets the log of a failure. */
  root: string;
  options: SparkOptions;
  /** Each file that executors get, with its name in the archive. */
  shipment: [string, string][];
}

/** The cores that are known so far, the bytes that the settings allow a task, and the folder of the driver's pipes. */
interface Started {
  cores: number;
  taskBytes: number;
  pipes: string;
}

/** A Spark application. It starts when it is first needed, so that a plain mistake doesn't cost its start. */
export class Cluster<Steps extends Step> {
  readonly reader: UrlReader;
  private readonly driver: Driver;
  private starting?: Promise<Started>;
  private pipes = "";

  constructor(
    private readonly setup: Setup,
    private readonly job: Job,
  ) {
    const secrets = new Secrets(setup.options.settings);
    this.driver = new Driver(setup.python, setup.root, secrets);
    this.reader = new UrlReader(() => this.pipes, secrets.redact);
  }

  start(): Promise<Started> {
    const { options, shipment: files } = this.setup;
    this.starting ??= this.driver
      .ask<Started>({ do: "start", ...options, files, node: process.execPath }, "Starting Spark", this.job)
      .then(({ done }) => {
        this.pipes = done.pipes;
        return done;
      });
    return this.starting;
  }

  /** Gives what a folder holds, or nothing where there is none. A file holds itself, under an empty name. */
  async list(url: string): Promise<Entry[]> {
    return (await this.ask<Entry[]>({ do: "entries", url }, "Listing files")).done;
  }

  /** Runs a task for each list of inputs, and returns their messages in order. */
  async run<Name extends Steps["step"]>(
    step: Name,
    plan: Extract<Steps, { step: Name }>["plan"],
    tasks: Extract<Steps, { step: Name }>["inputs"][],
    activity: string,
  ): Promise<Message[]> {
    return (await this.ask({ do: "run", step, plan, tasks }, activity)).messages;
  }

  /** Runs the step `vote`. The executors keep a record of each row for `write`. */
  async vote(
    plan: object,
    tasks: object[][],
    options: VoteOptions,
  ): Promise<{ messages: Message[]; clashes: IdClashes }> {
    const { messages, done } = await this.ask<IdClashes>({ do: "vote", plan, tasks, ...options }, "Running the LFs");
    return { messages, clashes: done };
  }

  /** Runs the step `predict`. The executors keep each row with its answer for `write`. */
  async predict(plan: object, tasks: object[][], types: string[]): Promise<Message[]> {
    return (await this.ask({ do: "predict", plan, tasks, types }, "Classifying rows")).messages;
  }

  /** Checks that a draft can be written. Whatever is left of it is removed when Spark stops. */
  async reserve(draft: string): Promise<void> {
    await this.ask({ do: "reserve", draft }, "Checking the output folder");
  }

  /** Writes the kept rows as Parquet, and returns the number of rows that the driver then finds in the draft. */
  async write(
    draft: string,
    columns: [name: string, type: string][],
    ownNames: string[],
    answers?: KeyedAnswer[],
  ): Promise<number> {
    return (await this.ask<number>({ do: "write", draft, columns, answers, ownNames }, "Writing the labels")).done;
  }

  /** Puts the draft in the folder's place, with `summary` in the file `mark`. Once begun, it can't be cancelled. */
  async publish(folder: string, mark: string, summary: string): Promise<void> {
    this.job.signal?.throwIfAborted();
    await this.driver.ask({ do: "publish", folder, mark, summary }, "Moving the labels", { report: this.job.report });
  }

  async close(): Promise<void> {
    this.reader.close();
    await this.driver.close();
  }

  private async ask<Done>(request: object, activity: string): Promise<{ messages: Message[]; done: Done }> {
    await this.start();
    return this.driver.ask(request, activity, this.job);
  }
}
