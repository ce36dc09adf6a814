import { checkpoint, type Job } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";

/** A test row is known by its first letters and digits. Fewer than `least` could be anyone's words. */
const OPENING = { least: 12, most: 24 };
const CHARACTERS_READ = 1000;
const ROWS_PER_CHECKPOINT = 5000;

/** Keeps only letters and digits, so that a text is known again in JSON, in CSV or as a name. */
function fold(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

/**
 * Recognises the text of test rows where it has come by a way that can't be followed, as from a copy of the test file.
 * Words that an agent can read elsewhere anyway are no quote.
 */
export class TestQuotes {
  private readonly openings = new Set<string>();
  /** The start of each opening, which rules out most places in a text with one look-up. */
  private readonly starts = new Set<string>();
  /** The openings that are known to occur in no public text. */
  private readonly telling = new Set<string>();

  constructor(
    testRows: Iterable<Row>,
    private readonly publicTexts: () => Iterable<string>,
  ) {
    for (const { text } of testRows) {
      const opening = fold(text.slice(0, CHARACTERS_READ)).slice(0, OPENING.most);
      if (opening.length < OPENING.least) continue;
      this.openings.add(opening);
      this.starts.add(opening.slice(0, OPENING.least));
    }
  }

  /** Those of the texts that quote a test row. */
  async among(texts: string[], job: Job): Promise<Set<string>> {
    const found = texts.map((text) => this.openingsIn(text));
    await this.settle(new Set(found.flat().filter((opening) => !this.telling.has(opening))), job);
    return new Set(texts.filter((_, at) => found[at].some((opening) => this.telling.has(opening))));
  }

  private openingsIn(text: string): string[] {
    if (this.openings.size === 0) return [];
    const [folded, found] = [fold(text), new Set<string>()];
    for (let at = 0; at + OPENING.least <= folded.length; at++) {
      if (!this.starts.has(folded.slice(at, at + OPENING.least))) continue;
      for (let length = OPENING.least; length <= OPENING.most; length++)
        if (this.openings.has(folded.slice(at, at + length))) found.add(folded.slice(at, at + length));
    }
    return [...found];
  }

  /** Finds out which of these openings are public. That may take the whole corpus, so it waits until one turns up. */
  private async settle(inDoubt: Set<string>, job: Job): Promise<void> {
    let read = 0;
    for (const text of this.publicTexts()) {
      if (inDoubt.size === 0) return;
      if (++read % ROWS_PER_CHECKPOINT === 0) await checkpoint(job, "Looking for test rows in the result");
      for (const opening of this.openingsIn(text)) {
        this.openings.delete(opening);
        inDoubt.delete(opening);
      }
    }
    for (const opening of inDoubt) if (this.openings.has(opening)) this.telling.add(opening);
  }
}
