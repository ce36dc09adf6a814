import fs from "node:fs";
import path from "node:path";
import { Worker } from "node:worker_threads";
import seedrandom from "seedrandom";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pack } from "../../../../engine/data/store/packed.ts";
import { RowStore } from "../../../../engine/data/store/row-store.ts";
import { specimensOf } from "../../../../engine/data/store/specimens.ts";
import { Embeddings } from "../../../../engine/model-runner/embeddings.ts";
import { Inspector } from "../../../../engine/sources/rules/evaluation/inspector.ts";
import { RuleRunner } from "../../../../engine/sources/rules/runner.ts";
import { Cache } from "../../../../engine/storage/cache.ts";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { tinyEncoder, under } from "../../../support/models/encoders.ts";

/** Parts of a few rows, each said to take one byte. It notes which are read. */
class SmallParts extends RowStore {
  reads = [];

  constructor(rows, size, digest) {
    super();
    Object.assign(this, { rows, digest, specimens: specimensOf(rows) });
    this.parts = Array.from({ length: Math.ceil(rows.length / size) }, (_, at) => ({
      start: at * size,
      length: Math.min(size, rows.length - at * size),
      bytes: 1,
    }));
  }

  at(row) {
    this.reads.push(this.partOf(row));
    return this.rows[row];
  }

  rowsOf(part) {
    this.reads.push(part);
    const { start, length } = this.parts[part];
    return this.rows.slice(start, start + length);
  }

  packed(part) {
    return pack(this.rowsOf(part));
  }
}

const rowsOf = (...texts) => texts.map((text, n) => ({ id: `r${n}`, text }));

function open(rows, { root = makeFolder(), size = 2, digest, threads = 2, keptBytes = 100, ...context } = {}) {
  const store = new SmallParts(rows, size, digest);
  const runner = new RuleRunner(
    {
      root,
      rows: store,
      aliases: {},
      answers: { shape: "one", classes: ["A", "B"], groups: [] },
      timeout: 5,
      isLive: true,
      hasPairs: false,
      ...context,
    },
    { threads, keptBytes },
  );
  onTestFinished(() => runner.close());
  const file = path.join(root, "a.lfr");
  /** Without a text, it runs the file as it is saved. */
  const run = async (text, job = {}) => {
    await runner.run({ files: [file], unsaved: new Map(text === undefined ? [] : [[file, text]]) }, job);
    return Object.fromEntries(runner.result().lfs.map(({ name, column }) => [name, [...column.rows]]));
  };
  return { runner, store, run };
}

const entity = (text, type, start) => ({
  ...{ id: text, type, text },
  mentions: [{ start, end: start + text.length, text, sentence: { index: 0, start: 0, end: 99 } }],
});
const PAIRS = ["x cures y", "z harms y", "x harms w", "z cures w"].map((text, n) => ({
  ...{ id: `r${n}`, text, n },
  ...{ a: entity(text[0], "drug", 0), b: entity(text[8], "illness", 8) },
}));

