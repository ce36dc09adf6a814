// Reads and measures many pictures, and remembers the results for as long as their files stay the same.
import os from "node:os";
import { checkpoint, type Job } from "../core/job.ts";
import { type Measures, measurePicture } from "./measures.ts";
import { digestOfPicture, type Picture, readPicture } from "./picture.ts";
import { PictureError } from "./picture-error.ts";

export type PictureFacts = Measures & { digest: string };
/** `fault` says why the picture can't be read. */
type Inspection = PictureFacts | { fault: string };

/** Earlier results, under the keys that `inspectPictures` is given. */
export interface Inspections {
  get(key: string): PictureFacts | undefined;
  set(key: string, facts: PictureFacts): void;
}

/** Node runs at most four of sharp's jobs at once. */
const AT_ONCE = Math.min(4, os.availableParallelism() + 1);

/** A picture's `key` must change whenever its bytes do. One without a key is always read. */
export async function inspectPictures(
  pictures: { picture: Picture; key?: string }[],
  known: Inspections | undefined,
  job: Job,
): Promise<Inspection[]> {
  const results = pictures.map(({ key }): Inspection | undefined => (key ? known?.get(key) : undefined));
  const waiting = results.flatMap((result, at) => (result ? [] : at));
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < waiting.length) {
      const at = waiting[next++];
      await checkpoint(job, "Reading the pictures", next / waiting.length);
      const [result, { key }] = [await inspect(pictures[at].picture), pictures[at]];
      if (key && "digest" in result) known?.set(key, result);
      results[at] = result;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results as Inspection[];
}

async function inspect(picture: Picture): Promise<Inspection> {
  try {
    const bytes = await readPicture(picture);
    return { ...(await measurePicture(bytes)), digest: digestOfPicture(bytes) };
  } catch (error) {
    if (error instanceof PictureError) return { fault: error.message };
    throw error;
  }
}
