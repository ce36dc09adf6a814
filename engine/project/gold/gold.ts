import { type Problem, problem } from "../../core/problem.ts";
import { counted, foldName, quotedList } from "../../core/wording.ts";
import { idOfClassFile } from "../../data/formats/text.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { Task } from "../../tasks/task.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { GOLD_FILE, type GoldLine, goldId, readGoldLines } from "./gold-lines.ts";
import { hasLabel, lineReader } from "./line-labels.ts";

export interface Gold {
  /** Each row's label, or `NONE`. */
  classes: Int32Array;
  /** The rows that were picked for labelling other than at random, and how. */
  picked: Map<number, string>;
  problems: Problem[];
}

type Heads = Pick<Dataset, "heads" | "labelledHeads">;

/** The gold column, with the labels of gold.jsonl laid over it. */
export async function readGold(
  root: string,
  dataset: Pick<Dataset, "rows" | "corpusSize" | "gold" | "idKeys" | "ambiguousIds"> & Partial<Heads>,
  task: Task,
): Promise<Gold> {
  const { lines, problems } = await readGoldLines(root);
  const labels = latestLines(withIdsForPaths(lines, dataset));
  const read = lineReader(task);
  if (labels.size === 0) return { classes: dataset.gold, picked: new Map(), problems };

  const unmatched = new Map([...labels].filter(([, line]) => hasLabel(line, task, read)));
  const byKey = new Map([...labels.values()].map((label) => [idKeyOf(label.id), label]));
  // Files that each number their rows from 1 share ids. The corpus's row is then the one meant.
  const corpusIds = new Set<string>();
  const picked = new Map<number, string>();
  const { idKeys, ambiguousIds, corpusSize, rows } = dataset;
  const classes = dataset.gold.slice();
  for (let row = 0; row < classes.length; row++) {
    const label = byKey.get(idKeys[row]);
    if (!label) continue;
    if (row < corpusSize) corpusIds.add(label.id);
    if ((ambiguousIds.size > 0 && ambiguousIds.has(rows.at(row).id)) || (row >= corpusSize && corpusIds.has(label.id)))
      continue;
    unmatched.delete(label.id);
    if (label.picked && foldName(String(label.picked)) !== "random") picked.set(row, String(label.picked));
    classes[row] = read(label, () => rows.at(row));
  }
  const [first] = unmatched.values();
  const message = `No single row has the id of ${counted(unmatched.size, "gold label")}: ${quotedList([...unmatched.keys()], 3)}. Such labels are kept, but not used.`;
  if (first) problems.push(problem("unmatched-gold", message, { file: GOLD_FILE, line: first.line }));
  return { classes, picked, problems };
}

/** A file in a class's folder may be named by its path, like any other text file. */
function withIdsForPaths(lines: GoldLine[], { heads = [], labelledHeads = [] }: Partial<Heads>): GoldLine[] {
  const paths = new Set([...heads, ...labelledHeads].flatMap(({ file, hidden }) => (hidden ? goldId(file) : [])));
  return lines.map((line) => (paths.has(line.id) ? { ...line, id: idOfClassFile(line.id) } : line));
}

function latestLines(lines: GoldLine[]): Map<string, GoldLine> {
  const latest = new Map(lines.map((line) => [line.id, line]));
  return new Map([...latest].filter(([, { undone }]) => undone !== true));
}
