// npm's tarball, installed outside the checkout with only its declared dependency.
import path from "node:path";
import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { comments } from "../../support/comments.ts";
import { writeFiles } from "../../support/folders.ts";
import { installPackage } from "../../support/installed-package.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";

let installed: ReturnType<typeof installPackage>;

beforeAll(() => {
  installed = installPackage();
  writeFiles(installed.folder, comments(under("tiny", tinyEncoder()), { endModel: { encoder: "tiny" } }));
  return installed.remove;
}, 240_000);

const NAMES = `LfLensError NO_ENTITY against alignedHorizontally alignedVertically between caption cellText columnHeader
  dictionarySpans distance heading initProject isLike knownPairs left lf loadModel mentionPairs openProject order page
  patternSpans placeOf right rowText sameCell sameColumn samePage sameRow sameSentence sameTable sentence similarity slice
  spansAfter`.split(/\s+/);

test.each([
  ["import", "program.mjs", 'import * as lflens from "lflens";', "embedding"],
  ["require", "program.cjs", 'const lflens = require("lflens");', "logistic"],
])(
  "with %s, a program trains, exports and predicts as the command does, and ends without closing",
  (_, file, head, model) => {
    writeFiles(installed.folder, {
      "new.jsonl": '{"id": "n", "text": "buy now"}\n',
      [file]: `${head}
      (async () => {
        const project = await lflens.openProject();
        await project.train({ model: "${model}" });
        await project.export({ out: "model" });
        const lines = await (await lflens.loadModel("model")).predict([{ id: "n", text: "buy now" }]);
        const isOurs = await lflens.loadModel("nowhere").catch((error) => error instanceof lflens.LfLensError);
        const vote = lflens.lf("name", (row) => row.text)({ text: "plain" });
        console.log(JSON.stringify({ names: Object.keys(lflens).sort(), lines, isOurs, vote }));
      })();`,
    });
    expect(JSON.parse(installed.node(file))).toEqual({
      names: NAMES,
      lines: [JSON.parse(installed.lflens("predict", "--from", "model", "--input", "new.jsonl", "--out", "-"))],
      isOurs: true,
      vote: "plain",
    });
  },
);

const PROGRAM = `import { LfLensError, type Stats, lf, loadModel, openProject } from "lflens";
export const long = lf((row) => (row.text.length > 20 ? "SPAM" : null));
export async function main(): Promise<unknown[]> {
  const project = await openProject(".", { onProgress: ({ message, fraction }) => message.repeat(fraction ?? 0) });
  const stats: Stats = await project.stats({ sample: 10, allowHost: "example.com" });
  const labels: (string | null)[] = (await project.label()).rows.map(({ label }) => label);
  const count: number = (await project.label({ out: "labels.csv" })).rows;
  const [{ probabilities }] = await (await loadModel("model")).predict([{ text: "buy" }]);
  const [{ spans }] = await (await loadModel<"spans">("model")).predict([{ text: "buy" }]);
  const tags: string[] = (await (await openProject<"multi-label">()).label()).rows[0].labels;
  // @ts-expect-error
  await project.train({ model: "forest" });
  // @ts-expect-error
  stats.lfs[0].learnedAccuracy.value;
  const code = await project.runs().catch((error: unknown) => error instanceof LfLensError && error.problems[0].code);
  return [labels, count, probabilities[0].toFixed(), code, spans[0].probability, tags];
}
`;

test.each([
  ["nodenext", { module: "nodenext", lib: ["es2022"] }, { "a.mts": PROGRAM, "a.cts": PROGRAM }],
  ["node16", { module: "node16", lib: ["es2022"] }, { "a.cts": PROGRAM }],
  [
    "bundler",
    { module: "esnext", moduleResolution: "bundler", lib: ["es2022", "dom"] },
    { "a.ts": `${PROGRAM}loadModel(new URL("file:///model"), { signal: AbortSignal.timeout(1) });` },
  ],
])("the types compile in a strict project under %s, with no other package", (_, settings, files) => {
  writeFiles(installed.folder, files);
  const strict = {
    strict: true,
    exactOptionalPropertyTypes: true,
    skipDefaultLibCheck: true,
    target: "es2022",
    types: [],
  };
  const { options } = ts.convertCompilerOptionsFromJson({ ...strict, ...settings }, installed.folder);
  const program = ts.createProgram(
    Object.keys(files).map((name) => path.join(installed.folder, name)),
    options,
  );
  expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
});
