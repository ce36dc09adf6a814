import type * as Runtime from "onnxruntime-node";
import { normalise } from "../../analysis/meaning/dense.ts";
import { InputError } from "../../core/problem.ts";
import { digestOfPicture, type Picture, readPicture } from "../../pictures/picture.ts";
import { PictureError } from "../../pictures/picture-error.ts";
import type { Batch, Network } from "../network.ts";
import { openSession } from "../runtime.ts";
import { type Preprocessing, pixelValuesOf } from "./preprocessing.ts";

/** A network that has one of these outputs has learned how to pool. */
const POOLED_OUTPUTS = ["image_embeds", "pooler_output"];

/** Its "texts" are pictures' digests. Each picture runs alone, so that its vector depends on no other. */
export async function loadPictureNetwork(model: Buffer, preprocessing: Preprocessing): Promise<Network> {
  const { session, Tensor } = await openSession(model);
  const { inputNames, outputNames } = session;
  if (inputNames.length !== 1) throw new Error(`it takes ${inputNames.join(" and ")}, and not a picture alone`);
  const output = POOLED_OUTPUTS.find((name) => outputNames.includes(name)) ?? outputNames[0];
  const { crop } = preprocessing;

  async function run(values: Float32Array): Promise<Float32Array> {
    const input = new Tensor("float32", values, [1, 3, crop.height, crop.width]);
    return normalise(pooled((await session.run({ [inputNames[0]]: input }, [output]))[output]));
  }

  const width = (await run(new Float32Array(3 * crop.height * crop.width))).length;

  async function encode(digest: string, picture: Picture | undefined): Promise<Float32Array> {
    if (!picture) return new Float32Array(width);
    try {
      const bytes = await readPicture(picture);
      // The cache would otherwise keep the new picture's vector for the old one.
      if (digestOfPicture(bytes) !== digest) throw new PictureError("it has changed just now. Try again");
      return await run(await pixelValuesOf(bytes, preprocessing));
    } catch (error) {
      if (!(error instanceof PictureError)) throw error;
      throw new InputError(`A picture can't be encoded: ${error.message}.`, "file" in picture ? picture : undefined);
    }
  }

  return {
    width,
    batchesOf: (digests, pictures) =>
      digests.map((each): Batch => ({ texts: [each], run: async () => [await encode(each, pictures?.get(each))] })),
  };
}

/** A transformer's first token stands for the picture. A convolutional network's channels are averaged. */
function pooled({ data, dims, type }: Runtime.Tensor): Float32Array {
  if (type !== "float32" || dims.length < 2 || dims.length > 4) throw new Error("its output is no vector");
  const values = data as Float32Array;
  if (dims.length < 4) return values.slice(0, dims.at(-1));
  const places = dims[2] * dims[3];
  return Float32Array.from({ length: dims[1] }, (_, channel) =>
    values.subarray(channel * places, (channel + 1) * places).reduce((total, value) => total + value / places, 0),
  );
}
