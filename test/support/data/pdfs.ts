// Writes tiny PDFs. Pages are 600 by 800 points, and the helpers measure from the top left corner.
import { createHash } from "node:crypto";

const FONTS = {
  Plain: "/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding",
  Bold: "/Subtype /Type1 /BaseFont /Helvetica-Bold /Encoding /WinAnsiEncoding",
  /** Every letter is 0.6 ems wide. */
  Mono: "/Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding",
};

export const text = (x, y, words, { font = "Plain", size = 10 } = {}) =>
  `BT /${font} ${size} Tf ${x} ${800 - y} Td (${words.replace(/[()\\]/g, "\\$&")}) Tj ET`;

export const rule = (x1, y1, x2, y2) => `${x1} ${800 - y1} m ${x2} ${800 - y2} l S`;

export const lines = (x, y, all: string[]) => all.map((line, at) => text(x, y + 12 * at, line));

/** Writes each row's texts at `xs`, with 14 points from one row to the next. */
export const table = (xs: number[], y, rows: string[][]) =>
  rows.flatMap((row, down) => row.flatMap((cell, at) => (cell ? text(xs[at], y + 14 * down, cell) : [])));

export const PAGE_SIZED_PICTURE = "q 600 0 0 800 0 0 cm /Picture Do Q";

interface Options {
  /** More entries for each page's dictionary, and further fonts' dictionaries by their names. */
  page?: string;
  fonts?: Record<string, string>;
  /** Objects that those refer to, as streams by their numbers from 5 to 9. */
  streams?: Record<number, [dictionary: string, content: string]>;
  title?: string;
  /** Encrypts the file. With an empty password, anyone may open it. */
  password?: string;
}

/** Each page is a list of drawing commands. */
export function pdf(pages: (string | string[])[][], options: Options = {}): Buffer {
  const cipher = options.password === undefined ? undefined : cipherFor(options.password);
  const stream = (number, dictionary, content) =>
    `<< ${dictionary} /Length ${content.length} >>\nstream\n${cipher?.encrypt(number, content) ?? content}\nendstream`;
  const fonts = Object.entries({ ...FONTS, ...options.fonts }).map(
    ([name, font]) => `/${name} << /Type /Font ${font} >>`,
  );
  const objects: Record<number, string> = {
    1: "<< /Type /Catalog /Pages 2 0 R >>",
    2: `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${10 + 2 * at} 0 R`).join(" ")}] >>`,
    3: `<< /Font << ${fonts.join(" ")} >> /XObject << /Picture 4 0 R >> >>`,
    4: stream(4, "/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", "abcd"),
  };
  for (const [number, parts] of Object.entries(options.streams ?? {}))
    objects[number] = stream(Number(number), ...parts);
  for (const [at, commands] of pages.entries()) {
    const number = 10 + 2 * at;
    objects[number] =
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources 3 0 R /Contents ${number + 1} 0 R ${options.page ?? ""} >>`;
    objects[number + 1] = stream(number + 1, "", commands.flat().join("\n"));
  }
  let file = "%PDF-1.4\n";
  let offsets = "xref\n0 1\n0000000000 65535 f \n";
  for (const [number, object] of Object.entries(objects)) {
    offsets += `${number} 1\n${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${number} 0 obj\n${object}\nendobj\n`;
  }
  const info = options.title ? `/Info << /Title (${options.title}) >>` : "";
  const trailer = `<< /Root 1 0 R /Size ${10 + 2 * pages.length} ${info} ${cipher?.trailer ?? ""} >>`;
  return Buffer.from(`${file}${offsets}trailer\n${trailer}\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

const PADDING = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
const md5 = (...parts: Uint8Array[]) => createHash("md5").update(Buffer.concat(parts)).digest();

/** Revision 2 of the standard security handler, with every permission withheld. */
function cipherFor(password: string) {
  const [owner, id, permissions] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2), Buffer.from([0xc0, 0xff, 0xff, 0xff])];
  const key = md5(Buffer.concat([Buffer.from(password), PADDING], 32), owner, permissions, id).subarray(0, 5);
  const hex = (bytes: Buffer) => `<${bytes.toString("hex")}>`;
  return {
    trailer: `/ID [${hex(id)} ${hex(id)}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -64 /O ${hex(owner)} /U ${hex(rc4(key, PADDING))} >>`,
    encrypt: (number, content) =>
      rc4(md5(key, Buffer.from([number, 0, 0, 0, 0])).subarray(0, 10), Buffer.from(content, "latin1")).toString(
        "latin1",
      ),
  };
}

/** Node's OpenSSL no longer offers this cipher. */
function rc4(key: Buffer, data: Buffer): Buffer {
  const state = Array.from({ length: 256 }, (_, at) => at);
  const swap = (a, b) => state.splice(a, 1, ...state.splice(b, 1, state[a]));
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + state[i] + key[i % key.length]) % 256;
    swap(i, j);
  }
  let j = 0;
  return Buffer.from(
    data.map((byte, at) => {
      const i = (at + 1) % 256;
      j = (j + state[i]) % 256;
      swap(i, j);
      return byte ^ state[(state[i] + state[j]) % 256];
    }),
  );
}