describe("threads", () => {
  test.for([
    { threads: 0, size: 7, keptBytes: 3 },
    { threads: 1, size: 200, keptBytes: 0, isLive: false },
    { threads: 2, size: 1, keptBytes: 0, isLive: false },
    { threads: 3, size: 7, keptBytes: 10 },
  ])("the votes are the same with %o", async (options) => {
    const random = seedrandom("parts");
    const pick = (items) => items[Math.floor(random() * items.length)];
    const rows = Array.from({ length: 200 }, (_, n) => ({
      id: `r${n}`,
      text: Array.from({ length: 4 * random() }, () => pick(["cat", "Cats", "dog", "É", "好"])).join(" "),
      age: pick([null, 3, 50]),
      who: pick(["Ann", "bob", ""]),
    }));
    const where = (holds) => rows.flatMap((row, n) => (holds(row, row.text.split(" ").filter(Boolean)) ? n : []));
    const { run } = open(rows, { root: makeFolder({ "w.txt": "dog\né" }), ...options });
    const first = 'rule a: A if text matches /^cat|好$/\nrule b: B if text has any of file "w.txt"\n';
    const votes = {
      a: where(({ text }) => /^cat|好$/.test(text)),
      b: where((_, words) => words.includes("dog") || words.includes("É")),
    };
    expect(await run(first)).toEqual(votes);
    const more = 'rule c: A if not who in ("ann") and words(text) < age\nrule d: A if text has all of file "w.txt"';
    expect(await run(first + more)).toEqual({
      ...votes,
      c: where(({ who, age }, words) => who !== "Ann" && age !== null && words.length < age),
      d: where((_, words) => words.includes("dog") && words.includes("É")),
    });
  });

  test.for([
    ['pair in file "known.csv"', [0, 3]],
    ['any mentions (between has "harms" and n > 1)', [2]],
    ["any mentions (n = 1)", [1]],
    ["a before b", [0, 1, 2, 3]],
  ])("they get what %s needs", async ([condition, votes]) => {
    const root = makeFolder({ "known.csv": "x,y\nz,w" });
    const { run } = open(PAIRS, { root, hasPairs: true, keptBytes: 0, threads: 1 });
    expect(await run(`rule r: A if ${condition}`)).toEqual({ r: votes });
  });

  test("a long file of known pairs doesn't make every row a slow one", async () => {
    const lines = Array.from({ length: 100_000 }, (_, n) => `drug ${n},illness ${n}\n`);
    const root = makeFolder({ "known.csv": `${lines.join("")}z,y` });
    const { run, store } = open(PAIRS, { root, hasPairs: true, threads: 1 });
    const takenSingly = vi.spyOn(store, "at");
    expect(await run('rule r: A if pair in file "known.csv"')).toEqual({ r: [1] });
    expect(takenSingly.mock.calls.length).toBeLessThan(PAIRS.length);
  });

  test("all rules share one reading, and an edit reads only the parts past the budget", async () => {
    const { run, store } = open(rowsOf(..."abababab"), { keptBytes: 3 });
    await run('rule a: A if text = "a"\nrule b: B if text = "b"');
    expect(store.reads.splice(0).sort()).toEqual([0, 1, 2, 3]);
    expect(await run('rule a: A if id = "r1" or id = "r7"')).toEqual({ a: [1, 7] });
    expect(store.reads).toEqual([3]);
  });

  test("a project without rules reads no row", async () => {
    const { runner, store } = open(PAIRS, { hasPairs: true });
    await runner.run({ files: [], unsaved: new Map() }, {});
    expect(store.reads).toEqual([]);
  });

  test("a store's error passes through, and the next run goes on", async () => {
    const { run, store } = open(rowsOf(..."abababab"));
    vi.spyOn(store, "packed").mockImplementationOnce(() => {
      throw new Error("damaged");
    });
    await expect(run('rule a: A if text = "a"')).rejects.toThrow("damaged");
    expect(await run('rule a: A if text = "a"')).toEqual({ a: [0, 2, 4, 6] });
  });

  test("a thread that ends costs no vote", async () => {
    const explain = vi.fn();
    const { run } = open(rowsOf(..."abababab"), { explain });
    vi.spyOn(Worker.prototype, "postMessage").mockImplementationOnce(function () {
      this.terminate();
    });
    onTestFinished(() => vi.restoreAllMocks());
    expect(await run('rule a: A if text = "a"')).toEqual({ a: [0, 2, 4, 6] });
    expect(explain).toHaveBeenCalledOnce();
  });

  const ENDLESS = `${"a".repeat(60)}!`;
  const RULES = 'rule runaway: A if text matches /(a+)+$/\nrule fine: B if text has "b"';

  test("a runaway expression is stopped on its first such row, and that is not cached", async () => {
    const folder = makeFolder();
    const options = { timeout: 0.2, isLive: false, digest: "d", cache: new Cache(folder, 1e6) };
    const { run, runner } = open(rowsOf("b", "a", "a", ENDLESS, ENDLESS, "b", ENDLESS), options);
    expect(await run(RULES)).toEqual({ runaway: [], fine: [0, 5] });
    expect(runner.result().problems).toMatchObject([{ code: "lf-timeout", message: expect.stringContaining("r3") }]);
    expect(fs.readdirSync(folder)).toHaveLength(1);
  });

  test("it holds up no other rule, and an edit cancels it", async () => {
    const { run, runner } = open(rowsOf("b", ENDLESS, ENDLESS, "b"), { timeout: 3600 });
    const edit = new AbortController();
    const cancelled = run(RULES, { signal: edit.signal }).catch((error) => error.name);
    await expect.poll(() => runner.result().lfs.map(({ state }) => state)).toEqual(["running", "fresh"]);
    edit.abort();
    expect(await cancelled).toBe("AbortError");
    expect(await run(RULES.replace("(a+)+$", "a+!"))).toEqual({ runaway: [1, 2], fine: [0, 3] });
  });

  test("rows that are only slow get their votes", async () => {
    const slow = `${"a".repeat(23)}!`;
    const { run } = open(rowsOf("b", "c", `${slow}b`, "b", "b", slow, "b"), { timeout: 100 });
    expect(await run("rule slow: A if text matches /(a+)+$|b/")).toEqual({ slow: [0, 2, 3, 4, 6] });
  });
});

