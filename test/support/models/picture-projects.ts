// Projects of tiny noisy pictures, whose classes are their colours.
import seedrandom from "seedrandom";
import sharp from "sharp";
import { toJsonLines } from "../folders.ts";
import { tinyImageEncoder, under } from "./encoders.ts";

export const COLOURS = ["red", "green", "blue"];

/** A PNG of 4 × 4 pixels in which these channels are bright, or, without any, one of noise alone. */
export function pictureOf(channels, seed) {
  const random = seedrandom(String(seed));
  const values = Array.from({ length: 48 }, (_, at) => ([channels].flat().includes(at % 3) ? 150 : 20) + 80 * random());
  return sharp(Buffer.from(values), { raw: { width: 4, height: 4, channels: 3 } })
    .png()
    .toBuffer();
}

/** Row i has the class i % 3. `cellsOf` gives its cells, and `shows` the channels of its picture. */
export async function pictureProject(count, cellsOf, { config = {}, files = {}, shows = (at) => at % 3 } = {}) {
  const rows = Array.from({ length: count }, (_, at) => ({
    id: `r${at}`,
    photo: `pictures/${at}.png`,
    ...cellsOf(at),
  }));
  const pictures = await Promise.all(rows.map(async (_, at) => [`pictures/${at}.png`, await pictureOf(shows(at), at)]));
  return {
    "lflens.json": {
      ...{ corpus: "rows.jsonl", classes: COLOURS, fields: { image: "photo" }, endModel: { encoder: "encoder" } },
      ...("vote" in rows[0] && { voteColumns: ["vote"] }),
      ...config,
    },
    "rows.jsonl": toJsonLines(rows),
    ...Object.fromEntries(pictures),
    ...under("encoder", tinyImageEncoder()),
    ...files,
  };
}

export const rightVote = (at) => ({ vote: at % 3 });
