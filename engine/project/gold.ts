import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { ClassCells } from "../corpus/class-cells.ts";
import { decode } from "../corpus/decode.ts";
import { readJsonLines } from "../corpus/formats/json.ts";
import { readBytes } from "../corpus/read-table.ts";
import { InputError, type Problem, problem } from "../problem.ts";
import { counted, foldName, quotedList } from "../wording.ts";
import type { Dataset } from "./dataset.ts";

export const GOLD_FILE = "gold.jsonl";
const GOLD_VERSION = 1;

const lineSchema = z.object({
  id: z.union([z.string(), z.number(), z.bigint()]).transform(String),
  label: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  picked: z.unknown().optional(),
  version: z.number().default(GOLD_VERSION),
});

export interface Gold {
  /** For each row of the dataset, its class or -1. */
  classes: Int16Array;
  /** The rows whose line says that they were picked, other than at random. */
  picked: Set<number>;
  problems: Problem[];
}

/** The gold column, with the labels of gold.jsonl laid over it. */
export async function readGold(root: string, dataset: Dataset, classNames: string[]): Promise<Gold> {
  const labels = await readLabels(path.join(root, GOLD_FILE), new ClassCells(classNames));
  if (labels.size === 0) return { classes: dataset.gold, picked: new Set(), problems: [] };

  const unmatched = new Map([...labels].filter(([, { classIndex }]) => classIndex >= 0));
  // Files that each number their rows from 1 share ids. The corpus's row is then the one meant.
  const corpusIds = new Set(
    dataset.rows
      .slice(0, dataset.corpusSize)
      .map(({ id }) => id)
      .filter((id) => labels.has(id)),
  );
  const picked = new Set<number>();
  const classes = dataset.gold.map((fromColumn, row) => {
    const { id } = dataset.rows[row];
    if (dataset.ambiguousIds.has(id) || (row >= dataset.corpusSize && corpusIds.has(id))) return fromColumn;
    unmatched.delete(id);
    if (labels.get(id)?.isPicked) picked.add(row);
    return labels.get(id)?.classIndex ?? fromColumn;
  });
  const [first] = unmatched.values();
  if (!first) return { classes, picked, problems: [] };
  const message = `No single row has the id of ${counted(unmatched.size, "gold label")}: ${quotedList([...unmatched.keys()], 3)}. Such labels are kept, but not used.`;
  return { classes, picked, problems: [problem("unmatched-gold", message, { file: GOLD_FILE, line: first.line })] };
}

async function readLabels(
  file: string,
  cells: ClassCells,
): Promise<Map<string, { classIndex: number; isPicked: boolean; line: number }>> {
  const lines = fs.existsSync(file)
    ? readJsonLines(decode(await readBytes(file, GOLD_FILE), GOLD_FILE), GOLD_FILE)
    : [];
  const latest = new Map(
    lines.map(({ value, line }) => {
      const { data } = lineSchema.safeParse(value);
      const location = { file: GOLD_FILE, line };
      if (!data)
        throw new InputError(
          'Each line must have an id and a label, such as {"id": "z12", "label": "SPAM"}.',
          location,
        );
      if (data.version > GOLD_VERSION)
        throw new InputError("A newer LF Lens wrote this line. Update LF Lens to read it.", location);
      return [
        data.id,
        { label: data.label, isPicked: Boolean(data.picked) && foldName(String(data.picked)) !== "random", line },
      ];
    }),
  );
  return new Map(
    [...latest].map(([id, { label, isPicked, line }]) => {
      const classIndex = cells.read(label);
      if (classIndex === undefined)
        throw new InputError(`The label ${cells.describeUnknown(label)}`, { file: GOLD_FILE, line });
      return [id, { classIndex, isPicked, line }];
    }),
  );
}
