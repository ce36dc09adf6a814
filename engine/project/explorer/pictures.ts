// What the editor shows of pictures. It gets small copies, and never a user's file itself.
import type { Job } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";
import { formatCount } from "../../core/wording.ts";
import { pictureDigestOf } from "../../data/rows.ts";
import { thumbnailOf } from "../../pictures/decode.ts";
import { byPlace, readPicture } from "../../pictures/picture.ts";
import { PictureError } from "../../pictures/picture-error.ts";
import { relativePath } from "../../storage/files.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Snapshot } from "../snapshot.ts";

export interface ThumbnailsWanted {
  digests: string[];
  /** The most pixels of width and of height. */
  side: number;
}

/** A `data:` URL for each digest. A picture that is gone, or can't be read now, has none. */
export async function thumbnailsOf(
  { pictures }: Dataset,
  { digests, side }: ThumbnailsWanted,
  job: Job,
): Promise<Record<string, string>> {
  const found = digests.flatMap((digest) => {
    const picture = pictures?.byDigest.get(digest);
    return picture ? { digest, picture } : [];
  });
  const urls: Record<string, string> = {};
  await Promise.all(
    found
      .sort((a, b) => byPlace(a.picture, b.picture))
      .map(async ({ digest, picture }) => {
        try {
          const bytes = await readPicture(picture);
          job.signal?.throwIfAborted();
          urls[digest] = `data:image/jpeg;base64,${Buffer.from(await thumbnailOf(bytes, side)).toString("base64")}`;
        } catch (error) {
          if (!(error instanceof PictureError)) throw error;
        }
      }),
  );
  return urls;
}

/** Where a row's picture is, for the user, if the row itself has only its digest. */
export function hiddenPlaceOf({ root, dataset }: Snapshot, row: Row): string | undefined {
  const { schema, pictures } = dataset;
  const digest = pictureDigestOf(row, schema);
  const isHidden = schema.columns.some(({ key, ofPicture }) => ofPicture === "path" && row[key] === digest);
  const picture = pictures?.byDigest.get(digest ?? "");
  if (!isHidden || !picture || "bytes" in picture) return undefined;
  return relativePath(root, picture.file) + ("row" in picture ? `, row ${formatCount(picture.row + 1)}` : "");
}
