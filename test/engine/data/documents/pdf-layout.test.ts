import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { readPdf } from "../../../../engine/data/formats/documents/pdf/read.ts";
import type { Table } from "../../../../engine/data/table.ts";
import { outlineOf } from "../../../support/data/document-files.ts";
import { lines, pdf, rule, table, text } from "../../../support/data/pdfs.ts";

const read = (commands) => readPdf(pdf([commands]));

async function outline(...commands): Promise<string[]> {
  const document = await read(commands);
  return outlineOf({ columns: ["text"], records: [[document.text]], structures: [document] } as unknown as Table);
}

/** Each row of each table, with its cells' columns and sizes, and the other blocks as they are. */
async function rows(...commands): Promise<string[]> {
  const joined = new Map<string, string[]>();
  for (const block of await outline(...commands)) {
    const [, row = block, cell = block] = /^td (\d+:\d+),(.*)/s.exec(block) ?? [];
    joined.set(row, [...(joined.get(row) ?? []), cell]);
  }
  return [...joined.values()].map((cells) => cells.join(" | "));
}

const PROSE = [
  "The parties agree that the goods will be sent",
  "to Oslo by road, and that the seller bears the",
  "risk until they arrive.",
];
const SENTENCE =
  "The parties agree that the goods will be sent to Oslo by road, and that the seller bears the risk until they arrive.";

describe("running text", () => {
  test("has headings by size and weight, and paragraphs", async () => {
    const title = text(50, 50, "Contract", { size: 18 });
    const section = [text(50, 80, "1.2", { font: "Bold" }), text(80, 80, "Delivery", { font: "Bold" })];
    expect(await outline(lines(50, 100, PROSE), lines(50, 144, ["Nothing else applies."]), section, title)).toEqual([
      "h1 Contract",
      "h2 1.2 Delivery",
      `p ${SENTENCE}`,
      "p Nothing else applies.",
    ]);
  });

  test("has whole words at the ends of lines, with a hyphen unless the document is seen to break words", async () => {
    const first = [
      "A well-known rule of this trade is the long-",
      "term price, and it is agreed to be as well-",
      "known as the rule that all goods are de-",
    ];
    const joined = async (last) =>
      (await read(lines(50, 100, [...first, last]))).text.match(/long-?term|as well-?known|are de-?livered/g);
    expect(await joined("livered.")).toEqual(["long-term", "as well-known", "are de-livered"]);
    expect(await joined("livered, or not delivered.")).toEqual(["longterm", "as well-known", "are delivered"]);
  });

  test("is read column by column, and a sentence goes on in the next", async () => {
    const left = [
      "One column of a paper has several lines of",
      "prose, which stand level with the lines of the",
      "other column, and are still not to be read as",
    ];
    const right = [
      "the rows of a table, since both of the sides are",
      "made of long lines that follow on from each",
      "other until the paragraph comes to its end.",
    ];
    const title = text(120, 60, "A title across both of the columns", { size: 18 });
    expect(
      await outline(
        title,
        table(
          [50, 270],
          100,
          left.map((line, at) => [line, right[at]]),
        ),
      ),
    ).toEqual(["h1 A title across both of the columns", `p ${[...left, ...right].join(" ")}`]);
  });

  test("has an item for each bullet, and no table of them", async () => {
    expect(
      await outline(
        table([50, 70], 100, [
          ["\x95", "First"],
          ["\x95", "Second"],
        ]),
      ),
    ).toEqual(["p • First", "p • Second"]);
  });
});

