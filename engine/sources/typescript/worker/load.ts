import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { groupBy } from "../../../core/grouping.ts";
import type { Row } from "../../../core/row.ts";
import { type Definition, HOST } from "../protocol.ts";
import { SPAN_HELPERS } from "../sdk/bundled.ts";
import * as sdk from "../sdk/index.ts";
import type { MeaningHelpers } from "../sdk/meaning.ts";
import type { SpanHelpers } from "../sdk/spans.ts";
import { BUNDLE_NAME, framesOf } from "./thrown.ts";
import { voteOfSlice } from "./vote.ts";

export type LfFunction = (row: Row) => unknown;

export interface LoadedFile {
  definitions: Definition[];
  /** The LFs themselves, in the order of `definitions`. */
  functions: LfFunction[];
}

type Exports = Record<string, unknown>;

const MOST_NESTING = 8;

export async function importPackages(names: string[]): Promise<Record<string, Exports>> {
  const imported: Record<string, Exports> = {};
  for (const name of names) {
    const namespace = await import(isBuiltin(name) ? name : pathToFileURL(name).href);
    // Node finds only some names of a CommonJS package, where TypeScript users expect all of them.
    const main = namespace.default;
    imported[name] = { ...main, ...namespace, default: main?.__esModule && "default" in main ? main.default : main };
  }
  return imported;
}

/** Runs a bundle's top level, and finds the LFs that it makes. */
export async function loadBundle(
  file: string,
  body: string,
  packages: Record<string, Exports>,
  meaning: MeaningHelpers,
  spans: SpanHelpers,
  atStatement: (statement: number) => void,
): Promise<LoadedFile> {
  const made = new Map<unknown, { definition: Definition; lfFunction: LfFunction }>();
  const makerOf =
    (isSlice: boolean, usage: string) =>
    (...args: unknown[]): LfFunction => {
      const [name, given] = (args.length > 1 ? args : [undefined, args[0]]) as [string | undefined, LfFunction];
      if (typeof given !== "function" || (args.length > 1 && (typeof name !== "string" || name.trim() === "")))
        throw new Error(usage);
      const callable: LfFunction = (row) => given(row);
      made.set(callable, {
        lfFunction: isSlice ? (row) => voteOfSlice(given(row)) : given,
        definition: { name, isSlice, exportName: undefined, ordinal: 0, frames: framesOf(new Error().stack) },
      });
      return callable;
    };
  const lf = makerOf(false, "lf takes a function, or a name and a function, as in lf((row) => null).");
  const slice = makerOf(true, "slice takes a function, or a name and a function, as in slice((row) => true).");
  const knownPairs: typeof sdk.knownPairs = (...args) => lf(sdk.knownPairs(...args)) as never;
  const spanLfs = SPAN_HELPERS.map((name) => [name, (...args: never[]) => lf(Reflect.apply(spans[name], spans, args))]);
  const source = `"use strict"; return async () => {\n${body}\n}`;
  // V8 would keep a script, and so every version that has been typed.
  const evaluate = vm.compileFunction(source, [HOST, "require"], { filename: BUNDLE_NAME, lineOffset: -1 });
  const host = { ...sdk, ...meaning, ...Object.fromEntries(spanLfs), lf, slice, knownPairs, packages, atStatement };
  atStatement(0);
  const exported: unknown = await evaluate(host, createRequire(file))();

  const byName = made.has(exported) || Array.isArray(exported) ? { default: exported } : (exported ?? {});
  const found = Object.entries(byName).flatMap(([exportName, value]) => {
    const held = findLfs(value, exportName === "default" ? path.parse(file).name : exportName, made);
    // Fingerprints hold the ordinal, so slices are counted apart from LFs.
    const kinds = groupBy(held, (each) => made.get(each.value)?.definition.isSlice);
    return [...kinds.values()].flatMap((alike) => alike.map((each, ordinal) => ({ ...each, exportName, ordinal })));
  });
  // An LF that is exported both alone and in an array is one LF, and takes the plainer name.
  for (const { value, name, exportName, ordinal } of found.sort((a, b) => a.depth - b.depth)) {
    const definition = made.get(value)?.definition;
    if (definition && definition.exportName === undefined)
      Object.assign(definition, { name: definition.name ?? name, exportName, ordinal });
  }
  const all = [...made.values()];
  return { definitions: all.map(({ definition }) => definition), functions: all.map(({ lfFunction }) => lfFunction) };
}

interface Found {
  value: unknown;
  name: string;
  depth: number;
}

function findLfs(
  value: unknown,
  name: string,
  lfs: Map<unknown, unknown>,
  seen = new Set<unknown>(),
  depth = 0,
): Found[] {
  if (lfs.has(value)) return [{ value, name, depth }];
  if (typeof value !== "object" || value === null || seen.has(value) || depth > MOST_NESTING) return [];
  seen.add(value);
  if (Array.isArray(value))
    return value.flatMap((item, index) => findLfs(item, `${name}[${index}]`, lfs, seen, depth + 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return [];
  return Object.entries(value).flatMap(([key, item]) => findLfs(item, key, lfs, seen, depth + 1));
}
