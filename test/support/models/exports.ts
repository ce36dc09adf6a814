// Small projects whose models have every kind of feature, and random rows that are hard to read alike in two languages.
import fs from "node:fs";
import path from "node:path";
import seedrandom from "seedrandom";
import { lflensJson } from "../cli.ts";
import { toJsonLines, writeFiles } from "../folders.ts";
import { pickOne } from "../random.ts";
import { tinyEncoder, under } from "./encoders.ts";

const PIECES = [
  ...["free", "FREE", "money", "Song", "love", "call", "0800 123", "£5", "50%", "a@b.c", "don't", "e-mail", "!!"],
  ...[
    "café",
    "cafe\u0301",
    "CAFÉ",
    "naïve",
    "Straße",
    "STRASSE",
    "ẞ",
    "İstanbul",
    "ıI",
    "ﬁne",
    "ＦＲＥＥ",
    "①",
    "½",
    "ǅ",
  ],
  ...["ΟΔΟΣ", "οδος", "Σ", "ΑΣ.Σ", "привет", "مرحبا", "٣٤٥", "हिन्दी", "한국어", "\u1112\u1161\u11ab", "ภาษาไทย"],
  ...[
    "免费",
    "很好吃",
    "𠮷野家",
    "カタカナー",
    "ｶﾞ",
    "。",
    "～",
    "😀",
    "👩‍👩‍👧",
    "❤️",
    "🇳🇿",
    "🫨",
    "𝐅𝐫𝐞𝐞",
    "𐐀",
    "[UNK]",
  ],
];
const GAPS = [" ", " ", " ", " ", "", "\n", "\r\n", "\t", "\u00a0", "\u3000", "\ufeff", "\u0085", "\u001c", "\u200b"];

/** Spellings of each column of the table. The first line of each is what the corpus has. */
const CELLS = {
  price: [
    ["$1,200", "$35.50", "$7", "$980", "$12,000.25"],
    [
      1200,
      "1200",
      "1,200",
      "(300)",
      "-$5",
      "$ -",
      "1.234,5",
      "1'200",
      "1e3",
      "１２",
      "5 USD",
      "€5",
      "007",
      "-",
      "$1.600,-",
    ],
  ],
  share: [
    ["12%", "7.3%", "50%", "99.9%", "0%"],
    [0.073, "0,5", "12 %", "#DIV/0!", "n/a", "−3%", "5 kg", "some", 1e-7, 1e21],
  ],
  weight: [
    ["7 kg", "12 kg", "0.5 kg", "30 kg"],
    [7, "7", "7 g", "7kg", "NaN", true],
  ],
  day: [
    ["30.12.2025", "01.02.2026", "13.02.2026"],
    ["2025-12-30", "2026-02-01T23:30:00-05:00", "2026-02-13 1:05 PM", "02/13/2026", "01/02/2026", "30.12.25", "1.2.10"],
    ["Feb 1, 2026", "13-Feb-26", "1 février 2026", "2026-02", "31.02.2026", "14:05", "soon", "NaT", 45000],
  ],
  at: [
    ["2026-01-05T10:00:00Z", "2026-01-05T11:30:00.250Z"],
    ["2026-01-05T12:30:00.2509+01:00", "2026-01-05 10:00", "2026-01-05T10:00:00+0000", "2026-01-05 10:00:00 UTC"],
  ],
  code: [
    ["007", "A1", "42", "1e21", "0.0000001", "TRUE"],
    [7, "7.0", 42, 1e21, 1e-7, true, "true", " A1 ", "a1", "9007199254740993", "0,5", "?", -0.000001],
  ],
  Colour: [
    ["red", "grün", "红", `${"x".repeat(99)}😀`],
    ["gru\u0308n", "RED", `${"x".repeat(99)}😁`, "NA", " "],
  ],
  tags: [
    [["a", "b"], ["b"], ["é", 2, null], []],
    ['["b", "a"]', "[1,", [["a"], { b: 1 }], "a", '["b", NaN]'],
  ],
  meta: [
    [
      { b: 1, 2: "x", 1: true },
      { b: 2.5, inner: { c: "y" } },
    ],
    ['{"b": 1, "2": "x"}', {}, { b: "1" }],
  ],
};

