// An Office Open XML file is a zip of XML parts that refer to each other (ECMA-376, part 2).
import path from "node:path";
import { finished } from "node:stream/promises";
import yauzl from "yauzl";
import { limits } from "../../../core/limits.ts";
import { type Visitor, xmlParser } from "../xml.ts";

interface Relationship {
  id: string;
  /** The last segment of the type's URL, such as `worksheet`. */
  type: string;
  part: string;
}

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

  /** The unpacked size that the zip states for each part, by the part's name in lower case. */
  declaredSizes(): Map<string, number> {
    return new Map([...this.entries].map(([name, entry]) => [name, entry.uncompressedSize]));
  }

  /** Unpacks every part without keeping it, and throws as soon as one exceeds its declared size. */
  async requireDeclaredSizes(): Promise<void> {
    for (const entry of this.entries.values()) await finished((await this.zip.openReadStreamPromise(entry)).resume());
  }

  async visit(part: string, visitor: Visitor): Promise<void> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error(`it lacks its part ${part}`);
    // The declared size can be trusted, since the stream fails as soon as it is exceeded.
    if (entry.uncompressedSize > limits.fileBytes)
      throw new Error(`it unpacks to over ${limits.fileBytes / 2 ** 20} MB. Save the sheet as CSV`);
    const parser = xmlParser(visitor);
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)).setEncoding("utf8")) parser.write(chunk);
    parser.close();
  }

  /** The relationships of a part or, for "", of the whole package. */
  async relationshipsOf(part: string): Promise<Relationship[]> {
    const { dir, base } = path.posix.parse(part);
    const list = path.posix.join(dir, "_rels", `${base}.rels`);
    const found: Relationship[] = [];
    if (this.entries.has(list.toLowerCase()))
      await this.visit(list, {
        open(element, { Id: id = "", Type = "", Target = "" }) {
          if (element === "Relationship")
            found.push({
              id,
              type: path.posix.basename(Type),
              part: path.posix.resolve("/", dir, Target).slice(1),
            });
        },
      });
    return found;
  }
}
