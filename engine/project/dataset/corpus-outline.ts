import { fileColumnsOf } from "../../data/columns/file-columns.ts";
import { splitPart } from "../../data/files/data-path.ts";
import { nameOf } from "../../data/files/urls.ts";
import type { Schema } from "../../data/schema.ts";
import type { Table } from "../../data/table.ts";
import type { CorpusOutline } from "../../sources/lf-files/runner.ts";
import { matchPatternsAndUrls } from "../config/find-urls.ts";
import type { Config } from "../config/schema.ts";
import { frameOf } from "./frames/frame-path.ts";
import { storedFrames } from "./frames/frame-store.ts";

/** Describes the data for languages that must show LFs a row as the user's own script would. `heads` are the corpus's. */
export function outlineCorpus(
  root: string,
  config: Config,
  heads: Table[],
  schema: Schema,
  listedUrls: string[] = [],
): CorpusOutline {
  const columns = fileColumnsOf(heads, schema);
  const [corpus, dev, test] = [config.corpus, config.dev, config.test].map((patterns) =>
    matchPatternsAndUrls(root, patterns, listedUrls).flatMap(({ files }) =>
      files.map((each) => ({ file: nameOf(root, splitPart(each).file), variable: frameOf(each)?.variable })),
    ),
  );
  const stores = storedFrames(root, config).flatMap(({ store, manifest }) =>
    manifest ? store.folderOf(manifest) : [],
  );
  return {
    columns,
    withheld: [schema.label, ...columns.flatMap(({ name, key }) => (key ? [] : name))],
    isBare: heads.every(({ isBare }) => isBare),
    hasQuotes: [config, ...Object.values(config.files ?? {})].every(({ quote }) => quote !== false),
    paths: { corpus, dev, test },
    stores,
  };
}
