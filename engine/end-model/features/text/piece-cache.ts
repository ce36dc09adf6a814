// Most words of a text have been seen before. So a text is cut at its spaces, which no word or n-gram reaches across,
// and what is worked out for each piece is remembered.

import { withRoom } from "../../../core/arrays.ts";
import { fold } from "../terms.ts";
import { IntList } from "./growing.ts";
import { mix, Numbering, SEED } from "./numbering.ts";

/** Works out the record of a piece of folded text, and passes its numbers to `write` one by one. */
type Describe = (piece: string, write: (value: number) => void) => void;

/** For each of a text's pieces, the place in `entries` of its record's length. The next call writes over the list. */
export type FindRecords = (text: string) => IntList;

/** The cache starts afresh once it holds this many numbers. */
const MOST_REMEMBERED = 25_000_000;
const SPACE = " ".charCodeAt(0);

/** Those who read the same texts can share a cache, and each text is then looked up once for all of them. */
export class PieceCache {
  /**
   * The pieces' entries, one after another. An entry has the piece's code units and then, for each describer, a
   * record's length and the record. They lie together since most of the time goes into waiting for memory.
   */
  entries = new Float32Array();
  private used = 0;
  /** Where each entry starts, by its piece's hash, its length, and how many other pieces had those two before it. */
  private starts = new Numbering();
  private readonly describers: Describe[] = [];
  private lastText?: string;
  /** The places of the first records of its pieces. */
  private readonly ofLastText = new IntList();

  /** Whole numbers in a record are exact up to 2²⁴. */
  addDescriber(describe: Describe): FindRecords {
    const earlier = this.describers.push(describe) - 1;
    this.forget();
    const found = new IntList();
    return (text) => {
      if (text !== this.lastText) this.lookUp(text);
      const { entries, ofLastText } = this;
      found.length = 0;
      for (let piece = 0; piece < ofLastText.length; piece++) {
        let place = ofLastText.items[piece];
        for (let skipped = 0; skipped < earlier; skipped++) place += 1 + (entries[place] | 0);
        found.push(place);
      }
      return found;
    };
  }

  private lookUp(text: string): void {
    if (this.used > MOST_REMEMBERED) this.forget();
    const folded = fold(text);
    this.ofLastText.length = 0;
    for (let start = 0, end = 0; start < folded.length; start = ++end) {
      let hash = SEED;
      for (; end < folded.length && folded.charCodeAt(end) !== SPACE; end++) hash = mix(hash, folded.charCodeAt(end));
      if (end > start) this.ofLastText.push(this.entryOf(hash, folded, start, end) + end - start);
    }
    this.lastText = text;
  }

  private entryOf(hash: number, text: string, start: number, end: number): number {
    for (let collisions = 0; ; collisions++) {
      const entry = this.starts.numberOf(hash, end - start, collisions, this.used);
      if (entry === this.used) this.add(text.slice(start, end));
      const { entries } = this;
      let at = start;
      while (at < end && entries[entry + at - start] === text.charCodeAt(at)) at++;
      if (at === end) return entry;
    }
  }

  private add(piece: string): void {
    for (let at = 0; at < piece.length; at++) this.write(piece.charCodeAt(at));
    for (const describe of this.describers) {
      const place = this.used;
      this.write(0);
      describe(piece, this.write);
      this.entries[place] = this.used - place - 1;
    }
  }

  private readonly write = (value: number): void => {
    if (this.used === this.entries.length) this.entries = withRoom(this.entries, this.used + 1);
    this.entries[this.used++] = value;
  };

  private forget(): void {
    this.used = 0;
    this.starts = new Numbering();
    this.lastText = undefined;
  }
}
