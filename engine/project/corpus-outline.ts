import { splitPart } from "../corpus/data-path.ts";
import { fileColumnsOf } from "../corpus/file-columns.ts";
import type { Schema } from "../corpus/schema.ts";
import type { Table } from "../corpus/table.ts";
import { relativePath } from "../files.ts";
import type { CorpusOutline } from "../runners/runner.ts";
import type { Config } from "./config-schema.ts";
import { matchPatterns } from "./find-files.ts";
import { frameOf, framesOf } from "./frames/frame-path.ts";
import { FrameStore } from "./frames/frame-store.ts";

/** `heads` are those of the corpus's files. */
export function outlineCorpus(root: string, config: Config, heads: Table[], schema: Schema): CorpusOutline {
  const columns = fileColumnsOf(heads, schema);
  const [corpus, dev, test] = [config.corpus, config.dev, config.test].map((patterns) =>
    matchPatterns(root, patterns).flatMap(({ files }) =>
      files.map((each) => ({ file: relativePath(root, splitPart(each).file), variable: frameOf(each)?.variable })),
    ),
  );
  const stores = [...framesOf(root, config)].flatMap(([script, variables]) => {
    const store = new FrameStore(root, script);
    const manifest = store.manifest(variables);
    return manifest ? store.folderOf(manifest) : [];
  });
  return {
    columns,
    withheld: [schema.label, ...columns.flatMap(({ name, key }) => (key ? [] : name))],
    isBare: heads.every(({ isBare }) => isBare),
    hasQuotes: [config, ...Object.values(config.files ?? {})].every(({ quote }) => quote !== false),
    paths: { corpus, dev, test },
    stores,
  };
}
