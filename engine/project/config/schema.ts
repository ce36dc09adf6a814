import iconv from "iconv-lite";
import * as z from "zod";
import { sum } from "../../analysis/math/arithmetic.ts";
import { dependencyKinds } from "../../core/dependency.ts";
import type { DescribedClass } from "../../core/described-class.ts";
import { limits, TIMEOUTS } from "../../core/limits.ts";
import { foldName, quoted, quotedList } from "../../core/wording.ts";
import { namesNoRelation } from "../../data/candidates/relations.ts";
import { candidatesSchema } from "../../data/candidates/settings.ts";
import { formats } from "../../data/formats/index.ts";
import { notationNames } from "../../data/notation/notation.ts";
import { settingsSchema } from "../../end-model/settings.ts";
import { type LabelModelName, labelModels } from "../../label-model/index.ts";
import { sourceSettings } from "../../sources/index.ts";
import type { LlmSettings } from "../../sources/llm/settings.ts";
import { classIndexOf } from "../../tasks/class-reader.ts";
import type { TaskName } from "../../tasks/index.ts";
import { tasks } from "../../tasks/index.ts";
import { taskFaults } from "./task-faults.ts";

export const CACHE_MEGABYTES = 2000;
export const USUAL_LFS = "lfs/**/*.{ts,js,py,ipynb,lfr}";
export const CONFIG_VERSION = 1;
const ONE_DAY = 86_400;
const SHARE = "Expected a share above 0 and below 1, such as 0.13";
/** How far from 1 the shares of `classBalance` may add up, since people round them. */
const ROUNDING = 0.021;

const name = z.string("Expected a name in quotes").min(1);
const LEAST = "Expected a share from 0 to 1, such as 0.8";
const share = z.number(LEAST).min(0, LEAST).max(1, LEAST);
const least = share.optional();
const paths = z.union([name, z.array(name).min(1)], { error: "Expected a path, a glob, or a list of them" });

const describedClass = z.strictObject({
  name,
  description: z.string().optional().describe("What rows of this class are about, in a sentence."),
  examples: z.array(name).optional().describe("Texts such as rows of this class have."),
});

const fileSettings = {
  format: z.enum(formats).optional().describe("The [format](formats.md) of data files whose names don't tell it."),
  encoding: name
    .refine(
      (encoding) => iconv.encodingExists(encoding),
      'Unknown encoding. Try "utf-8", "utf-16le", "windows-1252" or "gbk"',
    )
    .optional()
    .describe(
      "The encoding of the data files, such as `windows-1252`. By default UTF-8. A file with a byte-order mark, or in UTF-8, is read as that.",
    ),
  columns: z.array(name).min(1).optional().describe("Column names for tables without a header."),
  header: z
    .boolean()
    .optional()
    .describe(
      "Whether a table's first row is a header, where that is in doubt. With `columns`, `true` renames its columns.",
    ),
  quote: z
    .boolean()
    .optional()
    .describe(
      '`false` for tables in which `"` is an ordinary character. `true` confirms that it quotes cells, where that is in doubt.',
    ),
  unpack: z
    .boolean()
    .optional()
    .describe(
      "`false` reads rows as they are, even if they look like an annotation tool's export or an API's reply. `true` confirms an export, where that is in doubt.",
    ),
};