export function randomRows(seed) {
  const random = seedrandom(seed);
  const below = (count) => Math.floor(random() * count);
  const usualText = (length = 1 + below(8)) =>
    Array.from({ length }, () => pickOne(PIECES, random) + pickOne(GAPS, random)).join("");
  /** Any character that this Node knows, or half of one. */
  const character = () => {
    const drawn = String.fromCodePoint(below(pickOne([0x250, 0x3400, 0x10000, 0x20000], random)));
    return /\p{Cn}/u.test(drawn) ? character() : drawn;
  };
  const text = () => {
    const long = random() < 0.03 ? usualText(pickOne([150, 6000], random)) : "";
    const parts = Array.from({ length: below(8) }, () => (random() < 0.6 ? usualText(1) : character()));
    return long + parts.join("") + (random() < 0.05 ? pickOne(PIECES, random).repeat(120) : "");
  };
  const numbers = () => ({ age: below(8), size: Math.round(random() * 1e4) / 100 });
  const cells = (draw) => Object.fromEntries(Object.entries(CELLS).map(([name, lines]) => [name, draw(lines)]));
  const usualRecord = () => ({ ...cells(([usual]) => (random() < 0.1 ? null : pickOne(usual, random))), ...numbers() });
  return {
    usualText,
    text,
    usualRecord: () => ({ ...usualRecord(), note: usualText(6).replace(/\s/g, " ") }),
    record: () => ({
      ...cells((lines) => pickOne(random() < 0.15 ? [...lines.flat(), null, ""] : lines[0], random)),
      ...numbers(),
      note: random() < 0.1 ? pickOne([null, 12, true, ["a", { b: 1 }], "[1, 2]"], random) : text(),
      ...pickOne(
        [{}, {}, {}, { id: pickOne([" r1 ", 7, 1e21, "", null], random) }, { Label: "gold", other: { 1: "é", a: [] } }],
        random,
      ),
    }),
    /** A few of 400 keys. */
    sparseRecord: () =>
      Object.fromEntries(Array.from({ length: 12 }, () => [`k${below(400)}`, pickOne([1, 2.5, "x", null], random)])),
  };
}

/** An encoder that has a random vector for each of the corpus's characters and some of its words. */
function encoderFiles(kind) {
  const random = seedrandom(kind);
  const normalized = PIECES.map((piece) => (kind === "Unigram" ? piece.normalize("NFKC") : piece.toLowerCase()));
  const pieces = normalized.flatMap((piece) => [piece, ...piece, ...piece.normalize("NFD")]);
  const mark = kind === "Unigram" ? "▁" : "##";
  const words = [...new Set(["[CLS]", "[SEP]", mark, `${mark}?`, ...pieces.flatMap((piece) => [piece, mark + piece])])];
  const vectors = Object.fromEntries(words.map((word) => [word, [0, 1, 2].map(() => random() - 0.5)]));
  delete vectors["[UNK]"];
  const files = tinyEncoder(vectors);
  const basic = JSON.parse(files["tokenizer.json"]);
  const { vocab } = basic.model;
  const inOrder = Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b]);
  const [cls, sep] = ["[CLS]", "[SEP]"].map((name) => [name, vocab[name]]);
  const tokenizer = {
    ...basic,
    added_tokens: [{ id: vocab["[UNK]"], content: "[UNK]", special: true, lstrip: true }],
    post_processor: { type: "BertProcessing", cls, sep },
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    ...(kind === "Unigram" && {
      normalizer: { type: "Precompiled" },
      pre_tokenizer: { type: "Sequence", pretokenizers: [{ type: "WhitespaceSplit" }, { type: "Metaspace" }] },
      model: {
        type: "Unigram",
        unk_id: vocab["[UNK]"],
        vocab: inOrder.map((word) => [word, -Math.ceil(5 * random())]),
      },
    }),
  };
  const pooling = { pooling_mode: ["weightedmean", "max"], include_prompt: false };
  return under("encoder", {
    ...files,
    "tokenizer.json": JSON.stringify(tokenizer),
    ...(kind === "Unigram" && {
      "1_Pooling/config.json": pooling,
      "sentence_bert_config.json": { max_seq_length: 20 },
    }),
  });
}

