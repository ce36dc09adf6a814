// A web page as a browser without scripts would parse it.
import { isUtf8 } from "node:buffer";
import sniffEncoding from "html-encoding-sniffer";
import iconv from "iconv-lite";
import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { composeDocument } from "../../../../core/documents/compose.ts";
import type { StructuredText } from "../../../../core/documents/structure.ts";
import { limits } from "../../../../core/limits.ts";
import { InputError } from "../../../../core/problem.ts";
import { formatCount } from "../../../../core/wording.ts";
import { markedEncoding } from "../../../files/decode.ts";
import type { Document } from "../document.ts";
import { assumedEncoding, lostCharacters, USUAL_ENCODING } from "../encodings.ts";
import { blocksOf } from "./blocks.ts";
import { childrenOf, singleSpaced } from "./elements.ts";

/** XHTML may write `<title/>`. To an HTML parser, all that follows would be the title. */
const SELF_CLOSED_RAW_TEXT = /<(title|script|style|textarea|iframe)(?:\s[^<>]*)?\/>/gi;

export async function readHtml(bytes: Buffer, encoding?: string): Promise<Document> {
  const known = encodingOf(bytes, encoding);
  const name = known ?? USUAL_ENCODING;
  const markup = iconv.decode(bytes, name);
  const isBinary = markup.slice(0, 1024).includes("\0") || markup.startsWith("%PDF-");
  if (isBinary || !(markup.includes("<") || isUtf8(bytes)))
    throw new InputError("The file is damaged, or is not HTML.");
  const { title, ...document } = structureOfHtml(markup);
  if (document.text === "")
    throw new InputError("The page has no text. If a script writes its text, save the page from a browser.");
  const problems = known ? [] : [assumedEncoding()];
  if (known && document.text.includes("\ufffd") && !isUtf8(bytes)) problems.push(lostCharacters());
  return { ...document, cells: { title }, problems };
}

/** Pages are often saved again without a change to their `<meta>`, so what the bytes show wins over it. */
function encodingOf(bytes: Buffer, ofProject: string | undefined): string | undefined {
  const known = markedEncoding(bytes) ?? (isUtf8(bytes) && !bytes.subarray(0, 2).includes(0) ? "utf-8" : undefined);
  if (known) return known;
  const declared = sniffEncoding(bytes, { defaultEncoding: "" }) || undefined;
  return declared === "UTF-8" ? (ofProject ?? declared) : (declared ?? ofProject);
}

export function structureOfHtml(markup: string): StructuredText & { title: string } {
  if (markup.length > limits.markupBytes)
    throw new InputError(`The document has over ${limits.markupBytes / 2 ** 20} MB of HTML. Split it.`);
  const [root] = childrenOf(parseWithinLimits(markup.replace(SELF_CLOSED_RAW_TEXT, "<$1></$1>")), "html");
  const [title] = childrenOf(root, "head", "body").flatMap((part) => childrenOf(part, "title"));
  const words = title?.childNodes.map((node) => ("value" in node ? node.value : "")) ?? [];
  return { ...composeDocument(blocksOf(root)), title: singleSpaced(words.join("")).trim().normalize("NFC") };
}

/** The parser's time grows with the square of the depth, so the depth is checked as it goes. */
function parseWithinLimits(markup: string): DefaultTreeAdapterTypes.Document {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      if (++depth > limits.elementNesting)
        throw new InputError(`The document's elements are nested over ${formatCount(limits.elementNesting)} deep.`);
    },
    onItemPop(): void {
      depth--;
    },
  };
  return parse(markup, { treeAdapter });
}
