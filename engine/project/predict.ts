import { readTable } from "../corpus/read-table.ts";
import { toRows } from "../corpus/rows.ts";
import { findColumn } from "../corpus/table.ts";
import { describeProblem, InputError } from "../problem.ts";
import { checkpoint, mapInSteps, type Task } from "../task.ts";
import { modelAnswer, writeAnswers } from "./answers.ts";
import { readConfig } from "./config.ts";
import { readOptions } from "./dataset.ts";
import { summariseAnswers, type Written } from "./export.ts";
import { Output } from "./output.ts";
import { loadLatestModel } from "./runs.ts";

/** Needs neither the corpus nor the LFs: only the saved model. */
export async function predictFile(root: string, input: string, out: string, task: Task): Promise<Written> {
  await checkpoint(task, "Loading the end model");
  const { config } = await readConfig(root);
  const model = await loadLatestModel(root);
  const output = new Output(out, root, config, [input, ...model.codeFiles]);
  const format = config.format === "text" ? undefined : config.format;
  const table = await readTable(root, input, { ...readOptions(config), format });
  if (table.records.length === 0) throw new InputError("The file is empty: it has no rows.", { file: table.file });

  const { id = "id", text = "text" } = config.fields;
  // Plain text files, and many hand-made ones, call the column "text" whatever the corpus calls it.
  const textColumn = [text, "text"].find((name) => findColumn(table.columns, name) >= 0) ?? text;
  const rows = toRows([table], { id, text: textColumn, label: "", columns: [] });
  const answers = await mapInSteps(rows, task, "Predicting", (row) => modelAnswer(model.predict(row)));
  await writeAnswers(output, rows, answers, model.classes, task);
  return { ...summariseAnswers(output, answers), warnings: table.problems.map(describeProblem) };
}
