// Finds a few names, endings and cues that the gold spans bear out, for a new project's first LFs.
import type { Span } from "../../../analysis/lists/spans.ts";
import { patternOf, type TextClue } from "../../../analysis/suggestions/clue.ts";
import { cluesAt } from "../../../analysis/suggestions/span-clues.ts";
import { groupBy } from "../../../core/grouping.ts";
import { compareNames } from "../../../core/wording.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import { FEWEST_RIGHT, LEAST_PRECISION, LFS_PER_CLASS, MOST_LFS, SHORTLIST } from "./from-gold.ts";

/** An ending or a cue that is seen with fewer different names is only a part of those. */
const FEWEST_NAMES = 3;
/** The gold that is read, in characters. */
const MOST_TEXT = 3e5;

interface Marked {
  text: string;
  spans: Span[];
}

export function cluesFromGoldSpans(all: Marked[]): { clue: TextClue; label: number }[] {
  let length = 0;
  const rows = all
    .filter(({ text }) => {
      length += text.length;
      return length - text.length < MOST_TEXT;
    })
    .map(inUnits);
  const seen = rows.flatMap(({ text, spans }) =>
    spans.flatMap(({ start, end, code }) =>
      cluesAt(text, start, end).map(([key, clue]) => ({ key, clue, code, name: text.slice(start, end).toLowerCase() })),
    ),
  );
  const ofClasses = Array.from(
    groupBy(seen, ({ code }) => code),
    ([label, ofClass]) => {
      const shortlist = [...groupBy(ofClass, ({ key }) => key)]
        .sort(([keyA, a], [keyB, b]) => b.length - a.length || compareNames(keyA, keyB))
        .map(([, found]) => ({ clue: found[0].clue(), names: new Set(found.map(({ name }) => name)).size }))
        .filter(({ clue, names }) => clue.kind === "words" || names >= FEWEST_NAMES)
        .slice(0, SHORTLIST);
      const [chosen, taken] = [[] as { clue: TextClue; label: number; rank: number }[], new Set<Span>()];
      for (const { clue } of shortlist) {
        const { right, found } = tried(clue, label, rows);
        // An ending of four letters mostly finds what that of three does.
        const fresh = right.filter((span) => !taken.has(span)).length;
        if (fresh < Math.max(FEWEST_RIGHT, right.length / 2) || right.length < LEAST_PRECISION * found) continue;
        for (const span of right) taken.add(span);
        if (chosen.push({ clue, label, rank: chosen.length }) === LFS_PER_CLASS) break;
      }
      return chosen;
    },
  );
  return ofClasses
    .flat()
    .sort((a, b) => a.rank - b.rank || a.label - b.label)
    .slice(0, MOST_LFS)
    .sort((a, b) => a.label - b.label);
}

/** Regular expressions count UTF-16 units. */
function inUnits({ text, spans }: Marked): Marked {
  const raw = new RawText(text);
  return {
    text,
    spans: spans.map(({ start, end, code }) => ({ start: raw.unitOf(start), end: raw.unitOf(end), code })),
  };
}

/** How many matches the clue has, and the gold spans among them. */
function tried(clue: TextClue, label: number, rows: Marked[]): { right: Span[]; found: number } {
  const { source, flags } = patternOf(clue);
  const pattern = new RegExp(source, `${flags}g`);
  const matches = rows.flatMap(({ text, spans }) =>
    Array.from(text.matchAll(pattern), ({ index, 0: { length } }) =>
      spans.find(({ start, end, code }) => code === label && start === index && end === index + length),
    ),
  );
  return { right: matches.filter((span) => span !== undefined), found: matches.length };
}