/** The classes are not in alphabetical order, which scikit-learn would give them. */
const CLASSES = ["SPAM", "HAM", "垃圾"];

function project(size, rowOf, classOf, config = {}, files = {}) {
  const classes = config.classes ?? CLASSES;
  const draw = randomRows("corpus");
  const rows = Array.from({ length: size }, () => rowOf(draw));
  return {
    "lflens.json": { corpus: "rows.jsonl", classes, voteColumns: ["vote"], ...config },
    "rows.jsonl": toJsonLines(rows.map((row) => ({ ...row, vote: classOf(row) % classes.length }))),
    ...files,
  };
}

const ofTexts = (config, files) =>
  project(
    60,
    (draw) => ({ key: "", body: draw.usualText() }),
    ({ body }) => body.codePointAt(0),
    { fields: { text: "body", id: "key" }, ...config },
    files,
  );
const ofRecords = (config, files) =>
  project(
    90,
    (draw) => draw.usualRecord(),
    ({ age, Colour }) => age + (Colour ?? "").length,
    config,
    files,
  );
const byEncoder = { model: "embedding", encoder: "encoder" };

/** The same rows, of which some have one tag, some two and some no vote. */
function withTags(files) {
  const tagsOf = (vote, at) => (at % 4 === 0 ? [] : [vote, ...(at % 4 === 1 ? [(vote + 1) % CLASSES.length] : [])]);
  const rows = files["rows.jsonl"]
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  return {
    ...files,
    "lflens.json": { ...files["lflens.json"], task: "multi-label" },
    "rows.jsonl": toJsonLines(rows.map((row, at) => ({ ...row, vote: tagsOf(row.vote, at) }))),
  };
}

/** Each gives a project's files. */
export const PROJECTS = {
  text: () => ofTexts({ classes: ["SPAM", "HAM"], positive: "SPAM" }),
  table: () => ofRecords({ endModel: { landmarks: 80 } }),
  sparse: () =>
    project(
      200,
      (draw) => draw.sparseRecord(),
      (row) => Object.keys(row)[0].length,
    ),
  embedding: () => ofTexts({ endModel: byEncoder }, encoderFiles("WordPiece")),
  unigram: () =>
    ofRecords(
      { endModel: { ...byEncoder, encoderPrefix: "free ", inputs: ["note", "tags", "meta", "share"] } },
      encoderFiles("Unigram"),
    ),
  lstm: () => ofTexts({ endModel: { model: "lstm" } }),
  tags: () => withTags(ofRecords({})),
  "tags-embedding": () => withTags(ofTexts({ endModel: byEncoder }, encoderFiles("WordPiece"))),
};

/** Trains a project in an empty folder, and gives the folder of its export. */
export async function trainAndExport(root, files) {
  writeFiles(root, files);
  await lflensJson(root, "train");
  await lflensJson(root, "export", "--out", "exported");
  return path.join(root, "exported");
}

/** Rewrites the `saved` model of an export. */
export function editExport(folder, edit) {
  const file = path.join(folder, "model.json");
  const stored = JSON.parse(fs.readFileSync(file, "utf8"));
  edit(stored.saved);
  fs.writeFileSync(file, JSON.stringify(stored));
}
