// Runners of code on a few rows in many parts, as if the corpus were large.
import path from "node:path";
import { onTestFinished } from "vitest";
import { RowsInMemory } from "../../../engine/data/store/row-store.ts";
import { GuestRunner } from "../../../engine/sources/guest/runner.ts";
import { pythonLanguage } from "../../../engine/sources/python/language.ts";
import { typeScriptLanguage } from "../../../engine/sources/typescript/language.ts";
import { Cache } from "../../../engine/storage/cache.ts";
import { votesOf } from "../engine.ts";

/** `lf` takes an expression that gives a class index or -1, in which `x` is the row. */
export const TYPESCRIPT = {
  name: "TypeScript",
  file: "lfs/rules.ts",
  create: typeScriptLanguage,
  head: 'import fs from "node:fs";\nimport { lf } from "lflens";\n',
  lf: (name, vote) => `export const ${name} = lf((x) => ${vote});\n`,
};
export const PYTHON = {
  name: "Python",
  file: "lfs/rules.py",
  create: pythonLanguage,
  head: "import os\nfrom snorkel.labeling import labeling_function\n",
  lf: (name, vote) => `@labeling_function()\ndef ${name}(x):\n    return ${vote}\n`,
};

/** Row 7 is { id: "r7", text: "text 7", n: 7 }. `sent` lists the parts that have been asked for. */
class SmallParts extends RowsInMemory {
  sent = [];

  constructor(count, perPart, digest) {
    super(
      Array.from({ length: count }, (_, n) => ({ id: `r${n}`, text: `text ${n}`, n })),
      digest,
    );
    this.parts.length = 0;
    for (let start = 0; start < count; start += perPart)
      this.parts.push({ start, length: Math.min(perPart, count - start), bytes: 2 ** 20 });
  }

  packed(part) {
    this.sent.push(part);
    return super.packed(part);
  }
}

/** `run` takes the editor's text, if any. `children` are the workers that have been started. */
export function openRunner(language, root, { count = 12, perPart = 2, digest, limits, others = [], ...settings } = {}) {
  const [rows, file, children] = [new SmallParts(count, perPart, digest), path.join(root, language.file), []];
  const context = {
    ...{
      root,
      rows,
      trusted: true,
      hasPairs: false,
      aliases: {},
      corpus: { columns: [], withheld: [], isBare: false, paths: { corpus: [], dev: [], test: [] }, stores: [] },
      answers: { shape: "one", classes: ["HAM", "SPAM"], groups: [] },
      timeout: 60,
      isLive: false,
    },
    ...{
      log() {},
      explain() {},
      python: { askEditor: async () => undefined },
      locate: () => ({ file: "lflens.json" }),
    },
    cache: new Cache(path.join(root, ".lflens/cache"), 2 ** 24),
    ...settings,
  };
  const guest = language.create(context);
  const launch = (options) => {
    const launched = guest.launch(options);
    children.push(launched.child);
    return launched;
  };
  const runner = new GuestRunner(
    context,
    { ...guest, launch },
    { workers: 1, megabytes: 2000, keptMegabytes: 100, ...limits },
  );
  onTestFinished(() => runner.close());
  const run = async (text?, job = {}) => {
    const ran = new Set();
    const report = ({ message }) => {
      if (message.startsWith("Running ")) ran.add(message.slice("Running ".length));
      job.report?.(message);
    };
    const unsaved = new Map(text === undefined ? [] : [[file, language.head + text]]);
    await runner.run({ files: [...others.map((name) => path.join(root, name)), file], unsaved }, { ...job, report });
    const { lfs, problems } = runner.result();
    return {
      lfs,
      votes: votesOf({ lfs, dataset: { rows } }),
      problems: problems.map(({ code, message }) => `${code} ${message}`),
      sent: rows.sent.splice(0).sort((a, b) => a - b),
      ran: [...ran].sort(),
    };
  };
  return { runner, run, children };
}

/** As one run of the command line. */
export async function runOnce(language, root, options?) {
  const { runner, run } = openRunner(language, root, options);
  return run().finally(() => runner.close());
}
