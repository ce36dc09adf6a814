import { Option } from "commander";
import {
  dataWarnings,
  excerpt,
  MOST_NEXT_ROWS,
  nextRowsAsJson,
  percent,
  type QueueOrder,
  queueOrders,
} from "../../../engine/index.ts";
import { countParser, projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { print, tell, tellWarnings } from "../terminal.ts";

const CONTENT_LENGTH = 200;
const CLASSES_SHOWN = 3;

export const nextCommand = projectCommand("next", "show the rows most worth labelling by hand")
  .option("--count <n>", "how many rows", countParser(1, MOST_NEXT_ROWS), 10)
  .addOption(new Option("--by <strategy>", "how to pick the rows (default: a mix of strategies)").choices(queueOrders))
  .option("--json", "print JSON")
  .action(async (dir: string, { count, by, json }: { count: number; by?: QueueOrder; json?: boolean }) => {
    const snapshot = await snapshotOf(dir);
    const { rows } = nextRowsAsJson(snapshot, count, by);
    tellWarnings(dataWarnings(snapshot));
    if (json) return print(JSON.stringify({ rows }));
    if (rows.length === 0) return tell("No row is left to label.");
    for (const { id, text, likeliest, reason } of rows) {
      const classes = likeliest
        .slice(0, CLASSES_SHOWN)
        .map(({ label, probability }) => `${excerpt(label)} ${percent(probability, 0)}`);
      print(`${excerpt(id, CONTENT_LENGTH)}  ${reason}\n  ${excerpt(text, CONTENT_LENGTH)}\n  ${classes.join(" · ")}`);
    }
    const example = { id: rows[0].id, label: rows[0].likeliest[0].label, picked: rows[0].picked };
    tell(`To label a row, add a line to gold.jsonl, such as ${JSON.stringify(example)}`);
  });
