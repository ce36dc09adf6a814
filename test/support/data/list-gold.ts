import { spansOfList } from "../../../engine/analysis/lists/spans.ts";
import { snapshotOf } from "../engine.ts";

/** Each row's text as LFs see it, with its gold marked in it, as in "Take [aspirin Drug]". A row without gold gets "?". */
export function markedRows({ dataset, task }, gold = dataset.gold) {
  return Array.from(dataset.rows, ({ text }, row) => {
    if (gold[row] < 0) return `${text} ?`;
    const characters = [...text];
    for (const { start, end, code } of spansOfList(dataset.lists.at(gold[row]))) {
      characters[start] = `[${characters[start]}`;
      characters[end - 1] += ` ${task.classes[code]}]`;
    }
    return characters.join("");
  });
}

async function readLists(name, content, config) {
  const snapshot = await snapshotOf({ "lflens.json": { corpus: name, ...config }, [name]: content });
  return {
    snapshot,
    /** The columns that LFs see, beside the id and the text. */
    columns: Object.keys(snapshot.dataset.rows.at(0)).slice(2),
    warnings: snapshot.problems.filter(({ code }) => code !== "no-lfs").map(({ message }) => message),
  };
}

export async function readSpanFile(name, content, config = {}) {
  const read = await readLists(name, content, { task: "spans", classes: ["Drug", "Ill"], ...config });
  return { ...read, rows: markedRows(read.snapshot) };
}

export async function readTagFile(name, content, config = {}) {
  const read = await readLists(name, content, {
    task: "multi-label",
    classes: ["bread", "cake", "ice cream"],
    ...config,
  });
  const { dataset, task } = read.snapshot;
  return { ...read, gold: Array.from(dataset.gold, (label) => (label < 0 ? "?" : task.describe(label))) };
}
