import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { counted, formatCount } from "../../core/wording.ts";
import { isUrl, whyUnusable } from "../../data/files/urls.ts";
import type { KeyedAnswer } from "../../execution/spark/cluster.ts";
import { StorageError } from "../../execution/spark/failures.ts";
import { OUTPUT_MARK } from "../../execution/spark/shipment.ts";
import { realPathOf } from "../../storage/files.ts";
import type { Task } from "../../tasks/task.ts";
import { findFiles, type Patterns, wouldMatch } from "../config/find-files.ts";
import { childOf, withoutLastSlash, wouldMatchUrl } from "../config/find-urls.ts";
import type { Config } from "../config/schema.ts";
import { dataPatterns } from "../dataset/data-files.ts";
import { OutputFile } from "../export/output-file.ts";
import { answerColumnsOf } from "./answers.ts";
import { type OwnColumn, writtenNamesOf } from "./own-columns.ts";
import type { SparkCluster } from "./protocol.ts";

/** The names of the files that a run writes. */
const WRITTEN = /^(?:_lflens\.json|\.?_SUCCESS(?:\.crc)?|\.?part-.*\.parquet(?:\.crc)?)$/;
const SOME_PART = "part-00000.parquet";

/** What the labels must not replace, nor become. */
interface Inputs {
  root: string;
  /** An exported model has no project. */
  config: Config | undefined;
  /** The value of `--input`, as an absolute path or a URL. */
  input?: string;
}

interface Labels {
  task: Task;
  rows: number;
  ownColumns: OwnColumn[];
  /** The answer for each stratum, where the rows have none of their own. */
  answers?: KeyedAnswer[];
}

/** A folder that Spark's labels may go to: a new or empty one, or one that holds only an earlier run's. */
export class OutputFolder {
  /** As Hadoop names it. */
  private readonly target: string;
  /** The hidden folder beside it that Spark writes to first, so that no glob ever reads half of the labels. */
  private readonly draft: string;

  /** `folder` is an absolute path or a URL. This makes the checks that need no Spark. */
  constructor(
    readonly folder: string,
    inputs: Inputs,
  ) {
    if (isUrl(folder)) this.checkUrl(inputs);
    if (/\.(?:csv|jsonl)$/i.test(folder)) throw this.refusal("With --spark, --out names a folder for Parquet files.");
    if (!isUrl(folder)) this.checkPath(inputs);
    this.target = isUrl(folder) ? withoutLastSlash(folder) : `file:${realPathOf(folder)}`;
    this.draft = this.target.replace(/[^/]*$/, `.lflens-${randomUUID()}.part`);
  }

  /** A folder that can't be written is better found out before the run than after it. `files` are the run's inputs. */
  async prepare(cluster: SparkCluster, files: string[]): Promise<void> {
    // A store may go by several names, so a file is known by its path there and its stamp.
    const identityOf = (url: string, stamp?: string): string => `${pathOf(url)} ${stamp}`;
    const inputs = new Set(files.filter(isUrl).map((url) => identityOf(url, cluster.reader.stat(url)?.stamp)));
    const entries = await this.requireReplaceable(cluster);
    if (entries.some(({ name, stamp }) => inputs.has(identityOf(childOf(this.target, name), stamp))))
      throw this.refusal("It holds an input, and inputs are never written over.");
    await this.attempt(cluster.reserve(this.draft));
  }

  /** Writes the rows that the executors have kept, counts them, and only then puts them in the folder's place. */
  async write(cluster: SparkCluster, { task, rows, ownColumns, answers }: Labels): Promise<void> {
    const [{ classes }, columns] = [task, answerColumnsOf(task)];
    const ownNames = writtenNamesOf(ownColumns, ["id", ...columns.map(([name]) => name)]);
    const found = await this.attempt(cluster.write(this.draft, columns, ownNames, answers));
    if (found !== rows)
      throw new InputError(
        `Of the labels of ${counted(rows, "row")}, ${formatCount(found)} have reached ${this.folder}. Choose a folder that every machine reaches by the same name, such as s3a://bucket/labels.`,
      );
    await this.requireReplaceable(cluster);
    await this.attempt(cluster.publish(this.target, OUTPUT_MARK, `${JSON.stringify({ classes, rows })}\n`));
  }

  private checkUrl({ config, input }: Inputs): void {
    const fault = whyUnusable(this.folder, "--out");
    if (fault) throw new InputError(fault);
    if (pathOf(this.folder) === "/") throw this.refusal("Name a folder inside it.");
    if (/\/\.\.?(?:\/|$)/.test(this.folder)) throw this.refusal('Write its address without "." and "..".');
    const part = childOf(withoutLastSlash(this.folder), SOME_PART);
    this.requireNoMatch([input, ...dataPatterns(config)].find((patterns) => wouldMatchUrl(patterns, part)));
  }

  private checkPath({ root, config, input }: Inputs): void {
    const stats = fs.statSync(this.folder, { throwIfNoEntry: false });
    const names = stats?.isDirectory() ? fs.readdirSync(this.folder) : stats ? [""] : [];
    this.requireOurs(names);
    const parts = names.filter((name) => name.endsWith(".parquet"));
    for (const name of parts.length > 0 ? parts : [SOME_PART]) {
      const part = path.join(this.folder, name);
      // `OutputFile` throws if a file is one of the inputs, or would become one of the project's.
      new OutputFile(part, [".parquet"], root, config, input && !isUrl(input) ? findFiles(root, input) : []);
      if (wouldMatch(root, input, part)) this.requireNoMatch(input);
    }
  }

  private async requireReplaceable(cluster: SparkCluster): ReturnType<SparkCluster["list"]> {
    const entries = await this.attempt(cluster.list(this.target));
    this.requireOurs(entries.map(({ name }) => name));
    return entries;
  }

  /** A file holds itself, under an empty name. */
  private requireOurs(names: string[]): void {
    if (names.includes("")) throw this.refusal("It is a file, and Spark writes a folder.");
    if (names.length > 0 && !(names.includes(OUTPUT_MARK) && names.every((name) => WRITTEN.test(name))))
      throw this.refusal("It holds other files than the labels of an earlier run. Choose a new folder.");
  }

  private requireNoMatch(patterns: Patterns): void {
    if (patterns)
      throw this.refusal(
        `It matches ${JSON.stringify(patterns)}, so it would be read as an input next time. Choose another folder.`,
      );
  }

  private attempt<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      throw error instanceof StorageError ? this.refusal(`Writing failed: ${error.message}.`) : error;
    });
  }

  private refusal(reason: string): InputError {
    return new InputError(`Can't write to ${this.folder}. ${reason}`);
  }
}

function pathOf(url: string): string {
  return path.posix.normalize(url.replace(/^[^/]*\/\/[^/]*/, "/"));
}
