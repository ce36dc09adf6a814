// Each command's options, named as the command line's flags are. The package's types come from here, comments too.
import * as z from "zod";
import {
  endModelNames,
  factSources,
  formats,
  isAsking,
  MOST_NEXT_ROWS,
  MOST_SUGGESTIONS,
  originNamed,
  queueOrders,
  ROW_CHOICES,
  spanFormats,
  starterLanguages,
  taskNames,
  valueKinds,
} from "../../../engine/index.ts";
import { runChoice, runNumber } from "../parse.ts";

const flag = z.boolean().optional();
const text = z.string().min(1, "it is empty");
const texts = z.array(text).min(1, "it is empty");
const orFalse = z.union([text, z.literal(false)], "expected a name, or false for none").optional();
const oneOrMore = z
  .union([text, texts], "expected a string, or an array of strings")
  .transform((given) => [given].flat());
const count = (most: number) => z.int().min(1).max(most).default(10);

export const none = z.object({});

export const open = z.object({
  /** The LLM's key. The default is the environment's LFLENS_LLM_KEY. */
  llmKey: z.string().optional(),
});

export const init = z.object({
  /** The data file, `FILE#SHEET`, a folder or a glob. The default is the one in the folder. */
  data: text.optional(),
  /** The Snorkel script or notebook, or `false` to ignore those in the folder. */
  lfs: orFalse,
  /** Run the part of the script that makes its rows. */
  yes: flag,
  /** What a label is. The default is proposed from the data. */
  task: z.enum(taskNames).optional(),
  /** The column of text, or `false` for a table without text. */
  text: orFalse,
  /** The column of pictures, or `false` to leave them out. */
  image: orFalse,
  /** The column of gold labels, or `false` if there is none. */
  label: orFalse,
  /** The class names. The default is the values of the label column. */
  classes: texts.optional(),
  /** What the label column calls each class, in the order of `classes`. */
  classValues: z.array(z.union([text, z.number().transform(String)])).optional(),
  /** Start from the meaning of the class names. Later calls then download a sentence encoder. */
  meaning: flag,
  /** The language of the starter LFs. */
  language: z.enum(starterLanguages).optional(),
  /** Find certain values of this kind in each document. `classes` names them. */
  find: z.enum(valueKinds).optional(),
  /** The types of entity to pair, in documents with mentions. */
  pair: z.tuple([text, text]).optional(),
  /** The class of related pairs, or the one whose F1 is the score. */
  positive: text.optional(),
  /** The class of pairs without a relation, if there are more than two classes. */
  unrelated: text.optional(),
  /** Column names, for a file without a header. */
  columns: texts.optional(),
  /** Whether the first row is a header, whatever it looks like. */
  header: flag,
  /** The format, where the file's name doesn't tell it. */
  format: z.enum(formats).optional(),
  /** The file's encoding, such as "windows-1252". */
  encoding: text.optional(),
  /** With `false`, " is an ordinary character. */
  quote: flag,
});

const asking = z.object({
  /** First run the on-demand LFs on the rows that they haven't answered, which may cost money. */
  ask: flag,
  /** Like `ask`, but ask each on-demand LF about at most this many more rows. */
  sample: z.int().min(0).optional(),
  /** Like `ask`, but ask only about rows that no other LF covers, or whose label is uncertain. */
  only: z.enum(ROW_CHOICES).optional(),
  /** After an edit to an on-demand LF, go on using the answers from before the edit. */
  keepAnswers: flag,
  /** After an edit to an on-demand LF, ask again in place of using the earlier answers. */
  askAgain: flag,
  /** Set all stored answers aside, and ask about every row again. */
  askAllAgain: flag,
  /** Undo `keepAnswers`. */
  undoKeep: flag,
  /** Apply the options for asking only to these on-demand LFs. */
  lf: oneOrMore.optional(),
  /** Let rows and the key go to these hosts of "llm.url". */
  allowHost: oneOrMore
    .refine((hosts) => hosts.every(originNamed), "expected a host, such as api.example.com or http://10.0.0.5:8080")
    .transform((hosts) => hosts.flatMap((host) => originNamed(host) ?? []))
    .optional(),
});

const onSpark = z.object({
  /** Run on this Apache Spark master, such as "local[*]" or "spark://host:7077". */
  spark: text.optional(),
  /** Spark's own settings. */
  sparkConf: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
});

const lines = z.object({
  /** A .jsonl or .csv file or, on Spark, a folder or a URL. Without it, the result holds the rows. */
  out: text.optional(),
});

const withColumns = z.object({
  /** Add the rows' own columns. */
  withColumns: flag,
});

const spanFormat = z.object({
  /** Write spans to `out` in another tool's format. A .conll, .bilou or .pubtator file needs no option. */
  format: z.enum(spanFormats).optional(),
});

const modelChoice = runChoice.extend({
  /** Use the model that `export` wrote to this folder, in place of the project's. */
  from: text.optional(),
});

