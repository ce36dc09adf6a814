// The commands that a program can call. Each checks its options, and makes the engine calls that the command line makes.
import path from "node:path";
import type * as z from "zod";
import * as engine from "../../../engine/index.ts";
import { parseOptions } from "../parse.ts";
import * as schemas from "./options.ts";
import { asJson, inMemory } from "./results.ts";
import type { Session } from "./session.ts";

const DOWNLOADS = { mayDownload: "if-configured" } as const;

type Run<Schema, Result> = (session: Session, options: z.output<Schema>) => Promise<Result>;

function command<Schema extends z.ZodObject, Result>(schema: Schema, run: Run<Schema, Result>) {
  return (name: string, session: Session, options: object): Promise<Result> => {
    const parsed = parseOptions(name, schema, options);
    refuseUrls(parsed);
    return run(session, parsed);
  };
}

/** Without this check, a URL would be taken for a path, and `out` would make a folder called `s3a:`. */
function refuseUrls({ spark, input, out, from }: Record<string, unknown>): void {
  const isUrl = (value: unknown): value is string => typeof value === "string" && engine.isUrl(value);
  if (isUrl(from))
    throw new engine.InputError('"from" names a folder on this machine, also on Spark. Copy the exported model here.');
  for (const [name, value] of Object.entries({ input, out }))
    if (!spark && isUrl(value)) throw new engine.InputError(engine.needsSpark(value, `"${name}"`));
}

/** Writes lines to the file `out` or, without one, gives them. */
async function linesTo<Written extends { warnings: string[] }>(
  out: string | undefined,
  write: (out: engine.Destination) => Promise<Written>,
) {
  return out === undefined ? inMemory(write) : write(path.resolve(out));
}

export const commands = {
  initProject: command(schemas.init, async ({ root, frontEnd, job }, options) =>
    engine.initAsJson(await engine.initProject(root, options, frontEnd, job)),
  ),

  openProject: command(schemas.open, async ({ root }) => void (await engine.readConfig(root))),

  load: command(schemas.none, async ({ project, job }) => ({ loaded: await project.loadRows(job, true) })),

  download: command(schemas.none, ({ root, job }) => engine.downloadEncoder(root, { trusted: true }, job)),

  stats: command(schemas.stats, async (session, { spark: master, sparkConf: settings = {}, ...options }) => {
    const figures = master
      ? await (await engine.loadSpark()).figuresOnSpark(session.root, { master, settings }, session.job)
      : await session.snapshot(options);
    return asJson(engine.figuresAsJson(figures));
  }),

  conflicts: command(schemas.none, async (session) =>
    asJson(await engine.conflictsAsJson(await session.snapshotWithWarnings(), session.job)),
  ),

  explain: command(schemas.explain, async (session, { id }) => {
    const { explanation, warnings } = engine.explainId(await session.snapshot(), id);
    session.warn(warnings);
    return asJson(explanation);
  }),

  next: command(schemas.next, async (session, { count, by }) =>
    asJson(engine.nextRowsAsJson(await session.snapshotWithWarnings(), count, by)),
  ),

  suggest: command(schemas.suggest, async (session, { count }) =>
    asJson(await engine.suggestionsAsJson(await session.snapshotWithWarnings(), count, session.job)),
  ),

  groups: command(schemas.suggest, async (session, { count }) =>
    asJson(await engine.groupsAsJson(await session.snapshotWithWarnings(), count, session.job)),
  ),

  check: command(schemas.check, async (session, options) => {
    const baseline = typeof options.baseline === "string" ? path.resolve(options.baseline) : options.baseline;
    return asJson(await engine.runChecks(await session.snapshot(), { baseline }, session.job));
  }),

  drift: command(schemas.drift, async (session, { input, from, ...options }) => {
    const paths = { input: path.resolve(input), from: from && path.resolve(from) };
    return asJson(await engine.findDrift(await session.snapshot(), { ...options, ...paths }, session.job));
  }),

  report: command(schemas.report, async (session, { out }) =>
    engine.writeReport(await session.snapshot(), path.resolve(out), session.job),
  ),

  label: command(schemas.label, async (session, { out, spark: master, sparkConf: settings = {}, ...options }) => {
    const { root, job } = session;
    if (master && out) {
      engine.refuseFormatOnSpark(options.format);
      const { labelOnSpark } = await engine.loadSpark();
      return labelOnSpark(root, engine.pathOrUrl(out), { master, settings, withColumns: options.withColumns }, job);
    }
    const snapshot = await session.snapshot(options);
    const result = await linesTo(out, (to) => engine.exportLabels(snapshot, to, options, job));
    return out ? result : { classes: snapshot.task.classes, ...result };
  }),

  votes: command(schemas.votes, async (session, { out, ...options }) => {
    const snapshot = await session.snapshot(options);
    const result = await linesTo(out, (to) => engine.exportVotes(snapshot, to, session.job));
    return out ? result : { classes: snapshot.task.classes, lfs: snapshot.lfs.map(({ name }) => name), ...result };
  }),

  facts: command(schemas.facts, (session, { input, out, ...options }) =>
    linesTo(out, async (to) =>
      input === undefined
        ? engine.exportFacts(await session.snapshot(), to, options, session.job)
        : engine.extractFacts(
            session.root,
            { ...options, ...DOWNLOADS, input: path.resolve(input), out: to },
            session.job,
          ),
    ),
  ),

  train: command(schemas.train, async (session, options) => {
    // Only a model that the user has named needs a download, and naming it is agreeing.
    const summary = await engine.train(await session.snapshot(options), { ...options, mayDownload: true }, session.job);
    session.warn(summary.warnings);
    return asJson(engine.trainingAsJson(summary));
  }),

  runs: command(schemas.none, async (session) => {
    const { runs } = await engine.listRuns(session.root, Number.POSITIVE_INFINITY);
    session.warn(runs.flatMap(({ file, failure }) => (failure ? `${file}: ${failure}` : [])));
    return asJson(runs.flatMap(({ number, record }) => (record ? { number, ...record } : [])));
  }),

  run: command(schemas.run, async ({ root }, { number }) => {
    const { runs } = await engine.listRuns(root, Number.POSITIVE_INFINITY);
    if (!runs.some((run) => run.number === number)) throw new engine.InputError(`There is no run ${number}.`);
    const report = (await engine.readReport(root, number)) ?? null;
    return asJson({ number, ...(await engine.readRun(root, number)), report });
  }),

  predict: command(schemas.predict, async ({ root, job }, options) => {
    const { input, out, from, run, withColumns, format, spark: master, sparkConf: settings = {} } = options;
    const source = from === undefined ? { root, run } : { folder: path.resolve(from) };
    if (master && out) {
      engine.refuseFormatOnSpark(format);
      const { predictOnSpark } = await engine.loadSpark();
      const places = { input: engine.pathOrUrl(input), out: engine.pathOrUrl(out) };
      return predictOnSpark(source, { ...DOWNLOADS, ...places, master, settings, withColumns }, job);
    }
    return linesTo(out, (to) =>
      engine.predictFile(source, { ...DOWNLOADS, input: path.resolve(input), out: to, withColumns, format }, job),
    );
  }),

  export: command(schemas.exported, async ({ root, job }, { out, run }) =>
    asJson(await engine.exportModel(root, { ...DOWNLOADS, out: path.resolve(out), run }, job)),
  ),
};

export type Command = keyof typeof commands;
export type ResultOf<Name extends Command> = Awaited<ReturnType<(typeof commands)[Name]>>;
