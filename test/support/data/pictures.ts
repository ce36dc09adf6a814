import { parquetWriteBuffer } from "hyparquet-writer";
import sharp from "sharp";

/** A picture of one colour, as a sharp image that is still to be saved. */
export const canvas = (background, width = 8, height = 8) =>
  sharp({ create: { width, height, channels: 3, background } });

export const png = (colour, width?, height?) => canvas(colour, width, height).png().toBuffer();

/** A small JPEG whose header claims another size. */
export async function jpegClaiming(width, height) {
  const bytes = await canvas("red").jpeg().toBuffer();
  const frame = bytes.indexOf("ffc0", 0, "hex");
  bytes.writeUInt16BE(height, frame + 5);
  bytes.writeUInt16BE(width, frame + 7);
  return bytes;
}

/** A file as Hugging Face's `datasets` writes it. Each row is `{ bytes, path, label }`. */
export function huggingFaceParquet(rows, names, type = "Image") {
  const features = { img: { _type: type }, label: { _type: "ClassLabel", names } };
  const schema = [
    { name: "root", num_children: 2 },
    { name: "img", repetition_type: "OPTIONAL", num_children: 2 },
    { name: "bytes", type: "BYTE_ARRAY", repetition_type: "OPTIONAL" },
    { name: "path", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "OPTIONAL" },
    { name: "label", type: "INT32", repetition_type: "OPTIONAL" },
  ];
  const columnData = [
    { name: "img", data: rows.map(({ bytes = null, path = null }) => ({ bytes, path })) },
    { name: "label", data: rows.map(({ label }) => label) },
  ];
  const kvMetadata = [{ key: "huggingface", value: JSON.stringify({ info: { features } }) }];
  return Buffer.from(parquetWriteBuffer({ columnData, schema, kvMetadata, rowGroupSize: 2 }));
}
