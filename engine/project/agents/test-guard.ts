import fs from "node:fs";
import path from "node:path";
import type { Job } from "../../core/job.ts";
import { readBlock } from "../../data/files/bytes.ts";
import { isFile } from "../../data/files/data-path.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { isInside, realPathOf, relativePath, tryOnDisk } from "../../storage/files.ts";
import { STATE_FOLDER } from "../../storage/state-folder.ts";
import { findFiles } from "../config/find-files.ts";
import { splits } from "../dataset/data-files.ts";
import { SCRIPT } from "../dataset/frames/frame-path.ts";
import { filesBehindFrames } from "../dataset/frames/frames.ts";
import { GOLD_FILE } from "../gold/gold-lines.ts";
import type { Loaded } from "../snapshot.ts";
import { TestQuotes } from "./test-quotes.ts";
import { VisibleRows } from "./visible-rows.ts";

const BYTES_SEARCHED = 16 * 2 ** 20;

/** What an agent may not see of a dataset: the test set, the rows that have a test row's content, and the files with them. */
export class TestGuard {
  /** The rows that an agent may see. */
  readonly rows: RowStore;
  readonly quotes: TestQuotes;
  private readonly withheldRows: Set<number>;

  constructor(private readonly loaded: Pick<Loaded, "root" | "config" | "dataset">) {
    const { rows, alsoInTest, test } = loaded.dataset;
    this.withheldRows = alsoInTest;
    this.rows = alsoInTest.size === 0 ? rows : new VisibleRows(rows, this.withheldRows);
    this.quotes = new TestQuotes(test?.rows ?? [], () => this.publicTexts());
  }

  get withheldCount(): number {
    return this.withheldRows.size;
  }

  readonly isVisible = (row: number): boolean => !this.withheldRows.has(row);

  /** The first visible row with this id. A withheld one can't be told from one that doesn't exist. */
  find(id: string): number | undefined {
    const [{ idKeys }, key] = [this.loaded.dataset, idKeyOf(id)];
    for (let item = idKeys.indexOf(key); item >= 0; item = idKeys.indexOf(key, item + 1))
      if (this.isVisible(item)) return item;
    return undefined;
  }

  /** Whether a file is outside the project or hidden, once links are followed. Those, such as .env, may hold secrets. */
  readonly isPrivate = (file: string): boolean => {
    const [root, real] = [this.loaded.root, file].map(realPathOf);
    return !isInside(root, real) || /(?:^|\/)\./.test(relativePath(root, real));
  };

  /** The first of these files that holds the project's rows, gold or runs, or that quotes a test row. */
  async findClosedFile(files: string[], job: Job): Promise<string | undefined> {
    const { root, config } = this.loaded;
    const data = [...splits.flatMap((split) => findFiles(root, config[split])), ...filesBehindFrames(root, config)];
    // LFs may import a script's helpers. But the test set's own script may spell out its rows, or show them as a notebook does.
    const closed = [
      ...data.filter((file) => !SCRIPT.test(file)),
      ...findFiles(root, config.test),
      ...findFiles(root, config.candidates?.gold),
      path.join(root, GOLD_FILE),
    ];
    const [identities, state] = [new Set(closed.map(identityOf)), realPathOf(path.join(root, STATE_FOLDER))];
    for (const file of files.filter(isFile)) {
      if (identities.has(identityOf(file)) || isInside(state, realPathOf(file))) return file;
      const start = tryOnDisk(() => readBlock(file, 0, Math.min(BYTES_SEARCHED, fs.statSync(file).size)));
      if (start && (await this.quotes.among([start.toString()], job)).size > 0) return file;
    }
    return undefined;
  }

  private *publicTexts(): Generator<string> {
    yield JSON.stringify(this.loaded.config);
    for (const { text } of this.rows) yield text;
  }
}

/** The same for every path to a file, whatever its links and letter case. */
function identityOf(file: string): string | undefined {
  const stats = tryOnDisk(() => fs.statSync(file, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}`;
}
