import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { structureOfHtml } from "../../../../engine/data/formats/documents/html/read.ts";
import { outlineOf, readFile } from "../../../support/data/document-files.ts";

const outline = async (markup) => outlineOf(await readFile("a.html", markup));
const table = (...rows) => `<table>${rows.map((cells) => `<tr>${cells}</tr>`).join("")}</table>`;

test("a page is one row, with its path as id and its title as a column", async () => {
  const page = `<title> Price\n list </title><h1>Tea</h1><p>Two kinds.${table("<th>a<th>b", "<td>1<td>2")}`;
  expect(await readFile("pages/A.HTM", page)).toMatchObject({
    columns: ["id", "text", "title"],
    records: [["pages/A.HTM", "Tea\n\nTwo kinds.\n\na\tb\n1\t2", "Price list"]],
  });
});

test.for([
  ["<h2>A <em>b</em></h2>c<div>d</div>e", ["h2 A b", "p c", "p d", "p e"]],
  ["<ul><li>a<ul><li>b</ul><li>c</ul><dl><dt>d<dd>e</dl>", ["p a", "p b", "p c", "p d", "p e"]],
  ["V<sub>CEO</sub> is\n  <b>4</b>5&nbsp;V, un&shy;split", ["p VCEO is 45 V, unsplit"]],
  ["a <br> b<br><br>c", ["p a\nb", "p c"]],
  ["<pre>a  b\n c</pre>", ["p a  b\n c"]],
  ["a<script>x</script><style>x</style><!-- x --><template>x</template><noscript>x</noscript>b", ["p ab"]],
  ['a<p hidden>x</p><p style="color:red; DISPLAY : none">x</p><i style="visibility:hidden">x</i>', ["p a"]],
  ['<body style="display:none">a', ["p a"]],
  ['<head><title/><script src="a.js"/></head><p>a</p>', ["p a"]],
])("the blocks of %s", async ([markup, blocks]) => expect(await outline(markup)).toEqual(blocks));

test("merged cells push the others aside, and empty ones keep their place", async () => {
  const rows = ["<td rowspan=2>a<td colspan=2>b", "<td><td>c", "<td>d<td rowspan=0>e", "<td>f<td>g"];
  expect(await outline(table(...rows))).toEqual([
    ...["td 1:1,1+2x1 a", "td 1:1,2+1x2 b", "td 1:2,3 c"],
    ...["td 1:3,1 d", "td 1:3,2+2x1 e", "td 1:4,1 f", "td 1:4,3 g"],
  ]);
});

test("the caption comes first, the head's cells are headers, and the foot comes last", async () => {
  const groups = "<tfoot><tr><td>sum</tfoot><thead><tr><td>n</thead><tr><th>k<td><p>a<p>b";
  expect(await outline(`<table>${groups}<caption>Sizes</caption></table>`)).toEqual([
    ...["p Sizes", "th 1:1,1 n", "th 1:2,1 k", "td 1:2,2 a\nb", "td 1:3,1 sum"],
  ]);
});

test("a table in a cell is a table of its own, and one that only lays out the page is none", async () => {
  const inner = table("<td>x<td>y");
  expect(await outline(table(`<td>a${inner}b<td>c`))).toEqual([
    ...["td 1:1,1 a", "td 2:1,1 x", "td 2:1,2 y", "p b", "td 1:1,2 c"],
  ]);
  expect(await outline(table(`<td><p>a${inner}`))).toEqual(["p a", "td 1:1,1 x", "td 1:1,2 y"]);
  expect(await outline("<table role=presentation><td>a<td>b</table>")).toEqual(["p a", "p b"]);
  expect(await outline(table("<td><h3>menu</h3><td><h1>News</h1>a"))).toEqual(["td 1:1,1 menu", "h1 News", "p a"]);
});

test("no two cells share a place, unless the page makes them overlap", () => {
  const cell = fc.record({ rows: fc.integer({ min: 0, max: 4 }) });
  const cellsOf = (cells) => cells.map(({ rows }) => `<td rowspan=${rows}>x`).join("");
  const holds = (rows) => {
    const { blocks } = structureOfHtml(table(...rows.map(cellsOf)));
    const places = blocks.flatMap((each) =>
      each.kind === "cell" ? Array.from({ length: each.rows }, (_, down) => [each.row + down, each.column]) : [],
    );
    expect(blocks).toHaveLength(rows.flat().length);
    expect(new Set(places.map(String)).size).toBe(places.length);
    expect(places.filter(([row]) => row > rows.length)).toEqual([]);
  };
  fc.assert(fc.property(fc.array(fc.array(cell, { maxLength: 4 }), { maxLength: 5 }), holds), { seed: 17 });
});

test("huge spans are cut as browsers cut them, and other sizes past a limit are refused", async () => {
  expect(await outline(table("<td colspan=1000000000 rowspan=1000000000>a<td colspan=-1>b", "<td>c"))).toEqual([
    ...["td 1:1,1+2x1000 a", "td 1:1,1001 b", "td 1:2,1001 c"],
  ]);
  await expect(outline(table("<td colspan=1000>a".repeat(21)))).rejects.toThrow("over 20,000 columns");
  expect(await outline(`${"<div>".repeat(1990)}a`)).toEqual(["p a"]);
  expect(await outline(`${"<table><td>".repeat(490)}a`)).toEqual(["p a"]);
  await expect(outline("<div>".repeat(200_000))).rejects.toThrow("nested over 2,000 deep");
});

test.for([
  { markup: '<meta charset="shift_jis">日本', saved: "shift_jis" },
  { markup: '<meta charset="iso-8859-1">5 €', saved: "windows-1252" },
  { markup: '<meta charset="iso-8859-1">café', saved: "utf-8" },
  { markup: "\ufeff<p>café", saved: "utf-16le" },
  { markup: "<p>мир", saved: "koi8-r", encoding: "koi8-r" },
  { markup: "<p>café", saved: "windows-1252", codes: ["assumed-encoding"] },
  { markup: '<meta charset="utf-8">café', saved: "windows-1252", codes: ["lost-text"], text: "caf\ufffd" },
])("$markup saved as $saved", async ({ markup, saved, encoding, codes = [], text = markup.split(">")[1] }) => {
  const { records, problems } = await readFile("a.html", iconv.encode(markup, saved), { encoding });
  expect([records[0][1], problems.map(({ code }) => code)]).toEqual([text, codes]);
});
