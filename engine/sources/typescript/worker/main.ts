// The entry of the process in which users' code runs.

import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import type { Row } from "../../../core/row.ts";
import { type PackedRows, pack } from "../../../data/store/packed.ts";
import { MEGABYTE } from "../../guest/limits.ts";
import type {
  Answer,
  ApplyRequest,
  CallRequest,
  Influence,
  LoadRequest,
  Reply,
  Request,
} from "../../guest/protocol.ts";
import { type Payload, WITH_NETWORK } from "../protocol.ts";
import { meaningHelpers } from "../sdk/meaning.ts";
import { type SpanHelpers, spanHelpers } from "../sdk/spans.ts";
import { applyLf } from "./apply.ts";
import { guardFiles, guardNetwork, guardProcess } from "./guards.ts";
import { Heartbeat } from "./heartbeat.ts";
import { followInfluences, isPackagesCall } from "./influences.ts";
import { importPackages, type LoadedFile, loadBundle } from "./load.ts";
import { Questions } from "./questions.ts";
import { Reads } from "./reads.ts";
import { rowSealer } from "./seal-rows.ts";
import { describeThrown } from "./thrown.ts";
import { traceLf } from "./trace.ts";
import { type VoteReader, voteReader } from "./vote.ts";
import { RowWatcher } from "./watch-row.ts";

/** Big packages are slow to import, and that is no fault of the user's code. */
const IMPORT_SECONDS = 60;

const send = process.send?.bind(process) as (reply: Reply, onSent?: () => void) => void;
const exit = process.exit.bind(process);
const heartbeat = new Heartbeat();
heartbeat.isWatched.catch(() => exit(1));
const questions = new Questions(heartbeat);
/** The parts that stay for the next edit, by the numbers of their first rows. */
const keptParts = new Map<number, Row[]>();
let temporaryPart: Row[] = [];
const files = new Map<string, LoadedFile>();
let seal: (packed: PackedRows) => Row[];
let mostMegabytes = 0;
let isImporting = false;
let readVote: VoteReader;
let spans: SpanHelpers;
let isCancelled = false;
/** The network opens only during a call. Users agree to calls about rows, and not to what a file's top level sends. */
let isInCall = false;
/** The influences that the present work has reported. */
let reported = new Set<string>();
const isPaid = process.argv.includes(WITH_NETWORK);
const watcher = isPaid ? new RowWatcher() : undefined;
const reads = new Reads(send, isPaid, () => isImporting);
/** Errors that nothing awaited, such as that of a `fetch` without `await`. */
let strayErrors: unknown[] = [];
/** Tells a late error, from a timer or promise of an earlier request, from one of the present LF. */
const strayErrorsOfOrigin = new AsyncLocalStorage<unknown[]>();

function begin(seconds: number): void {
  heartbeat.allow(seconds);
  send({ type: "begun" });
}

/** Indexing a large dictionary is slow, and would start over if the next keystroke ended the process. */
function patiently<Result>(work: () => Result): Result {
  send({ type: "waiting" });
  try {
    return heartbeat.paused(work);
  } finally {
    send({ type: "begun" });
  }
}

const megabytes = (): number => process.memoryUsage.rss() / MEGABYTE;

function reportOnce(key: string, influence: Influence): void {
  if (reported.has(key)) return;
  reported.add(key);
  send(influence);
}

/** Runs work with no errors or influences left over from earlier work. */
function asNewWork<Result>(work: () => Promise<Result>): Promise<Result> {
  strayErrors = [];
  reported = new Set();
  reads.clear();
  return strayErrorsOfOrigin.run(strayErrors, work);
}

async function load({ file, program, seconds }: LoadRequest): Promise<Answer> {
  const { code, packages } = program as Payload;
  isInCall = false;
  await heartbeat.isWatched;
  heartbeat.allow(IMPORT_SECONDS);
  isImporting = true;
  const imported = await importPackages(packages).finally(() => {
    isImporting = false;
  });
  begin(seconds);
  const loaded = await loadBundle(file, code, imported, meaningHelpers(questions.compare), spans, (statement) =>
    heartbeat.beat(statement),
  );
  await setImmediate();
  if (strayErrors.length > 0) throw strayErrors[0];
  files.set(file, loaded);
  return { type: "loaded", definitions: loaded.definitions, megabytes: megabytes() };
}