describe("the cache", () => {
  function project() {
    const root = makeFolder({
      "a.lfr": 'rule listed: A if text has any of file "w.txt"\nrule known: B if pair in file "known.csv"',
      "w.txt": "cures",
      "known.csv": "x,y",
    });
    const folder = makeFolder();
    const settings = { root, hasPairs: true, digest: "d", cache: new Cache(folder, 1e6), threads: 0, isLive: false };
    const entries = () => fs.readdirSync(folder).map((name) => path.join(folder, name));
    return { root, entries, reopen: (changes = {}, rows = PAIRS) => open(rows, { ...settings, ...changes }) };
  }
  const VOTES = { listed: [0, 3], known: [0] };

  test("reopening reads no row, and knows each rule's time", async () => {
    const { reopen } = project();
    const [first, second] = [reopen(), reopen()];
    expect([await first.run(), await second.run()]).toEqual([VOTES, VOTES]);
    expect(second.store.reads).toEqual([]);
    expect(first.runner.result().lfs[0].secondsPerRow).toBeGreaterThan(0);
    expect(second.runner.result()).toEqual(first.runner.result());
  });

  test("other rows, and files that change but keep their size and time, get new votes", async () => {
    const { root, reopen } = project();
    const write = (files) => {
      writeFiles(root, files);
      for (const name of Object.keys(files)) fs.utimesSync(path.join(root, name), 1000, 1000);
    };
    write({ "w.txt": "cures", "known.csv": "x,y" });
    const first = reopen();
    await first.run();
    expect(await reopen({ digest: "e" }, PAIRS.slice(1)).run()).toEqual({ listed: [2], known: [] });
    write({ "w.txt": "harms", "known.csv": "z,w" });
    for (const { run } of [reopen(), first]) expect(await run()).toEqual({ listed: [1, 2], known: [3] });
  });

  test("damaged entries are worked out again, and replaced", async () => {
    const { entries, reopen } = project();
    await reopen().run();
    for (const entry of entries()) fs.truncateSync(entry, fs.statSync(entry).size - 1);
    const [second, third] = [reopen(), reopen()];
    expect([await second.run(), await third.run()]).toEqual([VOTES, VOTES]);
    expect([second.store.reads.length > 0, third.store.reads.length]).toEqual([true, 0]);
  });

  test("typing writes only the rule that is then left alone", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const { entries, reopen } = project();
    const { run } = reopen({ isLive: true });
    for (const typed of ["h", "ha", "harms"]) {
      await run(`rule a: A if text contains "${typed}"`);
      vi.advanceTimersByTime(1000);
    }
    expect(entries()).toEqual([]);
    vi.runAllTimers();
    expect(entries()).toHaveLength(1);
    const later = reopen();
    expect(await later.run('rule b: B if text contains "harms"')).toEqual({ b: [1, 2] });
    expect(later.store.reads).toEqual([]);
  });

  test("closing writes the saved rules", async () => {
    const { reopen } = project();
    const [first, second] = [reopen({ isLive: true }), reopen()];
    await first.run();
    first.runner.close();
    expect(await second.run()).toEqual(VOTES);
    expect(second.store.reads).toEqual([]);
  });
});

