// Reading the gold and the votes of a span project.
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../engine/project/config/config.ts";
import { loadDataset } from "../../../engine/project/dataset/load.ts";
import { createTask } from "../../../engine/tasks/index.ts";
import { markedRows, readSpanFile } from "../../support/data/list-gold.ts";
import { snapshotOf } from "../../support/engine.ts";
import { makeFolder, toJsonLines } from "../../support/folders.ts";

const TEXT = "Take aspirin";
const MARKED = "Take [aspirin Drug]";
const SPAN = { start: 5, end: 12, label: "Drug" };
const lines = (...rows) => readSpanFile("a.jsonl", toJsonLines(rows));
const refusal = (line, reason) => ({ location: { line }, reason: expect.stringContaining(reason) });

describe("offsets", () => {
  test.each([
    ["an emoji", "👩‍🔬 aspirin", 4, 11, "👩‍🔬 [aspirin Drug]"],
    ["combining accents", "e\u0301te\u0301 cafe\u0301ine!", 6, 14, "été [caféine Drug]!"],
    ["CRLF", "a\r\nb\r\naspirin", 6, 13, "a\r\nb\r\n[aspirin Drug]"],
    ["Chinese", "𠮷服用阿司匹林后", 3, 7, "𠮷服用[阿司匹林 Drug]后"],
    ["Hangul in parts", "약 아스피린".normalize("NFD"), 4, 13, "약 [아스피린 Drug]"],
    ["an end before an accent", "cafe\u0301 x", 0, 4, "[café Drug] x"],
    ["white space at the ends", "a aspirin b", 1, 10, "a [aspirin Drug] b"],
  ])("count the file's code points with %s", async (_, text, start, end, marked) => {
    expect((await lines({ text, label: [[start, end, "Drug"]] })).rows).toEqual([marked]);
  });

  test("count a CSV cell's CRLF as two, in gold and in votes", async () => {
    const csv = `text,label,v\r\n"e\u0301\r\naspirin","[[4, 11, ""Drug""]]","[(4, 11, 'Ill')]"\r\n`;
    const { rows, snapshot } = await readSpanFile("a.csv", csv, { voteColumns: ["v"] });
    expect(rows).toEqual(["é\n[aspirin Drug]"]);
    const { task, dataset } = snapshot;
    expect(task.describe(dataset.columnVotes[0].votes.classes[0], dataset.rows.at(0))).toBe('Ill "aspirin"');
  });

  test("get a warning if they fit, but cut words", async () => {
    const plain = { text: TEXT, spans: [SPAN] };
    const { warnings } = await lines(plain, plain, { text: "😀 aspirin, please", spans: [[3, 10, "Drug"]] });
    expect(warnings).toEqual([expect.stringMatching(/^After an emoji.*"spirin,"/)]);
    expect((await lines({ text: TEXT, spans: [[5, 11, "Drug"]] })).warnings).toEqual([
      expect.stringContaining("Most gold"),
    ]);
    expect((await lines(plain, plain, { text: TEXT, spans: [[5, 8, "Drug"]] })).warnings).toEqual([]);
  });

  test("count in the file's text in gold.jsonl too", async () => {
    const snapshot = await snapshotOf({
      "lflens.json": { task: "spans", corpus: "a.jsonl", classes: ["Drug"] },
      "a.jsonl": toJsonLines([{ id: "a", text: "e\u0301 aspirin" }]),
      "gold.jsonl": toJsonLines([{ id: "a", spans: [{ start: 3, end: 10, label: "Drug" }] }]),
    });
    expect(markedRows(snapshot, snapshot.gold.classes)).toEqual(["é [aspirin Drug]"]);
  });

  test("hold the same words on the way in and out, also in a corpus on disk", async () => {
    const piece = fc.constantFrom(
      "a",
      " ",
      "e\u0301",
      "é",
      "😀",
      "\r\n",
      "\n",
      "中",
      "\u0958",
      "q\u0307\u0323",
      "\u1112\u1161",
    );
    const part = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
    const rows = fc.sample(fc.tuple(part, part, part), { seed: 1, numRuns: 300 }).map(([before, inside, after], id) => {
      const [start, name] = [[...`${id}${before}`].length, `a${inside}a`];
      return {
        text: `${id}${before}${name}${after}`,
        name,
        spans: [{ start, end: start + [...name].length, label: "Drug" }],
      };
    });
    const csv = Papa.unparse(rows.map((row) => ({ ...row, spans: JSON.stringify(row.spans) })));
    for (const [corpus, content] of [
      ["a.jsonl", toJsonLines(rows)],
      ["a.csv", csv],
    ]) {
      const root = makeFolder({ [corpus]: content });
      const loaded = parseConfig(JSON.stringify({ task: "spans", corpus, classes: ["Drug"] }));
      const dataset = await loadDataset(root, loaded, {}, { largeBytes: 1, pieceBytes: 4000 });
      const task = createTask(loaded.config, dataset.lists);
      for (const [at, { spans }] of rows.entries()) {
        const [row, [start, end]] = [dataset.rows.at(at), dataset.lists.at(dataset.gold[at])];
        expect(Object.keys(row)).toEqual(["id", "text", "name"]);
        expect([...row.text].slice(start, end).join("")).toBe(row.name);
        expect(task.cellOf(dataset.gold[at], row)).toEqual(spans);
      }
    }
  });

  test.each([
    [{ start: 5, end: 13 }, "reach past the text, which has 9 characters"],
    [{ start: 4, end: 4 }, "hold no text"],
    [{ start: 2, end: 5, text: "aspirin" }, 'hold "asp", not "aspirin"'],
    [{ start: 3, end: 10, text: "aspirin" }, "would fit if they counted UTF-16 units"],
    [{ start: 5, end: 12, text: "aspirin" }, "would fit if they counted bytes"],
    [{ start: 2, end: 8, text: "aspirin" }, "would fit if the end were inclusive"],
    [{ start: 2.5, end: 9 }, "is no span"],
  ])("are refused with the line if they are %j", async (span, reason) => {
    const rows = [{ text: TEXT }, { text: "😀 aspirin", spans: [{ ...span, label: "Drug" }] }];
    await expect(lines(...rows)).rejects.toMatchObject(refusal(2, reason));
  });
});