/** The one source of the config's type, its validation, the editor's JSON Schema and docs/config.md. */
export const configSchema = z
  .strictObject({
    corpus: paths.describe(
      "The rows to label: a path, a glob or a list, relative to the project. A glob's files are read in name order. `FILE#NAME` is a sheet, a table, or a variable of a Python script.",
    ),
    classes: z
      .array(
        z.union([name, describedClass], {
          error: 'Expected a name in quotes, or { "name": …, "description": …, "examples": […] }',
        }),
      )
      .min(1)
      .max(limits.classes)
      .describe(
        'The classes, each a name or `{ "name": "refund", "description": "Wants money back", "examples": ["Where is my refund?"] }`. A class\'s index is its place here.',
      ),
    meaning: z
      .boolean()
      .default(false)
      .describe(
        "Whether a source named `meaning` votes by how near a row is to each class's name, description, examples and gold. It also lets the queue, the suggestions and the default end model use the encoder.",
      ),
    task: z
      .enum(Object.keys(tasks) as TaskName[])
      .default("single-label")
      .describe(
        "What a label is. With `single-label`, each row has exactly one of the classes. With `multi-label` it has any number of them as [tags](tags.md), and with `spans` it has [spans of its text](spans.md), each with a class.",
      ),
    classGroups: z
      .record(name, z.array(name).min(2))
      .optional()
      .describe(
        'Names for sets of classes, which LFs may [vote for or against](coarse-votes.md): `{ "animal": ["cat", "dog"] }`.',
      ),
    classValues: z
      .record(z.string(), name)
      .optional()
      .describe(
        'What gold and vote columns call the classes, in place of their indexes: `{ "1": "LOW", "2": "HIGH" }`.',
      ),
    lfs: z
      .union([name, z.array(name)], { error: "Expected a glob or a list of them" })
      .default(USUAL_LFS)
      .describe(
        "Globs of LF files. One that starts with `!` leaves files out. A project with vote columns needs no LF files.",
      ),
    onDemand: z
      .union([name, z.array(name)], { error: "Expected a glob or a list of them" })
      .optional()
      .describe(
        "Globs of LF files that are slow or cost money. They run on command, never while typing, and only they may use the network.",
      ),
    ...sourceSettings,
    timeout: z
      .number()
      .positive()
      .max(ONE_DAY)
      .optional()
      .describe(
        `Seconds that an LF may spend on one row. By default ${TIMEOUTS.usual}, or ${TIMEOUTS.onDemand} in \`onDemand\` files.`,
      ),
    memory: z
      .int()
      .min(256)
      .max(2 ** 24)
      .optional()
      .describe(
        "Megabytes that TypeScript LFs may take, and Python LFs too. By default 4096, or half of the machine's.",
      ),
    cacheSize: z
      .number()
      .min(0)
      .default(CACHE_MEGABYTES)
      .describe(
        "Megabytes that a large corpus's rows and votes, and documents' text, may take in `.lflens/cache`. 0 keeps none.",
      ),
    python: name
      .optional()
      .describe(
        "The interpreter for Python LFs, as a path or a command, where the usual search would find the wrong one.",
      ),
    fields: z
      .strictObject({
        id: name
          .optional()
          .describe("The column that names each row. By default `id`; without it, a hash of the row's content."),
        text: name.optional().describe("The column that LFs get as `row.text`. By default `text`."),
        image: name
          .optional()
          .describe(
            "The column of [pictures](pictures.md): paths from the data file's folder, or pictures inside a Parquet file. On the command line, this key is consent to the download of the image encoder.",
          ),
        label: z
          .union([name, z.literal(false)], { error: "Expected a name in quotes, or false" })
          .optional()
          .describe(
            "The column of gold labels, which LFs never see. By default `label`; with `false`, no column is gold.",
          ),
        bag: name
          .optional()
          .describe(
            "A column that groups rows into [bags](end-models/bags.md). A vote or gold label on any row applies to its whole bag, and the model learns to classify single rows.",
          ),
        spans: z
          .union([z.tuple([name, name]), z.literal(false)], { error: "Expected the names of two columns, or false" })
          .optional()
          .describe(
            "Two columns with the offsets of `row.a` and `row.b` in the text. By default `span1` and `span2`; `false` leaves them plain columns.",
          ),
      })
      .default({})
      .describe("Which columns play which part. Names match in any letter case."),
    ...fileSettings,
    files: z
      .record(z.string(), z.strictObject(fileSettings))
      .optional()
      .describe(
        'Settings for single files, by path or glob, in place of all six keys above: `{ "old.txt": { "format": "tsv", "quote": false } }`.',
      ),
    notation: z
      .record(z.string(), z.enum(notationNames))
      .optional()
      .describe(
        `How columns spell [numbers and dates](data.md#numbers-and-dates), where their cells leave it open: \`{ "opened": "day-first" }\`. Each is one of ${notationNames.map((each) => `\`${each}\``).join(", ")}.`,
      ),
    candidates: candidatesSchema
      .optional()
      .describe("Turns documents into rows that are [pairs of entities](relations.md)."),
    dev: paths
      .optional()
      .describe("Extra rows with gold (true) labels. They score the LFs, and the models learn from them."),
    test: paths.optional().describe("Rows with gold labels that only give final scores."),
    useGold: z
      .boolean()
      .default(true)
      .describe("Whether gold in `corpus`, `dev` and `gold.jsonl` informs the models. With `false`, gold only scores."),
    voteColumns: z
      .array(name)
      .default([])
      .describe(
        "Columns of ready-made votes, each a source like any LF. An array column `votes` gives `votes[0]`, `votes[1]`, …",
      ),
    positive: name
      .optional()
      .describe(
        "The class whose F1 is the score to report and, given gold or `classBalance`, to aim at. Without it, the score is accuracy.",
      ),
    unrelated: name
      .optional()
      .describe(
        "The class of [pairs](relations.md) without a relation, where it has no name such as `NONE` or `OTHER`.",
      ),
    labelModel: z
      .enum(Object.keys(labelModels) as LabelModelName[])
      .default("auto")
      .describe("How votes become probabilities. `auto` goes by the shape of the votes, and says what it chose."),
    dependencies: z
      .array(
        z.strictObject({
          kind: z.enum(dependencyKinds).describe("How `from` depends on `to`."),
          from: name.describe("The LF that resembles, fixes, reinforces or excludes the other."),
          to: name.describe("The other LF."),
        }),
      )
      .default([])
      .describe(
        'LFs that depend on each other, as in `{ "kind": "fixing", "from": "a", "to": "b" }`: a fixes b. The kinds are `similar`, `fixing`, `reinforcing` and `exclusive`.',
      ),
    classBalance: z
      .record(z.string(), z.number(SHARE).gt(0, SHARE).lt(1, SHARE))
      .optional()
      .describe(
        'The known shares of the classes, as in `{ "HAM": 0.87, "SPAM": 0.13 }`. Classes that are left out share the rest.',
      ),
    endModel: settingsSchema
      .prefault({})
      .describe("The classifier that `train` fits to the label model's probabilities."),
    checks: z
      .strictObject({
        coverage: least.describe("The share of rows with a vote."),
        lfCoverage: least.describe("Each LF's coverage."),
        accuracy: least.describe("Each LF's learned accuracy, where it has one."),
        score: least.describe("The labels' accuracy on the gold rows or, with `positive`, their F1."),
        testScore: least.describe("The end model's accuracy on the test rows or, with `positive`, its F1."),
        slices: z
          .union([share, z.record(name, share)], { error: `${LEAST}, or one for each slice's name` })
          .optional()
          .describe("The end model's score on the test rows of every slice, or of each slice that is named."),
        baseline: z
          .union([name, z.int().min(1)], { error: "Expected the folder of an exported model, or the number of a run" })
          .optional()
          .describe("The model that a fall is measured from: an exported model's folder, or a run's number."),
        fall: least.describe("How far the test score may lie below the baseline's. With a baseline, 0 by default."),
        sliceFall: least.describe("How far each slice's test score may lie below the baseline's."),
      })
      .default({})
      .describe("The shares, from 0 to 1, that figures must reach for [`lflens check`](checks.md) to pass."),
    version: z
      .literal(CONFIG_VERSION, {
        error: `This LF Lens reads version ${CONFIG_VERSION}. Update it to open a newer project`,
      })
      .optional()
      .describe("The version of this format. Absent means 1."),
    $schema: z.string().optional().describe("A JSON Schema, for editors other than VS Code."),
  })
  .transform(({ classes, ...rest }) => {
    const describedClasses = classes.map((each): DescribedClass => (typeof each === "string" ? { name: each } : each));
    return { ...rest, classes: describedClasses.map((each) => each.name), describedClasses };
  })
  .superRefine((config, context) => {
    const { classes, classValues, positive, unrelated, fields, voteColumns, dependencies, classBalance, candidates } =
      config;
    const reject = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: "custom", path, message });
    for (const [key, names] of Object.entries({ classes, voteColumns })) {
      const seen = new Set<string>();
      for (const [index, item] of names.entries()) {
        if (seen.has(foldName(item))) reject([key, index], `${quoted(item)} is listed twice, letter case aside`);
        seen.add(foldName(item));
      }
    }
    const known = new Set(classes.map(foldName));
    const requireClass = (path: string[], item: string): void => {
      if (!known.has(foldName(item))) reject(path, `${quoted(item)} is not one of the classes, ${quotedList(classes)}`);
    };
    if (positive !== undefined) requireClass(["positive"], positive);
    else if (candidates && unrelated === undefined && namesNoRelation(classes[1] ?? ""))
      reject(["classes"], `Set "positive" to the class of related pairs, which can hardly be ${quoted(classes[1])}`);
    if (unrelated !== undefined) requireClass(["unrelated"], unrelated);
    if (unrelated !== undefined && foldName(unrelated) === foldName(positive ?? ""))
      reject(["unrelated"], `${quoted(unrelated)} can't be both "positive" and "unrelated"`);
    for (const [value, item] of Object.entries(classValues ?? {})) requireClass(["classValues", value], item);
    for (const item of Object.keys(classBalance ?? {})) requireClass(["classBalance", item], item);
    for (const [path, message] of taskFaults(config)) reject(path, message);
    for (const [group, members] of Object.entries(config.classGroups ?? {}))
      for (const item of members) requireClass(["classGroups", group], item);
    const balanceFault = classBalance && config.task === "single-label" && checkBalance(classBalance, classes.length);
    if (balanceFault) reject(["classBalance"], balanceFault);
    for (const [index, { from, to }] of dependencies.entries())
      if (from === to) reject(["dependencies", index], `${quoted(from)} can't depend on itself`);
    const gold = fields.label ?? "label";
    const seenByLfs = [fields.id ?? "id", fields.text ?? "text", ...voteColumns];
    if (gold && seenByLfs.some((column) => foldName(column) === foldName(gold)))
      reject(
        ["fields", "label"],
        `Column ${quoted(gold)} holds the gold, so it can't also be the id, the text or a vote column`,
      );
    const text = fields.text ?? "text";
    if (
      fields.image &&
      [gold, text, ...voteColumns].some((column) => column && foldName(column) === foldName(fields.image ?? ""))
    )
      reject(
        ["fields", "image"],
        `Column ${quoted(fields.image)} holds the text, the gold or votes, so it can't also hold pictures`,
      );
    if (fields.image && (candidates || fields.spans || config.task === "spans"))
      reject(["fields", "image"], "Pairs and spans are found in texts, and can't have pictures. Leave this key out");
    if (fields.text && [...voteColumns, fields.bag ?? ""].some((column) => foldName(column) === foldName(text)))
      reject(["fields", "text"], `Column ${quoted(text)} holds votes or bags, so it can't also be the text`);
  });

function checkBalance(shares: Record<string, number>, classCount: number): string | undefined {
  const { size } = new Set(Object.keys(shares).map(foldName));
  if (size < Object.keys(shares).length) return "A class is listed twice, letter case aside";
  const total = Number(sum(Object.values(shares)).toFixed(6));
  if (size < classCount)
    return total < 1 ? undefined : `The shares add up to ${total}, which leaves nothing for the other classes`;
  return Math.abs(total - 1) < ROUNDING ? undefined : `The shares add up to ${total}, not to 1`;
}

export type Config = z.output<typeof configSchema> & { llm?: LlmSettings };
export type ConfigFile = z.input<typeof configSchema>;

export function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  return {
    ...z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }),
    allowComments: true,
    allowTrailingCommas: true,
  };
}

export function positiveIndex({ classes, positive }: Pick<Config, "classes" | "positive">): number | undefined {
  return classIndexOf(classes, positive);
}

export function unrelatedIndex({ classes, unrelated }: Pick<Config, "classes" | "unrelated">): number | undefined {
  return classIndexOf(classes, unrelated);
}
