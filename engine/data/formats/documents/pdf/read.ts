// Reads a PDF's text, with its pages, its words' boxes and its layout. docs/pdf.md describes the method.
import type { PDFDocumentProxy } from "pdfjs-dist";
import { composeDocument } from "../../../../core/documents/compose.ts";
import type { StructuredText } from "../../../../core/documents/structure.ts";
import { addToGroup } from "../../../../core/grouping.ts";
import { limits } from "../../../../core/limits.ts";
import { InputError, messageOf, type Problem, problem } from "../../../../core/problem.ts";
import { counted, formatCount } from "../../../../core/wording.ts";
import { type Drawing, drawingOf } from "./drawing.ts";
import { UNKNOWN } from "./fonts.ts";
import { blocksOf } from "./layout/blocks.ts";
import { layOutPage, type Part } from "./layout/page.ts";
import { openPdf, tellsOfDamage, withWarnings } from "./pdfjs.ts";

interface PdfDocument extends StructuredText {
  title?: string;
  problems: Problem[];
}

const OCR = "Run the file through OCR first, with OCRmyPDF for example.";
/** The reasons why a page's text can't be read, with what to do about each. */
const LOSSES = {
  scan: { cause: "a scan or a picture, without text", advice: OCR },
  unmapped: { cause: "set in a font that doesn't say which characters its glyphs are", advice: OCR },
  damaged: { cause: "damaged, so text may be missing", advice: "Get a new copy of the file." },
};
type Loss = keyof typeof LOSSES;

/** A scan may have this many characters of real text, such as a stamp with its number. */
const STAMP_LENGTH = 100;
/** A page with more shapes than this and no text isn't blank. Its letters may be outlines. */
const BLANK_SHAPES = 20;

export async function readPdf(bytes: Uint8Array): Promise<PdfDocument> {
  return (await withWarnings(() => readFile(bytes))).result;
}

async function readFile(bytes: Uint8Array): Promise<PdfDocument> {
  const task = openPdf(bytes);
  try {
    const pdf = await task.promise.catch((error: Error) => {
      throw new InputError(whyUnopened(error, bytes));
    });
    return await readPages(pdf);
  } finally {
    await task.destroy();
  }
}

function whyUnopened(error: Error, bytes: Uint8Array): string {
  if (error.name === "PasswordException" || /encrypt/i.test(error.message))
    return "The PDF is encrypted, and needs a password. Save a copy without one.";
  if (!Buffer.from(bytes.subarray(0, 1024)).includes("%PDF-"))
    return "The file is not a PDF, whatever its name says. Get a new copy of it.";
  return `The PDF is damaged: ${messageOf(error).replace(/\.$/, "")}. ${LOSSES.damaged.advice}`;
}

async function readPages(pdf: PDFDocumentProxy): Promise<PdfDocument> {
  if (pdf.numPages > limits.pages) {
    const reason = `The PDF has ${counted(pdf.numPages, "page")}, and the limit is ${formatCount(limits.pages)}. Split it.`;
    throw new InputError(reason);
  }
  const pages: { width: number; height: number }[] = [];
  const parts: Part[][] = [];
  const lost = new Map<Loss, number[]>();
  for (let number = 1; number <= pdf.numPages; number++) {
    const { result: drawing, warnings } = await withWarnings(() => drawPage(pdf, number));
    const loss = !drawing || warnings.some(tellsOfDamage) ? "damaged" : lossOf(drawing);
    if (loss) addToGroup(lost, loss, number);
    pages.push({ width: drawing?.width ?? 0, height: drawing?.height ?? 0 });
    parts.push(drawing ? layOutPage(drawing) : []);
  }
  const document = composeDocument(blocksOf(parts));
  const messages = [...lost].map(([loss, numbers]) => describeLoss(loss, numbers, pdf.numPages));
  const legible = document.text.replace(/[\s\ufffd]/g, "");
  if (legible === "") throw new InputError(messages.join(" ") || "The PDF has no text: its pages are blank.");
  const { info } = await pdf.getMetadata();
  const title = (info as { Title?: string }).Title?.trim().normalize("NFC");
  return {
    ...document,
    pages,
    ...(title && { title }),
    problems: messages.map((message) => problem("lost-text", message)),
  };
}

/** Gives nothing for a page that pdf.js can't parse. */
async function drawPage(pdf: PDFDocumentProxy, number: number): Promise<Drawing | undefined> {
  try {
    const page = await pdf.getPage(number);
    const drawing = await drawingOf(page);
    page.cleanup();
    return drawing;
  } catch {
    return undefined;
  }
}

function lossOf({ glyphs, pictured, shapes }: Drawing): Loss | undefined {
  if (glyphs.length === 0) return pictured > 0.01 || shapes > BLANK_SHAPES ? "scan" : undefined;
  if (glyphs.length < STAMP_LENGTH && pictured > 0.8) return "scan";
  // A few unknown glyphs are bullets, logos and signs in formulas.
  return glyphs.filter(({ text }) => text === UNKNOWN).length > 0.05 * glyphs.length ? "unmapped" : undefined;
}

function describeLoss(loss: Loss, numbers: number[], pages: number): string {
  const { cause, advice } = LOSSES[loss];
  const listed = numbers.slice(0, 8).map(String);
  if (numbers.length > listed.length) listed.push(`${formatCount(numbers.length - listed.length)} more`);
  const some =
    numbers.length === 1 ? `Page ${listed[0]} is` : `Pages ${new Intl.ListFormat("en-GB").format(listed)} are`;
  return `${numbers.length === pages ? "The PDF is" : some} ${cause}. ${advice}`;
}
