import { image } from "../pictures/files.ts";
import type { Format } from "../table.ts";
import { bioc } from "./bioc.ts";
import { conll } from "./conll.ts";
import { sqlite, workbook } from "./containers/index.ts";
import { csv, tsv } from "./delimited.ts";
import { docx, eml, html, mbox, pdf } from "./documents/index.ts";
import { fasttext } from "./fasttext.ts";
import type { FileFormat } from "./format.ts";
import { json, jsonl } from "./json/json.ts";
import { parquet } from "./parquet.ts";
import { pubtator } from "./pubtator.ts";
import { text } from "./text.ts";

/** Every file format, by the name that `format` in lflens.json gives it. Signatures are tried in this order. */
export const FORMATS: Record<Format, FileFormat> = {
  csv,
  tsv,
  json,
  jsonl,
  parquet,
  workbook,
  sqlite,
  fasttext,
  pubtator,
  bioc,
  conll,
  html,
  pdf,
  docx,
  eml,
  mbox,
  image,
  text,
};

export const formats = Object.keys(FORMATS);
