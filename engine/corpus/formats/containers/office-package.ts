// An Office Open XML file is a zip of XML parts that refer to each other (ECMA-376, part 2).
import path from "node:path";
import { SaxesParser } from "saxes";
import yauzl from "yauzl";
import { limits } from "../../../limits.ts";

export type Attributes = Record<string, string | undefined>;

/** Elements are named without their prefix. `close` gets the text since the last tag that opened. */
export interface Visitor {
  open?(element: string, attributes: Attributes): void;
  close?(element: string, text: string): void;
}

export interface Relationship {
  id: string;
  /** Such as `worksheet`. */
  type: string;
  part: string;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

export class OfficePackage {
  private constructor(
    private readonly zip: yauzl.ZipFile,
    private readonly entries: Map<string, yauzl.Entry>,
  ) {}

  static async open(bytes: Buffer): Promise<OfficePackage> {
    const zip = await yauzl.fromBufferPromise(bytes);
    const entries = new Map<string, yauzl.Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
    return new OfficePackage(zip, entries);
  }

  async visit(part: string, { open, close }: Visitor): Promise<void> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error(`it lacks its part ${part}`);
    // The entry's stream fails as soon as it is longer than it says.
    if (entry.uncompressedSize > limits.fileBytes)
      throw new Error(`it unpacks to over ${limits.fileBytes / 2 ** 20} MB. Save the sheet as CSV`);
    const parser = new SaxesParser();
    let text = "";
    const addText = (piece: string): void => {
      text += piece;
    };
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("opentag", ({ name, attributes }) => {
      text = "";
      open?.(withoutPrefix(name), attributes);
    });
    parser.on("closetag", ({ name }) => close?.(withoutPrefix(name), text));
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)).setEncoding("utf8")) parser.write(chunk);
    parser.close();
  }

  /** Those of a part or, for "", of the whole package. */
  async relationshipsOf(part: string): Promise<Relationship[]> {
    const { dir, base } = path.posix.parse(part);
    const list = path.posix.join(dir, "_rels", `${base}.rels`);
    const found: Relationship[] = [];
    if (this.entries.has(list.toLowerCase()))
      await this.visit(list, {
        open(element, { Id: id = "", Type = "", Target = "" }) {
          if (element === "Relationship")
            found.push({ id, type: path.posix.basename(Type), part: path.posix.resolve("/", dir, Target).slice(1) });
        },
      });
    return found;
  }
}