describe("tests by meaning", () => {
  const rows = rowsOf(...Array.from({ length: 20 }, (_, n) => `${n % 3 === 0 ? "pills" : "song"} ${n % 2}`));
  const rules = 'rule a: A if text is like "buy" and text has "1"\nrule b: B if text has "pills"';
  function withEncoder(words) {
    const root = makeFolder(under("encoder", tinyEncoder(words)));
    const embeddings = new Embeddings({ root, encoder: "encoder", trusted: true, mayDownload: false });
    onTestFinished(() => embeddings.close());
    return embeddings;
  }

  test("threads find each part's rows among the marks, also after an edit", async () => {
    const { run } = open(rows, { size: 3, embeddings: withEncoder() });
    expect((await run(rules)).a).toEqual([3, 9, 15]);
    expect((await run(rules.replace("buy", "tune"))).a).toEqual([1, 5, 7, 11, 13, 17, 19]);
  });

  test("the other rules have their votes while the rows are encoded", async () => {
    const embeddings = withEncoder();
    const { runner, run } = open(rows, { embeddings });
    let states = [];
    const { ofRows } = embeddings;
    embeddings.ofRows = (...args) => {
      states = runner.result().lfs.map(({ state }) => state);
      return ofRows.apply(embeddings, args);
    };
    await run(rules);
    expect(states).toEqual(["running", "fresh"]);
  });

  test("cached votes spare the encoding, but not with another encoder", async () => {
    const settings = { digest: "d", cache: new Cache(makeFolder(), 1e6), threads: 0, isLive: false };
    await open(rows, { ...settings, embeddings: withEncoder() }).run(rules);
    const same = open(rows, { ...settings, embeddings: withEncoder() });
    expect((await same.run(rules)).a).toEqual([3, 9, 15]);
    expect(same.store.reads).toEqual([]);
    expect(await same.runner.matches("a", 3, 0)).toEqual([{ column: "text", start: 6, end: 7 }]);
    const other = open(rows, { ...settings, embeddings: withEncoder({ buy: [1, 0], song: [1, 0], pills: [0, 1] }) });
    expect((await other.run(rules)).a).toEqual([1, 5, 7, 11, 13, 17, 19]);
  });
});

test("spans are the same in threads, from the cache, and where a pattern runs in another process", async () => {
  const rows = rowsOf("😀 flu", "none", "a flu, b flu", "", "flu", "x", "by me", "flu by you");
  const answers = { shape: "spans", classes: ["A", "B"], groups: [] };
  const root = makeFolder({ "names.tsv": "flu\tB\nyou\tA" });
  const rules = `rule names: its type for each name in file "names.tsv"
rule by: A for each match of /by (?<span>\\w+)/ if not text has "me"`;
  const columnsOf = async (options) => {
    const { runner, run, store } = open(rows, { root, answers, ...options });
    await run(rules);
    const columns = runner.result().lfs.map(({ column }) => [column.rows, column.classes, column.offsets].map(String));
    runner.close();
    return { columns, reads: store.reads.length };
  };
  const columns = [
    ["0,2,2,4,7,7", "1,1,1,1,1,0", "2,5,2,5,9,12,0,3,0,3,7,10"],
    ["7", "0", "7,10"],
  ];
  const cached = { digest: "rows", cache: new Cache(makeFolder(), 1e6), isLive: false };
  expect(await columnsOf({ threads: 0 })).toMatchObject({ columns });
  expect(await columnsOf(cached)).toMatchObject({ columns });
  expect(await columnsOf(cached)).toEqual({ columns, reads: 0 });
  // Such an expression is tried one row at a time.
  const slow = vi.spyOn(Inspector.prototype, "compilesQuickly").mockResolvedValue(false);
  onTestFinished(() => slow.mockRestore());
  expect(await columnsOf({ threads: 0 })).toMatchObject({ columns });
});