describe("a column of spans", () => {
  test.each([
    ["label", [[5, 12, "drug"]]],
    ["spans", [{ ...SPAN, text: "aspirin" }]],
    ["entities", [{ id: 3, start_offset: 5, end_offset: 12, label: "Drug" }]],
    ["ents", [{ start_char: "5", end_char: "12", type: "Drug" }]],
    ["labels", [{ start: 5, end: 12, labels: ["Drug"] }]],
    ["mentions", [{ BeginOffset: 5, EndOffset: 12, Type: "Drug" }]],
    ["Entities", "[(5, 12, 'Drug')]"],
    ["entities", "[{'start': np.int64(5), 'end': 12, 'entity_group': 'Drug', 'ok': True,}]"],
    ["entities", "[('aspirin', 5, 12, 'Drug')]"],
    ["annotations", "{'entities': [(5, 12, 'Drug')]}"],
    ["spans", { start: [5], end: [12], label: ["Drug"] }],
    ["spans", { sc: [SPAN] }],
  ])("may be %s: %j, and LFs don't see it", async (name, cell) => {
    const { rows, columns } = await lines({ text: TEXT, [name]: cell }, { text: "No", [name]: [] }, { text: "Maybe" });
    expect([rows, columns]).toEqual([[MARKED, "No", "Maybe ?"], []]);
  });

  test("is the gold beside a label of another kind, and must be named beside other spans", async () => {
    expect((await lines({ text: TEXT, label: "health", entities: [SPAN] })).rows).toEqual([MARKED]);
    const both = toJsonLines([{ text: TEXT, spans: [SPAN], entities: [[0, 4, "Ill"]] }]);
    await expect(readSpanFile("a.jsonl", both)).rejects.toThrow('could be in any of "spans", "entities"');
    expect(await readSpanFile("a.jsonl", both, { fields: { label: "spans" } })).toMatchObject({
      rows: [MARKED],
      columns: [],
    });
    expect((await readSpanFile("a.jsonl", both, { voteColumns: ["entities"] })).rows).toEqual([MARKED]);
  });

  test("is hidden also if it starts late in a corpus on disk", async () => {
    const rows = [...Array.from({ length: 200 }, (_, at) => ({ text: `row ${at}` })), { text: TEXT, entities: [SPAN] }];
    const loaded = parseConfig(JSON.stringify({ task: "spans", corpus: "a.jsonl", classes: ["Drug"] }));
    const dataset = await loadDataset(
      makeFolder({ "a.jsonl": toJsonLines(rows) }),
      loaded,
      {},
      { largeBytes: 1, pieceBytes: 512 },
    );
    expect([Object.keys(dataset.rows.at(200)), dataset.lists.at(dataset.gold[200])]).toEqual([
      ["id", "text"],
      [5, 12, 0],
    ]);
  });

  test("keeps spans that overlap, and counts a repeated one once", async () => {
    const label = [[0, 12, "Ill"], SPAN, SPAN];
    expect((await lines({ text: TEXT, label })).rows).toEqual(["[Take [aspirin Ill] Drug]"]);
  });

  test("in a single-label project names the task", async () => {
    const reading = readSpanFile("a.jsonl", toJsonLines([{ text: TEXT, label: [SPAN] }]), { task: "single-label" });
    await expect(reading).rejects.toThrow('"task": "spans"');
  });
});

