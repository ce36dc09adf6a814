// Guesses which column holds pictures, and words the question about it.
import { isFile } from "../../../data/files/data-path.ts";
import { isPictureFile } from "../../../data/pictures/files.ts";
import { locatePicture } from "../../../data/pictures/locate.ts";
import type { Table } from "../../../data/table.ts";
import { folderOfTable } from "../../dataset/pictures.ts";
import type { Question } from "../question.ts";

export interface PictureColumns {
  /** The columns that lead to pictures. */
  found: string[];
  /** Whether the format itself holds the pictures, so that there is nothing to ask. */
  areOwn: boolean;
  /** The columns with the names of pictures that aren't where those lead. */
  lost: string[];
}

const SURVEYED_RECORDS = 50;
/** How a JPEG, a PNG and a WebP begin in a column of bytes, which is read as hex digits until the config names it. */
const HEX_PICTURE = /^0x(?:ffd8ff|89504e47|52494646.{8}57454250)/;

export function surveyPictures(root: string, [table]: Table[]): PictureColumns {
  if (table.pictureColumn !== undefined) return { found: [table.pictureColumn], areOwn: true, lost: [] };
  const survey: PictureColumns = { found: [], areOwn: false, lost: [] };
  const [records, folder] = [table.records.slice(0, SURVEYED_RECORDS), folderOfTable(root, table)];
  for (const [at, column] of table.columns.entries()) {
    if (table.types?.[column]?.kind === "binary" && records.some((record) => HEX_PICTURE.test(String(record[at]))))
      survey.found.push(column);
    const cells = records.flatMap((record) => (record[at] ? locatePicture(record[at], folder) : []));
    const pictures = cells.flatMap((cell) =>
      "picture" in cell && (cell.name === undefined || isPictureFile(cell.name)) ? cell.picture : [],
    );
    if (2 * pictures.length <= cells.length) continue;
    survey[pictures.some((each) => "bytes" in each || isFile(each.file)) ? "found" : "lost"].push(column);
  }
  return survey;
}

export function askForPictures({ found, areOwn }: PictureColumns): Question {
  const none = areOwn ? [] : [{ answer: { image: null }, label: "None: leave the pictures out" }];
  return {
    key: "image",
    wording: "which column has the pictures?",
    hint: "The end model learns from the picture alone, and LFs may read the other columns too.",
    choices: [...found.map((image) => ({ answer: { image }, label: image })), ...none],
    needsAnswer: found.length > 1,
  };
}
