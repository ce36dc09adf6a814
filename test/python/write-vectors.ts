// Writes the shared test vectors: for each export in test/fixtures/exported, some rows and the engine's lines for them.
// An export that exists is kept, since it is also the fixture of its format. Run `npx tsx` on this file after a build.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { openModel } from "../../engine/index.ts";
import { toJsonLines } from "../support/folders.ts";
import { PROJECTS, randomRows, trainAndExport } from "../support/models/exports.ts";
import { EXPORTS, VECTOR_MODELS } from "../support/models/vectors.ts";

const TEXTS = [
  "FREE money!! Call 0800 123",
  "café CAFÉ naïve Straße STRASSE",
  "cafe\u0301 nai\u0308ve",
  "İstanbul ıI",
  "ΟΔΟΣ οδος Σ ΑΣ.Σ",
  "免费，很好吃。𠮷野家",
  "😀 👩‍👩‍👧 ❤️ 🇳🇿 🫨",
  "ＦＲＥＥ 𝐅𝐫𝐞𝐞 ﬁne ①½ ٣٤٥",
  "love\ufeffsong\u0085free\u001cmoney\r\ncall",
  "half an emoji \ud83d free",
  // N-grams are read from the first 600 units of UTF-16, and words from the first 20,000.
  `${"😀".repeat(297)} money song`,
  `${"😀".repeat(1000)}${" ".repeat(17_994)}free 😀 love`,
  "unknownword",
  " \n",
  "",
  null,
];

const TEXT_ROWS = [
  ...TEXTS.map((text) => ({ text })),
  { key: " k1 ", body: "free song" },
  { ID: 12, Body: "free song", unread: [1] },
  { key: 1e21, id: "second choice", body: 50, text: "second choice" },
  { id: "no text" },
];

function tableRows(): object[] {
  const draw = randomRows("vectors");
  const changes = [
    { id: "usual" },
    { price: 1200, share: 0.073, weight: 7, code: 7 },
    { price: "1,200", share: "7.3 %", weight: "7", code: "007" },
    { price: "($300)", share: "#DIV/0!", weight: "NA", code: 1e21 },
    { price: "1.234,5", code: 1e-7, Colour: "gru\u0308n" },
    { day: "2025-12-30", at: "2026-01-05T12:30:00.2509+01:00", code: true },
    { day: "Feb 1, 2026", at: "2026-01-05 10:00", Colour: `${"x".repeat(99)}😁` },
    { day: "02/13/2026", tags: '["b", "a"]', meta: { b: 1, 2: "x", 10: null, 1: true } },
    { Label: "gold is no part of an id", "\uff5e": 1, "😀": [0.1, { b: 1, 1: 2 }] },
    Object.fromEntries(Object.keys(draw.usualRecord()).map((name) => [name, null])),
  ];
  return [...changes.map((change) => ({ ...draw.usualRecord(), ...change })), { AGE: 3 }];
}

for (const name of VECTOR_MODELS) {
  const folder = path.join(EXPORTS, name);
  if (!fs.existsSync(folder)) {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-"));
    fs.cpSync(await trainAndExport(root, PROJECTS[name]()), folder, { recursive: true });
    fs.rmSync(root, { recursive: true });
  }
  const rows = name === "table" || name === "tags" ? tableRows() : TEXT_ROWS;
  const lines = await (await openModel({ folder }, {}, {})).closingAfter((model) => model.predict(rows));
  fs.writeFileSync(`${folder}.jsonl`, toJsonLines(rows.map((row, at) => ({ row, line: lines[at] }))));
}
