import fs from "node:fs";
import path from "node:path";
import { stringify } from "lossless-json";
import Papa from "papaparse";
import { describeFileError, relativePath } from "../files.ts";
import { InputError } from "../problem.ts";
import { checkpoint, type Task } from "../task.ts";
import { CONFIG_FILE } from "./config.ts";
import type { Config } from "./config-schema.ts";
import { splits } from "./dataset.ts";
import { findFiles, wouldMatch } from "./find-files.ts";
import { GOLD_FILE } from "./gold.ts";
import { STATE_FOLDER } from "./state-folder.ts";
import { writeAtomically } from "./write-atomically.ts";

const CHUNK_LENGTH = 2 ** 16;
/** A spreadsheet runs a cell that starts like this. Papa's own pattern misses cells of several lines. */
const FORMULA = /^[=+\-@\t\r]/;

/** A file that results may be written to: CSV or JSON Lines, and none of the project's inputs. */
export class Output {
  readonly format: "csv" | "jsonl";

  constructor(
    readonly file: string,
    root: string,
    config: Config,
    otherInputs: string[],
  ) {
    const extension = path.extname(file).toLowerCase();
    if (extension !== ".csv" && extension !== ".jsonl") throw this.refusal("Its name must end in .csv or .jsonl.");
    this.format = extension === ".csv" ? "csv" : "jsonl";

    const patterns = [...splits.map((split) => config[split]), config.lfs];
    const own = [CONFIG_FILE, GOLD_FILE].map((name) => path.join(root, name));
    const inputs = [...own, ...patterns.flatMap((each) => findFiles(root, each)), ...otherInputs];
    const identity = identityOf(file);
    if (inputs.some((input) => identityOf(input) === identity))
      throw this.refusal("It is an input, and inputs are never written over.");

    const realRoot = fs.realpathSync(root);
    const inProject = path.join(root, relativePath(realRoot, realPathOf(file)));
    const matching = patterns.find((each) => wouldMatch(root, each, file) || wouldMatch(root, each, inProject));
    if (matching)
      throw this.refusal(
        `It matches ${JSON.stringify(matching)} in ${CONFIG_FILE}, so it would be read as an input next time. Choose another folder.`,
      );
    if (relativePath(root, inProject).startsWith(`${STATE_FOLDER}/`))
      throw this.refusal(`${STATE_FOLDER} holds the trained runs.`);
  }

  /** Writes all the rows or, if it fails or is cancelled, leaves the file as it was. */
  async write<Item>(
    columns: string[],
    items: readonly Item[],
    cellsOf: (item: Item, index: number) => unknown[],
    task: Task,
  ): Promise<void> {
    const toLine = this.format === "csv" ? csvLine : (cells: unknown[]) => jsonLine(columns, cells);
    const header = this.format === "csv" ? `${csvLine(columns)}\n` : "";
    async function* chunks(): AsyncGenerator<string> {
      let chunk = header;
      for (const [index, item] of items.entries()) {
        chunk += `${toLine(cellsOf(item, index))}\n`;
        if (chunk.length < CHUNK_LENGTH) continue;
        yield chunk;
        chunk = "";
        await checkpoint(task, "Writing rows", index / items.length);
      }
      yield chunk;
      task.signal?.throwIfAborted();
    }
    await writeAtomically(realPathOf(this.file), chunks()).catch((error: NodeJS.ErrnoException) => {
      throw error.syscall ? this.refusal(`Writing failed: ${describeFileError(error)}.`) : error;
    });
  }

  private refusal(reason: string): InputError {
    return new InputError(`Can't write to ${this.file}. ${reason}`);
  }
}

function csvLine(cells: unknown[]): string {
  const flat = cells.map((cell) => (Array.isArray(cell) || cell?.constructor === Object ? stringify(cell) : cell));
  return Papa.unparse([flat], { escapeFormulae: FORMULA });
}

function jsonLine(columns: string[], cells: unknown[]): string {
  return `{${columns.map((name, index) => `${JSON.stringify(name)}:${stringify(cells[index] ?? null)}`).join(",")}}`;
}

/** With links resolved, also for a file that doesn't exist yet. */
function realPathOf(file: string): string {
  if (fs.existsSync(file) || path.dirname(file) === file) return fs.realpathSync.native(file);
  return path.join(realPathOf(path.dirname(file)), path.basename(file));
}

/** The same for two names of one file, whether they differ by a link or by letter case. */
function identityOf(file: string): string {
  if (!fs.existsSync(file)) return realPathOf(file);
  const { dev, ino } = fs.statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}
