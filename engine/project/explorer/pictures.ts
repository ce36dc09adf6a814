// What users are shown of pictures. The editor gets small copies, and never a user's file itself.
import type { Job } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";
import { counted, formatCount, quotedList } from "../../core/wording.ts";
import { pictureDigestOf } from "../../data/rows.ts";
import { thumbnailOf } from "../../pictures/decode.ts";
import { byPlace, readPicture } from "../../pictures/picture.ts";
import { PictureError } from "../../pictures/picture-error.ts";
import { relativePath } from "../../storage/files.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Snapshot } from "../snapshot.ts";

const IDS_NAMED = 3;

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

/** The rows with votes whose label comes from their picture, against those votes. Gold that the models see settles a row. */
export function overruledRows({ dataset, softModel, usableGold }: Snapshot): number[] {
  if (!softModel?.overruled) return [];
  // The model keeps these, so the count and the figures of an edit share the work.
  const labels = softModel.labels();
  const rows: number[] = [];
  for (let row = 0; row < dataset.corpusSize; row++)
    if (usableGold[row] < 0 && labels[row] >= 0 && softModel.overruled(row) !== undefined) rows.push(row);
  return rows;
}

/** Says nothing where no picture overrules a vote. */
export function describeOverruled(snapshot: Snapshot): string | undefined {
  const rows = overruledRows(snapshot);
  if (rows.length === 0) return undefined;
  const ids = snapshot.dataset.rows.pick(rows.slice(0, IDS_NAMED)).map(({ id }) => id);
  return `The picture overrules the votes on ${counted(rows.length, "row")}${rows.length > ids.length ? ", such as" : ":"} ${quotedList(ids)}. If the votes are right there, give those rows gold, or set "labelModel" to "independent".`;
}

/** Where a row's picture is, for the user, if the row itself has only its digest. */
export function hiddenPlaceOf(snapshot: Snapshot, row: Row): string | undefined {
  const { schema } = snapshot.dataset;
  const digest = pictureDigestOf(row, schema);
  const isHidden = schema.columns.some(({ key, ofPicture }) => ofPicture === "path" && row[key] === digest);
  return isHidden ? placeOfPicture(snapshot, row) : undefined;
}

/** The file that holds a row's picture, from the project's folder. */
export function placeOfPicture({ root, dataset: { schema, pictures } }: Snapshot, row: Row): string | undefined {
  const picture = pictures?.byDigest.get(pictureDigestOf(row, schema) ?? "");
  if (!picture || "bytes" in picture) return undefined;
  return relativePath(root, picture.file) + ("row" in picture ? `, row ${formatCount(picture.row + 1)}` : "");
}
