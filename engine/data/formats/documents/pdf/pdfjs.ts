// Opens a PDF with pdf.js, in this thread, with nothing fetched and no code of the file's compiled or run.
import fs from "node:fs/promises";
import { createRequire } from "node:module";
import type { PDFDocumentLoadingTask } from "pdfjs-dist";

// pdf.js makes one of these as it loads, though only painting uses it.
globalThis.DOMMatrix ??= class {} as typeof DOMMatrix;
// @ts-expect-error: The parser has no types. Once it is loaded, pdf.js uses it and starts no worker.
await import("pdfjs-dist/legacy/build/pdf.worker.mjs");
const { result: pdfjs } = await withWarnings(() => import("pdfjs-dist/legacy/build/pdf.mjs"));

export const { OPS } = pdfjs;

/** Takes what pdf.js prints during `work`. That holds for one call at a time, which is how a reader's thread works. */
export async function withWarnings<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; warnings: string[] }> {
  const [{ warn }, warnings] = [console, [] as string[]];
  console.warn = (message) => warnings.push(String(message));
  try {
    return { result: await work(), warnings };
  } finally {
    console.warn = warn;
  }
}

/** pdf.js reads on past damage to a page, and only a warning tells of it. Its strict mode would decode every picture. */
export function tellsOfDamage(warning: string): boolean {
  return /Unknown command|Skipping command|getHexString|ignoring errors|Invalid stream|ignoring sub-stream|loadFont/.test(
    warning,
  );
}

/** Gives pdf.js the character maps that we ship. It also asks for fonts to paint with, and does without them. */
class ShippedFiles {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl") throw new Error(`${filename} is not shipped.`);
    return new Uint8Array(await fs.readFile(createRequire(import.meta.url).resolve(`#cmaps/${filename}`)));
  }
}

export function openPdf(bytes: Uint8Array): PDFDocumentLoadingTask {
  return pdfjs.getDocument({
    // pdf.js takes the buffer away from its caller.
    data: new Uint8Array(bytes),
    BinaryDataFactory: ShippedFiles,
    useWorkerFetch: false,
    useWasm: false,
    isEvalSupported: false,
    // No picture is decoded.
    maxImageSize: 0,
    // This keeps each font's map to Unicode.
    fontExtraProperties: true,
    // With these two, glyphs are not turned into outlines. No font of the system is read.
    disableFontFace: false,
    useSystemFonts: true,
    verbosity: pdfjs.VerbosityLevel.WARNINGS,
  });
}
