import { describe, expect, test } from "vitest";
import { limits } from "../../../../engine/core/limits.ts";
import { readPdf } from "../../../../engine/data/formats/documents/pdf/read.ts";
import { PAGE_SIZED_PICTURE, pdf, text } from "../../../support/data/pdfs.ts";

const read = (...args: Parameters<typeof pdf>) => readPdf(pdf(...args));
const textOf = async (commands, options?) => (await read([commands], options)).text;
const boxesOf = async (commands, options?) =>
  (await read([commands], options)).words.map(({ left, top, right, bottom }) => [left, top, right, bottom]);
const MONO = { font: "Mono" };

/** A font whose codes are two bytes long. */
const composite = (encoding, ordering) =>
  `/Subtype /Type0 /BaseFont /Some /Encoding /${encoding} /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0
   /BaseFont /Some /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 0 >>
   /FontDescriptor << /Type /FontDescriptor /FontName /Some /Flags 4 >> >>]`;

/** Writes the codes of "A", "B" and so on in a font that maps them to these characters, given in hexadecimal. */
function mapped(name, characters: string[]): Parameters<typeof textOf> {
  const entries = characters.map((character, at) => `<${41 + at}> <${character}>`).join(" ");
  const map = `1 begincodespacerange <00> <FF> endcodespacerange ${characters.length} beginbfchar ${entries} endbfchar`;
  const font = `/Subtype /Type1 /BaseFont /${name} /FirstChar 65 /LastChar 68 /Widths [500 500 500 500] /ToUnicode 5 0 R`;
  return [
    [text(50, 100, "ABCD".slice(0, characters.length), { font: "Own" })],
    { fonts: { Own: font }, streams: { 5: ["", map] } },
  ];
}

describe("words", () => {
  test("have their pages and boxes, and the document its title", async () => {
    const document = await read([[text(50, 100, "ab cde", MONO)], [text(10, 20, "f", MONO)]], { title: "Terms" });
    expect(document).toMatchObject({ text: "ab cde\n\nf", title: "Terms", problems: [] });
    expect(document.pages).toEqual([1, 2].map(() => ({ width: 600, height: 800 })));
    expect(document.words).toEqual([
      { start: 0, end: 2, page: 1, left: 50, top: 92, right: 62, bottom: 102 },
      { start: 3, end: 6, page: 1, left: 68, top: 92, right: 86, bottom: 102 },
      { start: 8, end: 9, page: 2, left: 10, top: 12, right: 16, bottom: 22 },
    ]);
  });

  test("are placed as a reader sees them on a turned or cropped page", async () => {
    const upwards = "BT /Mono 10 Tf 0 1 -1 0 100 50 Tm (ab) Tj ET";
    expect(await boxesOf([upwards], { page: "/Rotate 90" })).toEqual([[50, 92, 62, 102]]);
    expect(await boxesOf([upwards])).toEqual([[92, 738, 102, 750]]);
    const commands = [text(50, 100, "ab", MONO), text(50, 20, "trimmed off")];
    expect(await boxesOf(commands, { page: "/CropBox [40 0 600 750]" })).toEqual([[10, 42, 22, 52]]);
  });

  test("follow the spacing, scaling and moves of text", async () => {
    const commands = ["q 2 0 0 2 0 0 cm BT /Mono 5 Tf 50 Tz 6 TL 25 350 Td [(a) -1000 (b)] TJ (c) ' ET Q"];
    expect(await boxesOf(commands)).toEqual([
      [50, 92, 53, 102],
      [58, 92, 61, 102],
      [50, 104, 53, 114],
    ]);
  });

  test("take their subscripts, even ones that are drawn last, but a number doesn't take a raised digit", async () => {
    const small = { font: "Mono", size: 7 };
    const commands = [
      text(50, 100, "V", MONO),
      text(74, 100, "45", MONO),
      text(56, 102, "CEO", small),
      text(86, 96, "1", small),
    ];
    expect(await textOf(commands)).toBe("VCEO 45 1");
  });

  test("stay whole when their letters are spread or printed twice", async () => {
    expect(await textOf(["2 Tc", text(50, 100, "TOTAL DUE")])).toBe("TOTAL DUE");
    expect(await textOf([text(50, 100, "fill all"), text(50.3, 100, "fill all")])).toBe("fill all");
  });

  test("have letters for ligatures and for Symbol's private codes", async () => {
    expect(await textOf(...mapped("Times-Roman", ["FB01", "0074"]))).toBe("fit");
    expect(await textOf(...mapped("Symbol", ["F06D", "F057", "F0B1", "F0B0"]))).toBe("μΩ±°");
  });

  test("are read from the right in Hebrew", async () => {
    expect(await textOf(...mapped("Times-Roman", ["05D2", "05D1", "05D0"]))).toBe("אבג");
  });

  test.each(["90ms-RKSJ-H", "90ms-RKSJ-V"])("are decoded by the character map %s", async (encoding) => {
    const commands = ["BT /Own 10 Tf 50 700 Td <93fa967b8cea> Tj ET"];
    expect(await textOf(commands, { fonts: { Own: composite(encoding, "Japan1") } })).toBe("日本語");
  });

  test("are read where a font's codes are Unicode already", async () => {
    const Own = `${composite("Identity-H", "Identity")} /ToUnicode /Identity-H`;
    expect(await textOf(["BT /Own 10 Tf 50 700 Td <0414043000200031> Tj ET"], { fonts: { Own } })).toBe("Да 1");
  });

  test("include what is filled into a form", async () => {
    const page =
      "/Annots [<< /Subtype /Widget /FT /Tx /T (name) /V (Ann) /Rect [200 696 300 710] /AP << /N 5 0 R >> >>]";
    const field = ["/Subtype /Form /BBox [0 0 100 14] /Resources 3 0 R", "BT /Plain 10 Tf 0 4 Td (Ann) Tj ET"];
    expect(await textOf([text(50, 100, "Name")], { page, streams: { 5: field } })).toBe("Name\tAnn");
  });
});

