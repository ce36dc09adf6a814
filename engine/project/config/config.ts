import fs from "node:fs";
import path from "node:path";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type * as z from "zod";
import { attempt } from "../../core/attempt.ts";
import type { Location } from "../../core/location.ts";
import { nearMatch } from "../../core/near-match.ts";
import { InputError } from "../../core/problem.ts";
import type { Respelling } from "../../core/quick-fix.ts";
import { nearest, quoted } from "../../core/wording.ts";
import { readBytes } from "../../data/files/bytes.ts";
import { decode, LINE_END } from "../../data/files/decode.ts";
import { createTask } from "../../tasks/index.ts";
import type { Task } from "../../tasks/task.ts";
import { type Config, type ConfigFile, configJsonSchema, configSchema } from "./schema.ts";

export const CONFIG_FILE = "lflens.json";

export interface LoadedConfig {
  config: Config;
  task: Task;
  /** Where a key is written, or the nearest thing to it that is. */
  locate(...key: PropertyKey[]): Location;
}

export class ConfigError extends InputError {
  constructor(
    reason: string,
    override readonly location: Location,
    readonly quickFix?: Respelling,
  ) {
    super(reason, location);
  }
}

export async function readConfig(root: string): Promise<LoadedConfig> {
  const file = path.join(root, CONFIG_FILE);
  if (!fs.existsSync(file)) {
    const parent = path.dirname(root);
    const advice = fs.existsSync(path.join(parent, CONFIG_FILE))
      ? `Did you mean the folder ${parent}?`
      : 'Run "lflens init" to start a project.';
    throw new InputError(`There is no ${CONFIG_FILE} in ${root}. ${advice}`);
  }
  return parseConfig(decode(await readBytes(file, CONFIG_FILE), CONFIG_FILE));
}

export function parseConfig(text: string): LoadedConfig {
  const locateOffset = (offset: number): Location => {
    const lines = text.slice(0, offset).split(LINE_END);
    return { file: CONFIG_FILE, line: lines.length, column: lines[lines.length - 1].length };
  };
  const tree = parseJson(text, locateOffset);
  const locate = (...key: PropertyKey[]): Location => {
    const node = findNodeAtLocation(tree, key as string[]);
    if (!node) return locate(...key.slice(0, -1));
    return locateOffset(node.parent?.type === "property" ? node.parent.offset : node.offset);
  };

  const written = getNodeValue(tree);
  const result = configSchema.safeParse(written, { reportInput: true });
  if (result.success) return { config: result.data, task: createTask(result.data), locate };
  // Report the likeliest root cause: a newer version brings unknown keys, and a misspelt key leaves one missing.
  const issues = result.error.issues.flatMap(causesOf);
  const issue =
    issues.find(({ path: [key] }) => key === "version") ??
    issues.find(({ code }) => code === "unrecognized_keys") ??
    issues[0];
  throw new ConfigError(
    describeIssue(issue),
    locate(...issue.path, ...(issue.code === "unrecognized_keys" ? [issue.keys[0]] : [])),
    respellingOf(issue, written),
  );
}

/** An object with a name is meant as a described class, so the fault is inside it. */
function causesOf(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union" || issue.path[0] !== "classes" || !Object(issue.input).name) return [issue];
  return issue.errors[1].map((cause) => ({ ...cause, path: [...issue.path, ...cause.path] }));
}

function parseJson(text: string, locateOffset: (offset: number) => Location): Node {
  const errors: ParseError[] = [];
  const tree = attempt(RangeError, () => parseTree(text, errors, { allowTrailingComma: true }));
  if (tree instanceof Error) throw new InputError("The file is nested too deeply to be a config.", locateOffset(0));
  if (tree && errors.length === 0) return tree;
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new InputError(`This is not valid JSON: ${cause}.`, locateOffset(errors[0].offset));
}

/** The keys that may stand where the unknown one does, and the one of them that it belongs under, if any. */
function keysAround(issue: z.core.$ZodIssueUnrecognizedKeys): { known: string[]; owner?: string } {
  const { properties = {} } = issue.path.reduce((schema, key) => {
    const inner = Object(schema.items ?? schema.properties?.[String(key)] ?? schema.additionalProperties);
    return inner.anyOf?.find((option: object) => "properties" in option) ?? inner;
  }, configJsonSchema());
  const known = Object.keys(properties);
  return { known, owner: known.find((key) => Object.hasOwn(Object(properties[key]).properties ?? {}, issue.keys[0])) };
}

function respellingOf(issue: z.core.$ZodIssue, written: ConfigFile): Respelling | undefined {
  const at = issue.path as Respelling["path"];
  const respell = (
    part: Respelling["part"],
    path: typeof at,
    from: unknown,
    known: string[],
  ): Respelling | undefined => {
    if (typeof from !== "string") return undefined;
    const to = nearMatch(from, known);
    return to === undefined ? undefined : { kind: "respell", part, path, from, to };
  };
  if (issue.code === "unrecognized_keys") {
    const { known, owner } = keysAround(issue);
    return owner ? undefined : respell("key", [...at, issue.keys[0]], issue.keys[0], known);
  }
  if (issue.code === "invalid_value")
    return respell(
      "value",
      at,
      issue.input,
      issue.values.filter((value) => typeof value === "string"),
    );
  // The schema's own checks run only once every key has the right type.
  if (issue.code !== "custom") return undefined;
  const classes = written.classes.map((each) => (typeof each === "string" ? each : each.name));
  if (at[0] === "positive") return respell("value", at, written.positive, classes);
  return at[0] === "classBalance" ? respell("key", at, at[1], classes) : undefined;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") {
    const { known, owner } = keysAround(issue);
    const guess = owner ? `${owner}.${issue.keys[0]}` : nearest(issue.keys[0], known);
    return `Unknown key ${quoted([...issue.path, issue.keys[0]].join("."))}. The nearest known key is ${quoted(guess)}.`;
  }
  if (issue.path.length === 0)
    return 'The config must be an object, such as { "corpus": "data.csv", "classes": ["NO", "YES"] }.';
  const key = quoted(issue.path.filter((part) => typeof part === "string").join("."));
  if (issue.input === undefined && issue.code !== "custom") return `The key ${key} is missing.`;
  return `In ${key}: ${issue.message}.`;
}
