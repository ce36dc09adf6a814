// How a pair is shown to the user: its name, its sentences and its passage.
import { excerpt } from "../wording.ts";
import { closest } from "./context.ts";
import { isSingleEntity, type Mention, type Pair, type Sentence } from "./pair.ts";
import { closestInStructure } from "./structure.ts";

const NAME_LENGTH = 30;

/** Returns the sentences that mention both entities or, if none does, the sentences of the two closest mentions. */
export function supportingSentences(row: Pair): Sentence[] {
  const withB = new Set(row.b.mentions.map(({ sentence }) => sentence.index));
  const shared = new Map(
    row.a.mentions
      .filter(({ sentence }) => withB.has(sentence.index))
      .map(({ sentence }) => [sentence.index, sentence]),
  );
  const { first, last } = closest(row);
  return shared.size > 0 ? [...shared.values()] : [first.sentence, last.sentence];
}

/** Returns the same as text. A cell says little on its own, so a mention in one gives its whole row. */
export function supportingTexts(row: Pair): string[] {
  const textOf = ({ start, end }: Sentence): string => row.text.slice(start, end);
  const { a, b } = closestInStructure(row);
  if (!a.place?.cell && !b.place?.cell) return supportingSentences(row).map(textOf);
  return [...new Set([a, b].map(({ place, sentence }) => (place?.cell ? onOneLine(place.rowText) : textOf(sentence))))];
}

const onOneLine = (cells: string): string => cells.replaceAll("\t", " | ").replaceAll("\n", " ");

export function namePair({ a, b }: Pair): string {
  if (isSingleEntity({ a, b })) return excerpt(a.text, 2 * NAME_LENGTH);
  return `${excerpt(a.text, NAME_LENGTH)} → ${excerpt(b.text, NAME_LENGTH)}`;
}

/** Returns the text around the closest mentions, each in [brackets], from about `lead` characters before them. */
export function passageOf(row: Pair, lead: number): string {
  const { a, b } = closestInStructure(row);
  if (!a.place?.cell && !b.place?.cell) return passageInText(row, lead);
  const alone = (mention: Mention): string => {
    const entity = { ...row.a, mentions: [mention] };
    return mention.place?.cell
      ? passageInRow([mention])
      : passageInText({ text: row.text, a: entity, b: entity }, lead);
  };
  if (isSingleEntity(row)) return alone(a);
  // The second entity is usually the value, whose row tells a candidate from the others.
  return a.place?.rowText === b.place?.rowText && a.place?.cell?.row === b.place?.cell?.row
    ? passageInRow([a, b])
    : `${alone(b)} … ${alone(a)}`;
}

/** The mentions must be in cells of one row. */
function passageInRow(mentions: Mention[]): string {
  const startOf = ({ place }: Mention): number => place?.startInRow ?? 0;
  let text = mentions[0].place?.rowText ?? "";
  for (const mention of mentions.toSorted((a, b) => startOf(b) - startOf(a))) {
    const [start, end] = [startOf(mention), startOf(mention) + mention.text.length];
    text = `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`;
  }
  return onOneLine(text);
}

function passageInText(row: Pair, lead: number): string {
  const { text } = row;
  const { first, last } = closest(row);
  const from = Math.max(first.sentence.start, first.start - lead);
  const before = text.slice(from, first.start);
  const gap =
    last.sentence.index > first.sentence.index + 1
      ? `${text.slice(first.end, first.sentence.end)} … ${text.slice(last.sentence.start, last.start)}`
      : text.slice(first.end, last.start);
  const opening = from > first.sentence.start ? `…${before.replace(/^\S*\s|^[\udc00-\udfff]/, "")}` : before;
  const second = first === last ? "" : `${gap}[${last.text}]`;
  return `${opening}[${first.text}]${second}${text.slice(last.end, last.sentence.end)}`;
}
