// Times the reading of pictures: `npx tsx test/bench/pictures.ts [PICTURES] [SIDE]`. No encoder is run.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import seedrandom from "seedrandom";
import sharp from "sharp";
import { CLI } from "../../scripts/paths.ts";
import { peakMemory, processorTime } from "./measure.ts";

const [count = 20_000, side = 32] = process.argv.slice(2).map(Number);
const CLASSES = ["night", "day"];
const GRAIN = 32;

const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
const random = seedrandom("pictures");
try {
  for (const name of ["lfs", ...CLASSES.map((each) => `photos/${each}`)])
    fs.mkdirSync(path.join(root, name), { recursive: true });
  for (let at = 0; at < count; at++) {
    const noise = Uint8Array.from({ length: 3 * GRAIN * GRAIN }, () => 256 * random());
    await sharp(noise, { raw: { width: GRAIN, height: GRAIN, channels: 3 } })
      .resize(side, side)
      .toFile(path.join(root, "photos", CLASSES[at % 2], `${at}.jpg`));
  }
  fs.writeFileSync(path.join(root, "lflens.json"), JSON.stringify({ corpus: "photos", classes: CLASSES }));
  fs.writeFileSync(path.join(root, "lfs/rules.lfr"), "rule dark: night if image_brightness < 0.5\n");
  // With an empty cache of models, and without "fields.image", there is no encoder.
  process.env.HF_HOME = process.env.HF_HUB_CACHE = path.join(root, "no-models");
  const stats = [process.execPath, CLI, "stats", root];
  const [first, cached] = [processorTime(...stats), processorTime(...stats)];
  const megabytes = (await peakMemory(...stats)) / 2 ** 20;
  console.log(`${count} pictures of ${side} × ${side}: ${first.toFixed(1)} s of processor time at first,`);
  console.log(`and then ${cached.toFixed(1)} s and ${megabytes.toFixed(0)} MB.`);
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
