import { Option } from "commander";
import {
  counted,
  dataWarnings,
  excerpt,
  MOST_NEXT_ROWS,
  nextRowsAsJson,
  percent,
  type QueueOrder,
  queueOrders,
  quoted,
} from "../../../engine/index.ts";
import { countParser, projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { print, tell, tellWarnings } from "../terminal.ts";

const CONTENT_LENGTH = 200;
const CLASSES_SHOWN = 3;
const SPANS_SHOWN = 5;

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
    for (const row of rows) {
      const content = [row.picture ?? [], row.text].flat().map((line) => excerpt(line, CONTENT_LENGTH));
      print([`${excerpt(row.id, CONTENT_LENGTH)}  ${row.reason}`, ...content, offersOf(row).join(" · ")].join("\n  "));
    }
    const example = { id: rows[0].id, [snapshot.task.labelKey]: exampleOf(rows[0]), picked: rows[0].picked };
    tell(`To label a row, add a line to gold.jsonl, such as ${JSON.stringify(example)}`);
  });

type NextRow = ReturnType<typeof nextRowsAsJson>["rows"][number];

function offersOf({ likeliest, labels = [], spans }: NextRow): string[] {
  if (spans?.length === 0) return ["no span is proposed"];
  if (spans) {
    const shown = spans
      .slice(0, SPANS_SHOWN)
      .map(({ start, end, label, text }) => `${excerpt(label)} ${quoted(text)} ${start}–${end}`);
    return spans.length > shown.length ? [...shown, counted(spans.length - shown.length, "more span")] : shown;
  }
  return likeliest
    .filter(({ label }, place) => place < CLASSES_SHOWN || labels.includes(label))
    .map(
      ({ label, probability }) => `${labels.includes(label) ? "✓ " : ""}${excerpt(label)} ${percent(probability, 0)}`,
    );
}

/** A list is the whole of what the votes propose, since a line with a part of it would deny the rest. */
function exampleOf({ likeliest, labels, spans }: NextRow): unknown {
  return spans?.map(({ start, end, label }) => ({ start, end, label })) ?? labels ?? likeliest[0].label;
}
