import { globSync } from "tinyglobby";
import { ROUNDING } from "../../analysis/meaning/likeness.ts";
import { hashOf } from "../../core/hash.ts";
import { type Problem, problem } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { originalOf } from "../../data/columns/originals.ts";
import { isScattered, type PackedRows, unpackColumn } from "../../data/store/packed.ts";
import { Inputs, relativePath } from "../../storage/files.ts";
import { filesIn } from "../guest/installed.ts";
import type { GuestLanguage, Program } from "../guest/language.ts";
import { spansOf } from "../guest/matches.ts";
import type { Reply } from "../guest/protocol.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import { Analyser } from "./analyser.ts";
import { findInterpreter, type InterpreterSearch } from "./interpreter.ts";
import { startPython } from "./process.ts";
import { PythonProgram } from "./program.ts";
import type { Analysis, WorkerReply } from "./protocol.ts";
import { Sources } from "./sources.ts";

/** Runs Python files and notebooks that were written for Snorkel. `lflens_python` does the work, in Python. */
export function pythonLanguage(context: RunnerContext): GuestLanguage {
  const { root, corpus, hasPairs, log } = context;
  let analyser: Analyser | undefined;
  let executable = "";
  let isClosed = false;

  const search = async (): Promise<InterpreterSearch> => {
    const found = await findInterpreter(context);
    if (typeof found.outcome !== "string") executable = found.outcome.executable;
    return found;
  };

  const build = (analysis: Analysis, file: string, { contents }: Sources): Program | Problem => {
    if (analysis.type === "analysed") {
      const program = new PythonProgram(context, analysis);
      // Paid answers are stored with a digest of the code, which the worker makes from its text.
      if (context.onlyDefines) Object.assign(program.payload, { sources: [...contents] });
      return program;
    }
    if (analysis.type === "failed")
      return problem("lf-error", `This file can't be analysed: ${analysis.message}.`, {
        file: relativePath(root, file),
        line: 1,
      });
    const location = { ...analysis.location, file: relativePath(root, analysis.location.file) };
    return problem("lf-error", `This code doesn't compile: ${analysis.message}`, location);
  };

  return {
    causesOfInstability: "random, the time, or a variable that the LF changes",
    bytesPerCell: 180,
    filesOfPackage,
    hidesClockOfPackages: true,
    canInspect: true,
    canLaunch: async () => typeof (await search()).outcome !== "string",

    async compile(file, unsaved) {
      const { outcome, inputs: searched } = await search();
      const sources = new Sources(root, unsaved);
      const packageInputs = new Inputs();
      for (const each of searched.files) packageInputs.add(each);
      const seen = { sources: sources.texts, unsaved: sources.unsaved, inputs: sources.inputs, packageInputs };
      if (typeof outcome === "string")
        return {
          ...seen,
          key: outcome,
          digest: "",
          build: () => problem("lf-error", outcome, context.locate("python")),
        };

      for (const each of [outcome.executable, ...outcome.packageFolders]) packageInputs.add(each);
      if (analyser?.executable !== outcome.executable) {
        analyser?.close();
        analyser = new Analyser(outcome.executable, root, log);
      }
      if (isClosed) analyser.close();
      const analysis = await analyser.analyse(
        { file, runsSlices: context.runsSlices, isPaid: context.onlyDefines },
        (each) => sources.read(each),
      );
      const digest = hashOf([outcome, [...sources.contents]]);
      const key = hashOf([outcome, analysis.type, sources.failure, [...sources.texts]]);
      return { ...seen, key, digest, build: () => sources.failure ?? build(analysis, file, sources) };
    },

    launch({ mayUseNetwork, traces }) {
      const options = [...(mayUseNetwork ? ["network"] : []), ...(traces ? ["traces"] : [])];
      const python = startPython<WorkerReply>(executable, root, "work", options);
      let asked: Row;
      return {
        ...python,
        send(request) {
          if (request.type === "call") asked = request.row;
          if (request.type === "call") python.send({ ...request, original: originalOf(asked) });
          else if (request.type === "rows") python.send({ ...request, ...byColumn(request.rows, hasPairs) });
          else python.send(request.type === "start" ? { ...request, corpus, hasPairs, rounding: ROUNDING } : request);
        },
        onReply: (listener) => python.onReply((reply) => listener(replyOf(reply, asked))),
      };
    },

    close() {
      isClosed = true;
      analyser?.close();
    },
  };
}

/** For a folder of packages, it gives only the records that installing rewrites. The worker reports what it imports. */
function* filesOfPackage(entry: string): Generator<string> {
  if (!entry.endsWith("-packages")) return yield* filesIn(entry);
  yield entry;
  yield* globSync(["*.pth", "*-info/{RECORD,PKG-INFO}"], { cwd: entry, absolute: true, deep: 2 }).sort();
}

/**
 * A document's candidates share its text and its entities. So a text that repeats the one before is sent as null, and
 * an entity that an earlier row has as that row's index.
 */
function byColumn(
  { keys, columns, originals }: PackedRows,
  hasPairs: boolean,
): { rows: [string, unknown][]; originals?: unknown[] } {
  const rows = keys.map((key, at): [string, unknown] => {
    const column = columns[at];
    if (isScattered(column)) return [key, { places: [...column.places], values: column.values }];
    const cells = unpackColumn(column);
    if (hasPairs && (key === "a" || key === "b")) {
      const firstRows = new Map(cells.map((entity, row) => [entity, row] as const).reverse());
      return [key, cells.map((entity, row) => (firstRows.get(entity) === row ? entity : firstRows.get(entity)))];
    }
    return [key, key === "text" ? cells.map((text, row) => (text === cells[row - 1] ? null : text)) : cells];
  });
  return { rows, originals: originals && unpackColumn(originals) };
}

function replyOf(reply: WorkerReply, asked: Row): Reply {
  if (reply.type === "called") {
    const hits = reply.searches.flatMap(({ subject, hits }) =>
      hits.map(([start, end, by]) => ({ subject, start, end, by: by || undefined })),
    );
    return { type: "called", vote: reply.vote, spans: spansOf(hits, asked), columns: reply.columns ?? undefined };
  }
  if (reply.type !== "voted") return reply;
  const votes = new Int32Array(new Uint8Array(Buffer.from(reply.voted.votes, "base64")).buffer);
  return { type: "voted", voted: { ...reply.voted, votes } };
}
