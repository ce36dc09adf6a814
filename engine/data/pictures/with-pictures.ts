// Reads the pictures of a table, so that its rows can have their digests and measures as columns.
import type { Job } from "../../core/job.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { counted } from "../../core/wording.ts";
import { type Inspections, inspectPictures, type PictureFacts } from "../../pictures/inspect.ts";
import type { Picture } from "../../pictures/picture.ts";
import { type Inputs, stampOf } from "../../storage/files.ts";
import { requireColumn } from "../schema.ts";
import { locateRecord, type Table } from "../table.ts";
import { type Located, locatePicture } from "./locate.ts";

/** Where each picture is, by its digest. A row has that digest in the column that its schema's `image` names. */
export type Pictures = Map<string, Picture>;

interface PictureReading {
  /** `fields.image`. Tables whose format holds pictures need none. */
  column: string | undefined;
  /** The folder that a table's paths start from. Without one, only pictures given as bytes are read. */
  folderOf(table: Table): string | undefined;
  known?: Inspections;
  /** Takes each picture's file, as it was just before it was read. */
  inputs?: Inputs;
}

/** Past this many, unreadable pictures are counted and not named. */
const MAX_NAMED = 100;
const MAX_PATH_LENGTH = 300;

/** Gives the tables with `pictureFacts`, and with a problem for each picture that can't be read. */
export async function withPictures(
  tables: Table[],
  reading: PictureReading,
  job: Job,
): Promise<{ tables: Table[]; pictures: Pictures }> {
  const located = tables.map((table) => locateAll(table, reading));
  const stamps = new Map<string, string>();
  const keyOf = (picture: Picture): string | undefined => {
    if ("bytes" in picture) return undefined;
    const stamp = stamps.get(picture.file) ?? stampOf(picture.file);
    stamps.set(picture.file, stamp);
    reading.inputs?.add(picture.file, stamp);
    return JSON.stringify([picture, stamp]);
  };
  const wanted = located.flat().flatMap((each) => ("picture" in each ? { ...each, key: keyOf(each.picture) } : []));
  const inspections = await inspectPictures(wanted, reading.known, job);

  const pictures: Pictures = new Map();
  let [next, faults] = [0, 0];
  const read = tables.map((table, index): Table => {
    const problems: Problem[] = [];
    const pictureFacts = located[index].map((each, record): PictureFacts | undefined => {
      const result = "picture" in each ? inspections[next++] : each;
      if ("fault" in result) {
        if (faults++ < MAX_NAMED) problems.push(unreadable(table, record, each.name, result.fault));
        return undefined;
      }
      if ("picture" in each && !pictures.has(result.digest)) pictures.set(result.digest, each.picture);
      return result;
    });
    const pictureColumn = table.pictureColumn ?? reading.column;
    const pictureCells = located[index].map(
      ({ name }, record) => (table.hidesPaths ? undefined : name) ?? pictureFacts[record]?.digest ?? null,
    );
    return { ...table, pictureColumn, pictureFacts, pictureCells, problems: [...table.problems, ...problems] };
  });
  if (faults > MAX_NAMED) {
    const message = `Another ${counted(faults - MAX_NAMED, "picture")} can't be read.`;
    read[0].problems.push(problem("unreadable-picture", message, { file: read[0].file }));
  }
  return { tables: read, pictures };
}

function locateAll(table: Table, { column = "image", folderOf }: PictureReading): Located[] {
  const at = requireColumn(table, table.pictureColumn ?? column, 'the pictures ("fields.image")');
  const folder = folderOf(table);
  return table.records.map((record, index) => {
    const picture = table.pictures?.[index];
    if (!picture) return locatePicture(record[at], folder);
    return { picture, name: typeof record[at] === "string" ? record[at] : undefined };
  });
}

function unreadable(table: Table, record: number, name: string | undefined, fault: string): Problem {
  const picture = table.pictures?.[record];
  const place =
    table.lineOf || (picture && !("row" in picture)) ? "" : ` of row ${(table.recordsBefore ?? 0) + record + 1}`;
  const message = `The picture${name ? ` "${name.slice(0, MAX_PATH_LENGTH)}"` : ""}${place} can't be read: ${fault}.`;
  return problem("unreadable-picture", message, locateRecord(table, record));
}
