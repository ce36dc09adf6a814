// A Word file is turned into plain HTML by mammoth, and then read as a page is.
import mammoth from "mammoth";
import { limits } from "../../../core/limits.ts";
import { InputError } from "../../../core/problem.ts";
import { OfficePackage } from "../containers/office-package.ts";
import type { Document } from "./document.ts";
import { structureOfHtml } from "./html/read.ts";

/** Word's old files are compound files, and so is the wrapper of an encrypted new one (MS-OFFCRYPTO). */
const COMPOUND_FILE = "d0cf11e0";
const ENCRYPTED_STREAM = Buffer.from("EncryptedPackage", "utf16le");

const OPTIONS = {
  externalFileAccess: false,
  includeEmbeddedStyleMap: false,
  styleMap: ["p[style-name='Title'] => h1:fresh", "br[type='page'] => br", "br[type='column'] => br"],
  // Pictures are never unpacked.
  convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
};
/** In Word, a merged cell may reach from the header's rows into the body. In HTML, it would end with its group. */
const ROW_GROUP = /<\/?t(?:head|body)>/g;
const LINK_BACK_FROM_NOTE = /<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g;

export async function readWord(bytes: Buffer): Promise<Document> {
  requireZip(bytes);
  const parts = await OfficePackage.open(bytes);
  await requireWithinLimits(parts);
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, OPTIONS);
  const { text, blocks } = structureOfHtml(value.replace(ROW_GROUP, "").replace(LINK_BACK_FROM_NOTE, ""));
  if (text === "") throw new InputError("The Word file has no text. If it holds scans, run OCR on them first.");
  return { text, blocks, cells: { title: await titleOf(parts) }, problems: [] };
}

function requireZip(bytes: Buffer): void {
  if (bytes.toString("latin1", 0, 2) === "PK") return;
  if (bytes.toString("hex", 0, 4) !== COMPOUND_FILE)
    throw new InputError("The file is damaged, or is not in the format of .docx. If Word opens it, save it as .docx.");
  if (bytes.includes(ENCRYPTED_STREAM))
    throw new InputError("The Word file is encrypted. Save a copy without the password.");
  throw new InputError("The file is in Word's old format, .doc. Save it as .docx.");
}

/** mammoth unpacks a part whole before it looks at its size. */
async function requireWithinLimits(parts: OfficePackage): Promise<void> {
  const sizes = [...parts.declaredSizes()];
  const totalOf = (some: typeof sizes): number => some.reduce((total, [, size]) => total + size, 0);
  if (totalOf(sizes.filter(([name]) => name.endsWith(".xml"))) > limits.markupBytes)
    throw new InputError(`The Word file's text unpacks to over ${limits.markupBytes / 2 ** 20} MB. Split it.`);
  if (totalOf(sizes) > limits.fileBytes)
    throw new InputError(`The Word file unpacks to over ${limits.fileBytes / 2 ** 20} MB. Split it.`);
  await parts.requireDeclaredSizes();
}

async function titleOf(parts: OfficePackage): Promise<string> {
  const properties = (await parts.relationshipsOf("")).find(({ type }) => type === "core-properties");
  let title = "";
  if (properties && parts.declaredSizes().has(properties.part.toLowerCase()))
    await parts.visit(properties.part, {
      close(element, text) {
        if (element === "title") title = text.trim();
      },
    });
  return title;
}