describe("CoNLL", () => {
  const conll = (tags) =>
    `${"a b c d e"
      .split(" ")
      .map((word, at) => `${word} ${tags.split(" ")[at]}\n`)
      .join("")}\n`;

  test.each([
    ["IOB1", "I-Drug I-Drug B-Drug I-Ill O"],
    ["IOB2", "B-Drug I-Drug B-Drug B-Ill O"],
    ["BILOU", "B-Drug L-Drug U-Drug U-Ill O"],
    ["BIOES", "B-Drug E-Drug S-Drug S-Ill O"],
  ])("may have the tags of %s, under any usual name", async (_, tags) => {
    for (const name of ["a.conll", "train.txt", "train.tsv", "eng.train"])
      expect((await readSpanFile(name, conll(tags))).rows).toEqual(["[a b Drug] [c Drug] [d Ill] e"]);
  });

  test.each([
    ["CoNLL-2003's columns", "-DOCSTART- -X- -X- O\n\nTake VB B-VP O\naspirin NN B-NP B-Drug\n"],
    ["CRLF, a mark, a header and padding", "\ufeffword\ttag\r\nTake\tO\t\r\naspirin \t B-Drug\r\n\t\r\n\r\n"],
    ["numbered tokens", "# newdoc id = 1\n1\tTake\tO\t-\t-\n2\taspirin\tB-Drug\t-\tann\n"],
    ["the tag first", "O\tTake\nB-Drug\taspirin\n"],
    ["a spreadsheet's separator and quotes", 'Take;O\n"aspirin";"B-Drug"\n'],
    ["a column of inner entities", "1\tTake\tO\tO\n2\taspirin\tB-Drug\tO\n"],
  ])("may have %s", async (_, content) => {
    expect(await readSpanFile("a.txt", content)).toMatchObject({ rows: [MARKED], columns: [] });
  });

  test("takes the id and the text from comments, and # as a token", async () => {
    const { rows, snapshot } = await readSpanFile(
      "a.conll",
      "# id = s1\n# text = #aspirin!\n# O\naspirin B-Drug\n! O\n",
    );
    expect([rows, snapshot.dataset.rows.at(0).id]).toEqual([["#[aspirin Drug]!"], "s1"]);
  });

  test("joins Chinese without spaces, and has no gold without tags", async () => {
    expect((await readSpanFile("a.bmes", "吃 O\n2 O\n0 O\n阿 B-Drug\n司 M-Drug\n匹 E-Drug\n。 O\n")).rows).toEqual([
      "吃20[阿司匹 Drug]。",
    ]);
    expect((await readSpanFile("a.conll", "Take\naspirin\n")).rows).toEqual(["Take aspirin ?"]);
  });

  test("names a line without a tag, and stays a text in a single-label project", async () => {
    await expect(readSpanFile("a.conll", "a O\nb\nc O\n")).rejects.toMatchObject(
      refusal(2, "lacks its token or its tag"),
    );
    await expect(readSpanFile("a.conll", "a O\nb Drug\nc O\n")).rejects.toMatchObject(refusal(2, '"Drug" is no tag'));
    const config = { task: "single-label" };
    await expect(readSpanFile("a.conll", "a O\n", config)).rejects.toThrow('"task": "spans"');
    expect((await readSpanFile("a.txt", "a O\nb O\n", config)).rows).toEqual(["a O\nb O\n ?"]);
  });
});

