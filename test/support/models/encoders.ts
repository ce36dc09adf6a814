import path from "node:path";
import { download } from "../../../engine/encoder/hub.ts";
import { openEncoder } from "../../../engine/encoder/open.ts";
import { locateEncoder, needsDownload } from "../../../engine/encoder/source.ts";
import { ROOT } from "../../../scripts/paths.ts";

/** The real thing, which is downloaded once for each user. */
export async function miniLm(cacheFolder = path.join(ROOT, "node_modules/.cache/embeddings")) {
  const source = locateEncoder(ROOT, "Xenova/all-MiniLM-L6-v2");
  if (needsDownload(source)) await download(source, {});
  return openEncoder(source, cacheFolder, {});
}

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** A protobuf message, from pairs of a field's number and its value. */
const message = (...fields) =>
  Buffer.concat(
    fields.flatMap(([field, value]) =>
      typeof value === "number"
        ? [Buffer.from([field << 3, ...varint(value)])]
        : [Buffer.from([(field << 3) | 2, ...varint(value.length)]), Buffer.from(value)],
    ),
  );

const [FLOAT, INT64] = [1, 7];
const tensorNamed = (name, type) => message([1, name], [2, message([1, message([1, type])])]);

export const WORDS = { buy: [3, 0], pills: [3, 0], tablets: [3, 0], song: [0, 4], melody: [0, 4], tune: [0, 4] };

/** The files of an encoder that only looks each word up. Any other word is zeros. */
export function tinyEncoder(words = WORDS) {
  const width = Object.values(words)[0].length;
  const table = Object.entries({ "[UNK]": Array(width).fill(0), ...words });
  const numbers = Buffer.from(new Float32Array(table.flatMap(([, vector]) => vector)).buffer);
  const graph = message(
    [1, message([1, "table"], [1, "input_ids"], [2, "states"], [4, "Gather"])],
    [2, "tiny"],
    [5, message([1, table.length], [1, width], [2, FLOAT], [8, "table"], [9, numbers])],
    [11, tensorNamed("input_ids", INT64)],
    [12, tensorNamed("states", FLOAT)],
  );
  return {
    "onnx/model.onnx": message([1, 8], [7, graph], [8, message([2, 13])]),
    "tokenizer.json": JSON.stringify({
      added_tokens: [],
      normalizer: { type: "Lowercase" },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: null,
      decoder: null,
      model: {
        type: "WordPiece",
        unk_token: "[UNK]",
        continuing_subword_prefix: "##",
        vocab: Object.fromEntries(table.map(([word], index) => [word, index])),
      },
    }),
  };
}

/** The files of an image encoder whose vector is the picture itself, by default at 4 × 4 pixels, with grey as 0. */
export function tinyImageEncoder(preprocessor = { size: 4 }) {
  const graph = message(
    [1, message([1, "pixel_values"], [2, "vector"], [4, "Flatten"])],
    [2, "tiny"],
    [11, tensorNamed("pixel_values", FLOAT)],
    [12, tensorNamed("vector", FLOAT)],
  );
  return {
    "onnx/model.onnx": message([1, 8], [7, graph], [8, message([2, 13])]),
    "preprocessor_config.json": JSON.stringify(preprocessor),
  };
}

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
