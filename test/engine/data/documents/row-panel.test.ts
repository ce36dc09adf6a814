// What the row panel is given to draw of a document.
import { expect, test } from "vitest";
import { detailOf } from "../../../../engine/project/explorer/row-detail.ts";
import { pdf, table, text } from "../../../support/data/pdfs.ts";
import { snapshotOf } from "../../../support/engine.ts";

const entities = { Part: { pattern: "BC\\d+" }, Volts: { pattern: "\\d+ V" } };

async function firstRowOf(name, content, candidates?) {
  const config = { corpus: name, classes: ["NO", "YES"], candidates: candidates && { entities, ...candidates } };
  const snapshot = await snapshotOf({ "lflens.json": config, [name]: content });
  return detailOf(snapshot, { row: 0, id: snapshot.dataset.rows.at(0).id });
}

/** Each row as its cells' texts, with "#" before a header and the size of a merged cell after it. */
const rowsOf = ({ runs }) =>
  runs.flatMap((run) =>
    typeof run === "number"
      ? run
      : run.map((cells) =>
          cells
            .map(
              ({ content, rows, columns, isHeader }) =>
                `${isHeader ? "#" : ""}${content?.text ?? ""}${rows * columns > 1 ? `+${rows}x${columns}` : ""}`,
            )
            .join("|"),
        ),
  );

test("a long table is cut to its header and the rows near the mention, and a merged cell is cut with it", async () => {
  const body = Array.from(
    { length: 20 },
    (_, at) => `<tr>${at === 0 ? "<td rowspan=20>Limits" : ""}<td>n${at}<td>${at === 10 ? "45 V" : ""}`,
  );
  const page = `<h1>BC546</h1><h2>Ratings</h2><table><tr><td colspan=2>Name<td>Value${body.join("")}</table>`;
  const { document } = await firstRowOf("a.html", page, { pair: ["Part", "Volts"], within: "document" });
  expect(document).toMatchObject({
    name: "a.html",
    pieces: [{ heading: "", block: { kind: "heading", content: { text: "BC546", start: 0 } } }, { heading: "Ratings" }],
  });
  expect(rowsOf(document.pieces[1].block)).toEqual([
    "#Name+1x2|#Value",
    8,
    "Limits+5x1|n8|",
    "n9|",
    "n10|45 V",
    "n11|",
    "n12|",
    7,
  ]);
});

test("a PDF gives the words near the mentions, with offsets into a row's text that is one row of a table", async () => {
  const parts = table([50, 200], 100, [
    ["Type", "Limit"],
    ["BC546", "65 V"],
  ]);
  const file = pdf([[text(50, 100, "Cover")], [parts, text(50, 700, "Footer")]]);
  const { document, cells } = await firstRowOf("a.pdf", file, { pair: ["Part", "Volts"], within: "row" });
  expect(cells[0].text).toBe("BC546\t65 V");
  expect(document.pieces).toMatchObject([
    { block: { kind: "table", page: 2 }, clipping: { left: 50, top: 92, bottom: 116 } },
  ]);
  expect(document.pieces[0].clipping.words.map(({ text, start }) => `${text}@${start}`).join(" ")).toBe(
    "Type@-11 Limit@-6 BC546@0 65@6 V@9",
  );
});

test("a single entity is shown once, in a long paragraph that is cut around it", async () => {
  const filler = "word ".repeat(200);
  const { document, pair, cells } = await firstRowOf("a.html", `<p>${filler}45 V ${filler}`, {
    entity: "Volts",
    entities: { Volts: entities.Volts },
  });
  expect(pair.entities).toHaveLength(1);
  expect(cells.map(({ column }) => column)).not.toContain("b");
  const text = `${"word ".repeat(60)}45 V${" word".repeat(60)}`;
  expect(document.pieces).toMatchObject([{ block: { content: { text, isCutBefore: true, isCutAfter: true } } }]);
});

test("a row that is a document has all its blocks, and one of plain text has none", async () => {
  const { document } = await firstRowOf(
    "a.html",
    "<h2>Bill</h2><p>Thanks<table><tr><th>Item<th>Sum<tr><td><td>4</table>",
  );
  expect(document.blocks).toMatchObject([
    { kind: "heading", level: 2 },
    { content: { text: "Thanks", start: 6 } },
    { kind: "table" },
  ]);
  expect(rowsOf(document.blocks[2])).toEqual(["#Item|#Sum", "|4"]);
  expect((await firstRowOf("a.jsonl", '{"text": "Thanks"}')).document).toBeUndefined();
});