describe("tokens with tags", () => {
  const tokens = ["Take", "aspirin"];

  test("give a text and its spans", async () => {
    expect(await lines({ tokens, ner_tags: ["O", "B-Drug"] })).toMatchObject({ rows: [MARKED], columns: ["tokens"] });
    await expect(lines({ tokens, ner_tags: [0, 1] })).rejects.toMatchObject(refusal(1, "Save the tags' names"));
    await expect(lines({ tokens, tags: ["O"] })).rejects.toMatchObject(refusal(1, "for 2 tokens"));
  });

  test("may be numbers that a Parquet file names", async () => {
    const features = { ner_tags: { feature: { _type: "ClassLabel", names: ["O", "B-Drug"] } } };
    const file = parquetWriteBuffer({
      columnData: [
        { name: "tokens", data: [tokens] },
        { name: "ner_tags", data: [[0, 1]] },
      ],
      kvMetadata: [{ key: "huggingface", value: JSON.stringify({ info: { features } }) }],
    });
    expect((await readSpanFile("a.parquet", Buffer.from(file))).rows).toEqual([MARKED]);
  });
});

describe("spaCy", () => {
  const example = [TEXT, { entities: [[5, 12, "Drug"]] }];
  const tokens = [
    { orth: "Take", ner: "O" },
    { orth: "aspirin", ner: "U-Drug" },
  ];

  test.each([
    ["examples", [example]],
    ["examples on lines", example],
    ["NER Annotator's examples", { classes: ["Drug"], annotations: [example, null] }],
    ["a Doc", { text: TEXT, ents: [SPAN], tokens: [{ id: 0, start: 0, end: 4 }] }],
    ["a Doc with a group of spans", [{ text: TEXT, spans: { sc: [SPAN] } }]],
    ["the corpus of spaCy 2", [{ id: 0, paragraphs: [{ raw: TEXT, sentences: [{ tokens }] }] }]],
  ])("may have %s", async (_, value) => {
    expect(await readSpanFile("a.json", JSON.stringify(value))).toMatchObject({ rows: [MARKED], columns: [] });
  });

  test("names the line of an example that doesn't fit", async () => {
    const wrong = ["No", example[1]];
    await expect(lines(example, wrong)).rejects.toMatchObject(refusal(2, "reach past"));
    const list = `[\n${JSON.stringify(example)},\n${JSON.stringify(wrong)}\n]`;
    await expect(readSpanFile("a.json", list)).rejects.toMatchObject(refusal(3, "reach past"));
  });
});

