import path from "node:path";
import { Option } from "commander";
import {
  classTableOf,
  describeRun,
  describeSliceScores,
  endModelNames,
  excerpt,
  modelsIn,
  READABLE_REPORT,
  type TestReport,
  type TrainOptions,
  train,
  trainingAsJson,
  withInterval,
} from "../../../engine/index.ts";
import { type AskOptions, askingCommand } from "../asking.ts";
import { snapshotOf } from "../project.ts";
import { job, newTable, print, printable, tell, tellWarnings } from "../terminal.ts";

const MOST_CLASSES = 20;

export const trainCommand = askingCommand("train", "fit the label model and an end model, and save them under .lflens/")
  .addOption(
    new Option("--model <name>", "the kind of end model (default: endModel in lflens.json)").choices(endModelNames),
  )
  .option("--json", "print the result as JSON")
  .action(async (dir: string, { json, ...options }: { json?: boolean } & TrainOptions & AskOptions) => {
    // Only a model that the user has named needs a download, and naming it is agreeing.
    const summary = await train(await snapshotOf(dir, options), { ...options, mayDownload: true }, job);
    const { run, report } = summary;
    if (json) print(JSON.stringify(trainingAsJson(summary)));
    else print(printable([...describeRun(summary), ...(report.test ? compareModels(report.test) : [])].join("\n")));
    tellWarnings(summary.warnings);
    tell(`Saved the run in ${run}.`);
    if (json) return;
    tell(`Its full report is ${path.join(dir, run, READABLE_REPORT)}.`);
    tell('Next, run "lflens predict" to classify new rows, or "lflens label" to write the labels of the corpus.');
  });

/** The caveats stay beside the scores, which could mislead without them. */
function compareModels(test: TestReport): string[] {
  const scores = modelsIn(test).map(({ name, scores: [onAllRows] }) => `${name} ${withInterval(onAllRows)}`);
  return [
    `The ${test.measure}, with 90% intervals: ${scores.join(", ")}.`,
    ...test.caveats,
    ...describeClasses(test),
    ...describeSliceScores(test),
  ];
}

/** A micro F1 hides a class that the model never finds. */
function describeClasses({ classes }: TestReport): string[] {
  if (!classes) return [];
  const commonest = new Set(classes.toSorted((a, b) => b.gold - a.gold).slice(0, MOST_CLASSES));
  const { head, lines } = classTableOf(classes.filter((each) => commonest.has(each)));
  const table = newTable(head.slice(0, 1), head.slice(1));
  table.push(...lines.map(([name, ...figures]) => [excerpt(name, 40), ...figures]));
  const more = `These are the ${MOST_CLASSES} commonest classes; the full report has all.`;
  return [table.toString(), ...(classes.length > MOST_CLASSES ? [more] : [])];
}