type Combined = z.output<typeof asking> &
  z.output<typeof onSpark> & { fill?: boolean; run?: number; from?: string; input?: string; out?: string };

const IMPLY_ASK = ["sample", "only", "askAgain", "askAllAgain"] as const;
const CONFLICTS: [keyof Combined, (keyof Combined)[]][] = [
  ["keepAnswers", ["askAgain", "askAllAgain"]],
  ["undoKeep", ["keepAnswers", "ask", ...IMPLY_ASK]],
  ["spark", ["keepAnswers", "undoKeep", "lf", "ask", ...IMPLY_ASK, "fill"]],
];

const isGiven = (value: unknown): boolean => value !== undefined && value !== false;

/** Refuses options that contradict each other, and sets `ask` where another option implies it. */
function checkTogether({ value: options, issues }: z.core.ParsePayload<Combined>): void {
  const refuse = (message: string): unknown => issues.push({ code: "custom", message, input: options });
  for (const [name, others] of CONFLICTS)
    for (const other of others)
      if (isGiven(options[name]) && isGiven(options[other])) refuse(`"${name}" can't be used with "${other}"`);
  const implying = IMPLY_ASK.find((name) => isGiven(options[name]));
  if (implying && options.ask === false) refuse(`"${implying}" asks, and "ask" is false`);
  if (implying) options.ask = true;
  if (options.lf && !isAsking(options)) refuse('"lf" needs an option such as "ask" or "keepAnswers"');
  if (options.sparkConf && !options.spark) refuse('"sparkConf" needs "spark"');
}

const hasOneModel = [
  ({ from, run }: Combined) => from === undefined || run === undefined,
  `"from" can't be used with "run"`,
] as const;

const hasSparkOutput = [
  ({ spark, out }: Combined) => !spark || out,
  '"spark" needs "out", a folder for Parquet files',
] as const;

export const stats = asking.extend(onSpark.shape).check(checkTogether);

export const explain = z.object({ id: z.union([z.string(), z.number().transform(String)], "expected a row's id") });

export const next = z.object({
  /** How many rows. The default is 10. */
  count: count(MOST_NEXT_ROWS),
  /** How to pick the rows. The default is a mix of strategies. */
  by: z.enum(queueOrders).optional(),
});

export const suggest = z.object({
  /** How many at most. The default is 10. */
  count: count(MOST_SUGGESTIONS),
});

export const check = z.object({
  /** Measure falls from the run with this number, or from the model that `export` wrote to this folder. */
  baseline: z.union([runNumber, text], "expected a run's number, or a folder").optional(),
});

export const drift = modelChoice
  .extend({
    /** The new rows, as a file in any corpus format. */
    input: text,
    /** The highest chance of a false alarm. The default is 0.01. */
    falseAlarmRate: z.number().optional(),
    /** The smallest move that counts, as Cohen's h. The default is 0.2. */
    leastEffect: z.number().optional(),
  })
  .refine(...hasOneModel);

export const report = z.object({
  /** An .html file. */
  out: text,
});

export const label = z
  .object({
    ...{ ...asking.shape, ...onSpark.shape, ...lines.shape, ...withColumns.shape, ...spanFormat.shape },
    /** Use the trained end model where no LF votes. */
    fill: flag,
    /** Fill with this run's model, even if the project has changed since. */
    run: runNumber.optional(),
  })
  .refine(({ fill, run }) => fill !== false || run === undefined, '"run" fills, and "fill" is false')
  .overwrite((options) => ({ ...options, fill: options.fill ?? options.run !== undefined }))
  .check(checkTogether)
  .refine(...hasSparkOutput);

export const votes = asking.extend(lines.shape).check(checkTogether);

export const facts = z
  .object({
    ...{ ...lines.shape, ...runChoice.shape },
    /** New documents to read with the end model, in place of the corpus. */
    input: text.optional(),
    /** What labels the pairs. The default is the end model if one is trained, or else the votes. */
    from: z.enum(factSources).optional(),
    /** Leave out facts that are less likely. */
    least: z.number().min(0).max(1).optional(),
  })
  .refine(({ from, input }) => !(from === "votes" && input), '"input" is read by the end model, and the votes use none')
  .refine(({ from, run }) => !(from === "votes" && run), '"run" names an end model, and the votes use none');

export const train = asking
  .extend({
    /** The kind of end model. The default is that of "endModel" in lflens.json. */
    model: z.enum(endModelNames).optional(),
  })
  .check(checkTogether);

export const run = z.object({ number: runNumber });

export const predict = z
  .object({
    /** The rows, as a file in any corpus format. */
    input: text,
    ...{ ...onSpark.shape, ...lines.shape, ...withColumns.shape, ...spanFormat.shape, ...modelChoice.shape },
  })
  .check(checkTogether)
  .refine(...hasOneModel)
  .refine(...hasSparkOutput);

export const exported = runChoice.extend({
  /** A new folder, or one with an earlier export. */
  out: text,
});
