import { readTable, tableFormatOf } from "../corpus/read-table.ts";
import { toRows } from "../corpus/rows.ts";
import { inferSchema } from "../corpus/schema.ts";
import { findColumn, type ReadOptions } from "../corpus/table.ts";
import { describeProblem, InputError } from "../problem.ts";
import { checkpoint, type Task } from "../task.ts";
import { quotedList } from "../wording.ts";
import { modelAnswer, writeAnswers } from "./answers.ts";
import { readConfig } from "./config.ts";
import type { Config } from "./config-schema.ts";
import { readOptions } from "./dataset.ts";
import type { Written } from "./export.ts";
import { Output } from "./output.ts";
import { ownColumns } from "./own-columns.ts";
import { loadLatestModel } from "./runs.ts";

export interface PredictOptions {
  input: string;
  out: string;
  /** Add the rows' own columns. */
  withColumns?: boolean;
}

/** Needs neither the corpus nor the LFs: only the saved model. */
export async function predictFile(
  root: string,
  { input, out, withColumns }: PredictOptions,
  task: Task,
): Promise<Written> {
  await checkpoint(task, "Loading the end model");
  const { config } = await readConfig(root);
  const model = await loadLatestModel(root);
  const output = new Output(out, root, config, [input, ...model.codeFiles]);
  const table = await readTable(root, input, optionsFor(input, config));
  if (table.records.length === 0)
    throw new InputError("The file is empty: it has no rows of data.", { file: table.file });

  const { id, text = "text" } = config.fields;
  // Plain text files, and many hand-made ones, call the column "text" whatever the corpus calls it.
  const textColumn = [text, "text"].find((name) => findColumn(table.columns, name) >= 0) ?? text;
  const idColumn = id !== undefined && findColumn(table.columns, id) >= 0 ? id : undefined;
  const { schema } = inferSchema([table], { ...config.fields, id: idColumn, text: textColumn }, []);
  const rows = toRows([table], schema);
  const written = await writeAnswers(
    output,
    rows,
    (row) => modelAnswer(model.predict(row)),
    model.classes,
    task,
    withColumns ? ownColumns([table], schema) : undefined,
  );

  const warnings = table.problems.map(describeProblem);
  if (rows.length === 1 && !table.separator && !tableFormatOf(input) && rows[0].text.trim().includes("\n"))
    warnings.push(
      'A plain text file is one row. For a row on each line, make it a .tsv file whose first line is "text".',
    );
  if (JSON.stringify(model.classes) !== JSON.stringify(config.classes))
    warnings.push(
      `The model has the classes that it was trained for, ${quotedList(model.classes)}. Train again for the present ones.`,
    );
  return { ...written, warnings };
}

/** What the config says of the corpus's format doesn't hold for a file that is plainly in another. */
function optionsFor(input: string, config: Config): ReadOptions {
  const corpusFormat = tableFormatOf([config.corpus].flat()[0]) ?? config.format;
  const isOther = ![undefined, corpusFormat].includes(tableFormatOf(input));
  return { ...readOptions(config), ...(isOther && { format: undefined, quote: undefined }) };
}