async function apply({ start, lfs, rechecks, megabytes: share }: ApplyRequest): Promise<Answer> {
  const context = {
    ...{ start, rechecks, readVote, heartbeat },
    rows: keptParts.get(start) ?? temporaryPart,
    onPause: (fraction: number) => send({ type: "progress", fraction }),
    isCancelled: () => isCancelled,
    takeStrayErrors: () => strayErrors.splice(0),
  };
  heartbeat.allowMemory(share);
  begin(lfs[0].seconds);
  for (const { file, definition, seconds } of lfs) {
    heartbeat.allow(seconds);
    const lfFunction = (files.get(file) as LoadedFile).functions[definition];
    const voted = !isCancelled && (await asNewWork(() => applyLf(lfFunction, context)));
    if (!voted) return { type: "cancelled" };
    // The parent blames the first LF that it has no votes of, so these must be out before the next can stall.
    heartbeat.idle();
    await new Promise<void>((resolve) => send({ type: "voted", voted }, resolve));
    questions.endLf();
  }
  return { type: "applied", megabytes: megabytes() };
}

async function call({ file, definition, row, seconds, traces }: CallRequest): Promise<Answer> {
  begin(seconds);
  isInCall = true;
  const lfFunction = (files.get(file) as LoadedFile).functions[definition];
  const [sealed] = seal(pack([row]));
  const { answer, spans } = traces
    ? await traceLf(lfFunction, sealed, row)
    : { answer: await lfFunction(watcher?.watch(sealed) ?? sealed), spans: [] };
  const vote = readVote(answer, sealed);
  return { type: "called", vote: typeof vote === "function" ? vote() : vote, spans, columns: watcher?.columns };
}

async function serve(work: () => Promise<Answer>, start?: number): Promise<void> {
  isCancelled = false;
  questions.beginRequest(start);
  const answer = await asNewWork(work).catch(
    (error: unknown): Answer => ({ type: "failed", thrown: describeThrown(error) }),
  );
  strayErrors = [];
  questions.endRequest();
  heartbeat.idle();
  heartbeat.allowMemory(mostMegabytes);
  send(answer);
}

process.on("message", (request: Request) => {
  if (request.type === "start") {
    // An LF that catches the error would abstain without a word.
    seal = rowSealer(
      request.aliases,
      request.notations,
      (error) => strayErrors.length === 0 && strayErrors.push(error),
    );
    [readVote, mostMegabytes] = [voteReader(request.answers), request.megabytes];
    spans = spanHelpers({ space: () => request.answers, patiently });
    heartbeat.allowMemory(mostMegabytes);
  } else if (request.type === "rows") {
    temporaryPart = seal(request.rows);
    if (request.keeps) keptParts.set(request.start, temporaryPart);
  } else if (request.type === "cancel") isCancelled = true;
  else if (request.type === "call") void serve(() => call(request));
  else if (request.type === "load") void serve(() => load(request));
  else if (request.type === "apply") void serve(() => apply(request), request.start);
});
// Ctrl+C reaches every process of a terminal, and the parent may want an answer that is on its way.
process.on("SIGINT", () => {});
process.on("disconnect", () => exit());
// With the parent gone, printing an error is itself an error, without end.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => exit(1));
process.on("uncaughtException", (error) => {
  if (strayErrorsOfOrigin.getStore() === strayErrors) strayErrors.push(error);
  else console.error(`Code that an LF started but didn't await threw: ${describeThrown(error).message}`);
});

guardProcess();
// Before a request leaves, the files are checked again, since one may have changed between being hashed and read.
guardNetwork(() => isInCall && isPaid, reads.recheck);
guardFiles(reads.report);
followInfluences(
  () => {
    // Node's loader looks at the clock and for files that aren't there, which says nothing of the votes.
    if (!reported.has("varies") && (!isImporting || isPackagesCall())) reportOnce("varies", { type: "varies" });
  },
  (name) => reportOnce(`$${name}`, { type: "variable", name }),
);
