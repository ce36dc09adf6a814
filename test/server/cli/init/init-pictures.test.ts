import { beforeAll, expect, test, vi } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { huggingFaceParquet, png } from "../../../support/data/pictures.ts";
import { makeFolder, readText } from "../../../support/folders.ts";

const [black, white] = await Promise.all([png("black"), png("white")]);
const configOf = (root) => JSON.parse(readText(root, "lflens.json"));

beforeAll(() => {
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  return () => vi.unstubAllEnvs();
});

test("class folders become the corpus and its gold, without the test folder beside them", async () => {
  const pictures = ["train", "test"].flatMap((split) => [
    [`photos/${split}/day/1.png`, white],
    [`photos/${split}/night/1.png`, black],
  ]);
  const root = makeFolder(Object.fromEntries(pictures));
  expect(await lflensJson(root, "init")).toMatchObject({
    corpus: "photos/train",
    classes: ["day", "night"],
    image: "image",
  });
  const { rows } = await lflensJson(root, "stats");
  expect(rows).toBe(2);
  const { status, stderr } = await lflens(root, "stats", "--spark", "local[1]");
  expect([status > 0, stderr]).toEqual([true, expect.stringContaining("Spark can't take pictures")]);
});

test("a column of paths holds the pictures, and the column beside it is the gold and not a text", async () => {
  const files = { "rows.csv": `photo,time\n${"a.png,night\nb.png,day\n".repeat(3)}`, "a.png": black, "b.png": white };
  const root = makeFolder(files);
  await lflensJson(root, "init");
  expect(configOf(root).fields).toEqual({ image: "photo", label: "time" });
  expect((await lflensJson(makeFolder(files), "init", "--no-image", "--no-text")).image).toBeUndefined();
});

test("names of pictures that aren't there leave a project of texts as it is, with a note", async () => {
  const root = makeFolder({ "rows.csv": "text,attached\nsee this,a.png\n", "logo.png": white });
  const { notes, image } = await lflensJson(root, "init");
  expect([image, notes.at(-1)]).toEqual([undefined, expect.stringContaining('Column "attached" names pictures')]);
});

test("Hugging Face's Parquet gives the column and the classes", async () => {
  const rows = [black, white].map((bytes, label) => ({ bytes, label }));
  const root = makeFolder({ "train.parquet": huggingFaceParquet(rows, ["night", "day"]) });
  await lflensJson(root, "init");
  expect(configOf(root)).toMatchObject({ classes: ["night", "day"], fields: { image: "img", label: "label" } });
});
