// What every file format must do. A new format needs an entry in test/support/format-samples.ts.
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { findDataFile } from "../../../engine/data/files/data-file.ts";
import { readInParts } from "../../../engine/data/files/read-in-parts.ts";
import { readTable } from "../../../engine/data/files/read-table.ts";
import { FORMATS, formats } from "../../../engine/data/formats/index.ts";
import { FORMAT_SAMPLES } from "../../support/data/format-samples.ts";
import { makeFolder, writeFiles } from "../../support/folders.ts";

const PART_BYTES = 100;

const textsOf = ({ columns, records }) => records.map((record) => record[columns.indexOf("text")]);

// A picture has no text. Its format is tested in test/engine/pictures.
describe.each(formats.filter((format) => format !== "image"))("the format %s", (format) => {
  const { name, write, holdsOneRow, options } = FORMAT_SAMPLES[format];
  const OPTIONS = { hasCandidates: true, ...options };
  const texts = Array.from({ length: holdsOneRow ? 1 : 40 }, (_, row) => `buy it, café ${row}`);
  const saved = async (file = name, pack = (bytes) => bytes) => {
    const root = makeFolder({ [file]: pack(Buffer.from(await write(texts))) });
    return [root, path.join(root, file)] as const;
  };

  test("is recognised without a setting, and gives the rows in order", async () => {
    const [root, file] = await saved();
    expect(findDataFile(root, file, OPTIONS).format).toBe(format);
    const table = await readTable(root, file, OPTIONS);
    expect(textsOf(table)).toEqual(texts);
    expect(table.problems).toEqual([]);
  });

  test("can be set for a file of any name", async () => {
    const [root, file] = await saved("rows.unknown");
    expect(textsOf(await readTable(root, file, { ...OPTIONS, format }))).toEqual(texts);
  });

  test("may be gzipped", async () => {
    const [root, file] = await saved(`${name}.gz`, gzipSync);
    expect(textsOf(await readTable(root, file, OPTIONS))).toEqual(texts);
  });

  test("gives the same rows in parts", async () => {
    const [root, file] = await saved();
    const parts = [];
    for await (const part of readInParts(root, file, OPTIONS, PART_BYTES)) parts.push(part);
    expect(parts.flatMap(textsOf)).toEqual(texts);
    expect(parts.at(-1).fraction).toBe(1);
    // The JSON sample is one array, which can't be cut.
    expect(parts.length > 1).toBe(FORMATS[format].lines !== undefined && format !== "json");
  });

  test("names the file when its bytes or its part make no sense", async () => {
    const [root, file] = await saved();
    const refusal = { location: { file: name } };
    await expect(readTable(root, `${file}#nothing`, OPTIONS)).rejects.toMatchObject(refusal);
    writeFiles(root, { [name]: Buffer.alloc(2000, 0xc3) });
    await expect(readTable(root, file, { ...OPTIONS, format })).rejects.toMatchObject(refusal);
  });
});