describe("tables without rules", () => {
  test("may be a label and its value, with or without dots between", async () => {
    expect(await rows(table([50, 200], 100, [["Total", "120.00"]]))).toEqual(["1 Total | 2 120.00"]);
    expect(await rows(text(50, 100, "Total ........ 120.00"))).toEqual(["1 Total | 2 120.00"]);
  });

  test("put a value under its header though one is set left and the other right, and leave empty cells empty", async () => {
    const body = table([50, 230, 330], 114, [
      ["Gain", "", "9"],
      ["Loss", "4", ""],
    ]);
    expect(await rows(table([50, 200, 300], 100, [["Name", "Min", "Max"]]), body)).toEqual([
      "1 Name | 2 Min | 3 Max",
      "1 Gain | 3 9",
      "1 Loss | 2 4",
    ]);
  });

  test("keep wrapped descriptions in one row with the amounts that are centred beside them", async () => {
    const items = [0, 1].flatMap((at) => [
      ...lines(50, 125 + 35 * at, PROSE.slice(0, 2)),
      text(400, 131 + 35 * at, `${at + 5}.00`),
    ]);
    const description = "The parties agree that the goods will be sent\nto Oslo by road, and that the seller bears the";
    expect(await rows(table([50, 400], 100, [["Item", "Amount"]]), items)).toEqual([
      "1 Item | 2 Amount",
      `1 ${description} | 2 5.00`,
      `1 ${description} | 2 6.00`,
    ]);
  });

  test("let a label cover the rows beside which it is centred", async () => {
    const body = [
      ["Area", "City", "Sales"],
      ["", "Oslo", "1"],
      ["North", "Turku", "2"],
      ["", "Riga", "3"],
      ["", "Rome", "4"],
      ["", "Nice", "5"],
    ];
    expect(await rows(table([50, 150, 250], 100, body), text(50, 163, "South"))).toEqual([
      "1 Area | 2 City | 3 Sales",
      "1+3x1 North | 2 Oslo | 3 1",
      "2 Turku | 3 2",
      "2 Riga | 3 3",
      "1+2x1 South | 2 Rome | 3 4",
      "2 Nice | 3 5",
    ]);
  });

  test("let a label cover the rows that are indented under it", async () => {
    const body = [
      ["Item", "", "Euros"],
      ["Assets", "", ""],
      ["", "Cash", "1"],
      ["", "Stock", "2"],
      ["Debt", "", "3"],
    ];
    expect(await rows(table([50, 60, 250], 100, body))).toEqual([
      "1+1x2 Item | 3 Euros",
      "1+2x1 Assets | 2 Cash | 3 1",
      "2 Stock | 3 2",
      "1+1x2 Debt | 3 3",
    ]);
  });

  test("go on past a subheading, and end before a new header", async () => {
    const body = [
      ["Name", "Count"],
      ["Ant", "1"],
      ["Birds", ""],
      ["Owl", "2"],
      ["Plants", ""],
      ["Kind", "Height"],
      ["Oak", "3"],
    ];
    const tables = (await outline(table([50, 250], 100, body))).map((block) => block.replace(/:\S+/, ""));
    expect(tables.join()).toBe(
      "td 1 Name,td 1 Count,td 1 Ant,td 1 1,td 1 Birds,td 1 Owl,td 1 2,p Plants,td 2 Kind,td 2 Height,td 2 Oak,td 2 3",
    );
  });
});

describe("tables with rules", () => {
  const across = (ys, from = 45) => ys.map((y) => rule(from, y, 345, y));

  test("have cells that are merged where a rule is missing", async () => {
    const rules = [
      ...across([89, 103, 131, 145]),
      ...across([117], 145),
      ...[45, 145, 345].map((x) => rule(x, 89, x, 145)),
      rule(245, 89, 245, 131),
    ];
    const body = [
      ["Rating", "Small", "Large"],
      ["Voltage", "30", "45"],
      ["", "40", "50"],
      ["Current", "100", ""],
    ];
    expect(await rows(rules, table([50, 150, 250], 100, body))).toEqual([
      "1 Rating | 2 Small | 3 Large",
      "1+2x1 Voltage | 2 30 | 3 45",
      "2 40 | 3 50",
      "1 Current | 2+1x2 100",
    ]);
  });

  test("keep close cells apart, and a wrapped cell together", async () => {
    const rules = [...across([89, 103, 131, 145]), rule(76, 89, 76, 145)];
    const body = [
      ["Code", "Use"],
      ["A1234", "Indoors"],
      ["", "Not in water"],
      ["B5678", "Anywhere"],
    ];
    expect(await rows(rules, table([46, 78], 100, body))).toEqual([
      "1 Code | 2 Use",
      "1 A1234 | 2 Indoors\nNot in water",
      "1 B5678 | 2 Anywhere",
    ]);
  });
});

test("whatever is scattered on a page, each word is read once, and no two cells share a place", async () => {
  const random = seedrandom("scattered");
  const below = (limit) => Math.floor(random() * limit);
  for (let round = 0; round < 60; round++) {
    const words = Array.from({ length: 1 + below(40) }, (_, at) => (below(2) ? `${100 + at}` : `Word${at}`));
    const slots = words.map((word, at) =>
      text(50 + 100 * (at % 4) + below(40), 100 + 20 * (at >> 2) + below(12), word, { size: 6 + below(8) }),
    );
    const rules = Array.from({ length: below(14) }, () => {
      const [x, y] = [45 + 100 * below(5), 90 + 20 * below(10)];
      return below(2) ? rule(x, y, x + 100 * below(5), y) : rule(x, y, x, y + 20 * below(10));
    });
    const document = await read([slots, rules]);
    expect(document.words.map(({ start, end }) => document.text.slice(start, end)).sort()).toEqual(words.sort());
    const places = document.blocks.flatMap((cell) =>
      cell.kind !== "cell"
        ? []
        : Array.from(
            { length: cell.rows * cell.columns },
            (_, at) => `${cell.table} ${cell.row + (at % cell.rows)} ${cell.column + Math.floor(at / cell.rows)}`,
          ),
    );
    expect(new Set(places).size).toBe(places.length);
  }
});