test("Prodigy's gold is what was accepted for a whole text", async () => {
  const answer = (text, answer, rest = {}) => ({
    text,
    _input_hash: text.length,
    answer,
    spans: [[0, 1, "Ill"]],
    ...rest,
  });
  const { rows, columns, warnings } = await lines(
    answer(TEXT, "accept", {
      spans: [SPAN, { start: 0, end: 4, label: "Ill", answer: "reject" }],
      tokens: [{ text: "Take" }],
    }),
    answer(TEXT, "reject"),
    answer("a", "ignore"),
    answer("b", "accept", { spans: undefined, _view_id: "ner_manual" }),
    answer("c", "accept", { _view_id: "ner" }),
    answer("d", "accept"),
    answer("d", "accept", { spans: [] }),
  );
  expect([rows, columns]).toEqual([[MARKED, "a ?", "b", "c ?", "d ?"], []]);
  expect(warnings).toEqual([
    expect.stringContaining("don't agree on the spans"),
    expect.stringContaining("only some spans"),
  ]);
});

describe("Label Studio", () => {
  const value = (start, end, text = "aspirin") => ({ start, end, text, labels: ["Drug"] });
  const annotation = (...values) => ({ result: values.map((value) => ({ from_name: "ner", value })) });
  const task = (text, ...annotations) => ({ data: { text }, annotations, predictions: [annotation(value(0, 1))] });

  test("gives the spans that a task's annotations agree on, however its release counts", async () => {
    const tasks = [
      task("😀 aspirin", annotation(value(2, 9), { choices: ["urgent"] }), annotation(value(3, 10))),
      task("a\r\naspirin  C", annotation(value(2, 12, "aspirin C"))),
      task("none", annotation()),
      task("skipped", { ...annotation(), was_cancelled: true }),
      task(TEXT, annotation(value(5, 12)), annotation()),
    ];
    expect(await readSpanFile("a.json", JSON.stringify(tasks))).toMatchObject({
      rows: ["😀 [aspirin Drug]", "a\r\n[aspirin  C Drug]", "none", "skipped ?", `${TEXT} ?`],
      columns: [],
      warnings: [expect.stringContaining("don't agree")],
    });
  });

  test("may be a table", async () => {
    const row = (id, text, ner, annotation_id) => ({ id, text, ner, annotation_id, annotator: 1, lead_time: 1 });
    const csv = Papa.unparse([
      row(1, TEXT, JSON.stringify([value(5, 12)]), 1),
      row(2, "none", "", 2),
      row(3, "open", "", ""),
    ]);
    expect(await readSpanFile("a.csv", csv)).toMatchObject({ rows: [MARKED, "none", "open ?"], columns: [] });
  });
});

describe("PubTator and BioC", () => {
  test("give each document its mentions, and hide its relations", async () => {
    const content =
      "1|t|Pain.\n1|a|Take aspirin\n1\t0\t4\tPain\tIll\tD1\n1\t11\t18\taspirin\tDrug\tD2\n1\tCID\tD2\tD1\n\n2|t|None\n";
    expect(await readSpanFile("a.txt", content)).toMatchObject({
      rows: [`[Pain Ill]. ${MARKED}`, "None"],
      columns: ["title"],
    });
    expect((await readSpanFile("a.txt", content, { fields: { label: false } })).columns).toEqual(["title"]);
    expect((await readSpanFile("a.txt", "1|t|Pain.\n")).rows).toEqual(["Pain. ?"]);
    const annotation =
      '<annotation><infon key="type">Drug</infon><location offset="5" length="7"/><text>aspirin</text></annotation>';
    const xml = `<collection><document><id>1</id><passage><offset>0</offset><text>${TEXT}</text>${annotation}</passage></document></collection>`;
    expect(await readSpanFile("a.xml", xml)).toMatchObject({ rows: [MARKED], columns: ["title"] });
  });
});