describe("text that can't be read", () => {
  const GLYPH_NUMBERS = "BT /Own 10 Tf 50 700 Td <002400030025> Tj ET";
  const fonts = { Own: composite("Identity-H", "Identity") };
  const hello = [text(50, 100, "Hello")];

  test.each([
    ["a scan", pdf([[PAGE_SIZED_PICTURE]]), "The PDF is a scan"],
    ["blank pages", pdf([[], []]), "its pages are blank"],
    ["a font without a map to Unicode", pdf([[GLYPH_NUMBERS]], { fonts }), "doesn't say which characters"],
    ["a password", pdf([hello], { password: "secret" }), "needs a password"],
    ["a cut file", pdf([hello]).subarray(0, 60), "The PDF is damaged"],
    ["an error page", Buffer.from("<html>Not found</html>"), "not a PDF"],
    ["too many pages", pdf(Array(limits.pages + 1).fill([])), "has 5,001 pages, and the limit is 5,000"],
  ])("refuses %s", async (_, bytes, reason) => {
    await expect(readPdf(bytes)).rejects.toMatchObject({ reason: expect.stringContaining(reason) });
  });

  test("is named by its pages where the others can be read", async () => {
    const stamped = [PAGE_SIZED_PICTURE, text(50, 780, "No. 17")];
    const { problems } = await read([hello, [PAGE_SIZED_PICTURE], [], stamped, [GLYPH_NUMBERS], [...hello, "x7#k"]], {
      fonts,
    });
    expect(problems).toMatchObject([
      { code: "lost-text", message: expect.stringMatching(/^Pages 2 and 4 are a scan.*OCR/) },
      { code: "lost-text", message: expect.stringMatching(/^Page 5 is set in a font/) },
      { code: "lost-text", message: expect.stringMatching(/^Page 6 is damaged/) },
    ]);
  });

  test("doesn't include a file that only forbids copying, or a recognised scan", async () => {
    expect(await textOf(hello, { password: "" })).toBe("Hello");
    const recognised = await read([[PAGE_SIZED_PICTURE, "3 Tr", text(50, 100, "word ".repeat(25), { size: 8 })]]);
    expect(recognised).toMatchObject({ text: "word ".repeat(25).trim(), problems: [] });
  });
});
