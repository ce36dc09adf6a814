// Turns a pair of entities into an end model's input: a marked passage, and lists of terms that describe the pair.
// Saved models depend on these terms, so a change needs a new run format.
import { between, closest, distance, mentionPairs, order, sameSentence } from "../../core/pairs/context.ts";
import { type Entity, isSingleEntity, type Mention, type Pair, type Side } from "../../core/pairs/pair.ts";
import { otherEntitiesOfType } from "../../core/pairs/rivals.ts";
import type { Input } from "../learner.ts";
import { type StructureTerms, structureTerms } from "./structure-input.ts";
import { countNgrams, countTerms, wordsOf } from "./terms.ts";

/** The key of an input's `PairTerms`. */
export const PAIR = "#pair";
export const pairParts = ["between", "around", "sentences", "entities", "names", "layout", "rivals"] as const;
export type PairTerms = Record<(typeof pairParts)[number], string[]> & Partial<StructureTerms>;

/** These surround each mention. Texts seldom contain them, and both `wordsOf` and encoders read each as a word. */
export const MARKS = { a: "★", b: "■" };
const MOST = {
  mentions: 20,
  passages: 3,
  sentences: 5,
  wordsBetween: 15,
  charactersBetween: 400,
  charactersAround: 150,
  phrase: 3,
};
const WINDOW = 2;
const NGRAM_LENGTH = 4;

/** The input's `text` is the passages where the entities are closest. Its size doesn't grow with the document's. */
export function pairInput(row: Pair): Input {
  const few = (entity: Entity): Entity => ({ ...entity, mentions: entity.mentions.slice(0, MOST.mentions) });
  const early = mentionPairs({ text: row.text, a: few(row.a), b: few(row.b) });
  const shared = (early.length === 0 && sameSentence(row) ? [row] : early)
    .map((pair) => ({ pair, gap: gapOf(pair) }))
    .sort((first, second) => first.gap - second.gap)
    .map(({ pair }) => pair)
    .slice(0, MOST.mentions);
  const bySentence = new Map(shared.toReversed().map((pair) => [closest(pair).a.sentence.index, pair]));
  const passages = shared.filter((pair) => bySentence.get(closest(pair).a.sentence.index) === pair);
  const ofSides = (termsOf: (side: Side) => string[]): string[] => [...new Set([...termsOf("a"), ...termsOf("b")])];
  const terms: PairTerms = {
    between: [...new Set(shared.flatMap(termsBetween))],
    around: ofSides((side) => termsAround(row, side, few(row[side]))),
    sentences: ofSides((side) => wordsNear(row, row[side]).map((word) => `${side} near ${word}`)),
    entities: [`${row.a.id} with ${row.b.id}`, ...ofSides((side) => termsOfEntity(side, row[side]))],
    names: ofSides((side) => ngramsOf(row[side]).map((ngram) => `${side} has …${ngram}…`)),
    layout: layoutOf(row, passages.length),
    rivals: ofSides((side) => amongRivals(row, side)),
    ...structureTerms(row),
  };
  const shown = passages.length > 0 ? passages.slice(0, MOST.passages) : [row];
  return { text: shown.map(marked).join("\n"), [PAIR]: terms };
}

/** Whether these are candidates from structured documents. */
export function hasStructure(inputs: readonly Input[]): boolean {
  return inputs.some((input) => (input[PAIR] as PairTerms | undefined)?.position);
}

function gapOf(pair: Pair): number {
  const { first, last } = closest(pair);
  return last.start - first.end;
}

function termsBetween(pair: Pair): string[] {
  if (gapOf(pair) > MOST.charactersBetween) return [];
  const text = between(pair);
  const words = wordsOf(text);
  const [first, last] = order(pair);
  const edges = [`${first} ${words[0] ?? ""}… ${last}`, `${first} …${words.at(-1) ?? ""} ${last}`];
  if (words.length > MOST.wordsBetween) return edges;
  return [
    ...edges,
    ...[...countTerms(text).keys()].map((term) => `${first} … ${term} … ${last}`),
    ...(words.length <= MOST.phrase ? [`${first} ${text.toLowerCase().split(/\s+/).join(" ")} ${last}`] : []),
  ];
}

function termsAround({ text }: Pair, side: string, entity: Entity): string[] {
  return entity.mentions.flatMap((mention) => {
    const { start, end, sentence } = mention;
    const before = wordsOf(text.slice(Math.max(sentence.start, start - MOST.charactersAround), start)).slice(-WINDOW);
    const after = wordsOf(text.slice(end, Math.min(sentence.end, end + MOST.charactersAround))).slice(0, WINDOW);
    return [
      ...before.map((_, at) => `${before.slice(at).join(" ")} [${side}]`),
      ...after.map((_, at) => `[${side}] ${after.slice(0, at + 1).join(" ")}`),
    ];
  });
}

function termsOfEntity(side: string, { id, text }: Entity): string[] {
  return [`${side} is ${id}`, ...wordsOf(text.slice(0, MOST.charactersAround)).map((word) => `${side} has ${word}`)];
}

function wordsNear({ text }: Pair, { mentions }: Entity): string[] {
  return mentions
    .slice(0, MOST.sentences)
    .flatMap(({ start, end, sentence }) =>
      wordsOf(
        text.slice(
          Math.max(sentence.start, start - MOST.charactersAround),
          Math.min(sentence.end, end + MOST.charactersAround, start + MOST.charactersBetween),
        ),
      ),
    );
}

function ngramsOf({ text }: Entity): string[] {
  return [...countNgrams(text.slice(0, MOST.charactersAround)).keys()].filter(({ length }) => length === NGRAM_LENGTH);
}

const isInFirstSentence = ({ mentions }: Entity): boolean => mentions[0].sentence.index === 0;

/** Encodes a number as terms, one for each step that it reaches. */
function atLeast(name: string, value: number, steps: number[]): string[] {
  if (value < steps[0]) return [`${name} < ${steps[0]}`];
  return steps.filter((step) => value >= step).map((step) => `${name} ≥ ${step}`);
}

/** Compares an entity with the others of its kind. A relation usually holds with the nearest or most mentioned one. */
function amongRivals(row: Pair, side: Side): string[] {
  const [entity, rivals] = [row[side], otherEntitiesOfType(row[side])];
  if (!rivals) return [];
  const count = (holds: (rival: Entity) => boolean): number => rivals.commonest.filter(holds).length;
  const [gap, name] = [gapOf(row), entity.text.toLowerCase()];
  return [
    ...atLeast(`rivals of ${side}`, rivals.count, [1, 2, 4, 7]),
    ...atLeast(
      `rivals mentioned more than ${side}`,
      count(({ mentions }) => mentions.length > entity.mentions.length),
      [1, 2, 3],
    ),
    ...atLeast(
      `rivals nearer than ${side}`,
      count((rival) => gapOf({ text: row.text, a: row.a, b: row.b, [side]: rival }) < gap),
      [1, 2],
    ),
    ...(count(isInFirstSentence) > 0 ? [`a rival of ${side} in the first sentence`] : []),
    ...(count(({ text }) => text.toLowerCase().includes(name)) > 0 ? [`${side} is part of a rival's name`] : []),
  ];
}

function layoutOf(row: Pair, sharedSentences: number): string[] {
  const { first, last } = closest(row);

  const isInLastSentence = ({ mentions }: Entity): boolean =>
    (mentions.at(-1) as Mention).sentence.end >= row.text.trimEnd().length;
  const which = (holds: (entity: Entity) => boolean): string =>
    holds(row.a) ? (holds(row.b) ? "both" : "a") : holds(row.b) ? "b" : "neither";
  return [
    order(row) === "ab" ? "a comes first" : "b comes first",
    ...(sameSentence(row) && gapOf(row) <= MOST.charactersBetween
      ? atLeast("words between", distance(row), [2, 4, 8, 16])
      : []),
    ...atLeast("sentences apart", last.sentence.index - first.sentence.index, [1, 2, 4]),
    ...atLeast("shared sentences", sharedSentences, [1, 2, 3, 5]),
    ...atLeast("mentions of a", row.a.mentions.length, [2, 3, 5, 8]),
    ...atLeast("mentions of b", row.b.mentions.length, [2, 3, 5, 8]),
    `${which(isInFirstSentence)} in the first sentence`,
    `${which(isInLastSentence)} in the last sentence`,
  ];
}

/** The text around the two closest mentions, with `MARKS` around them. */
function marked(pair: Pair): string {
  const { text } = pair;
  const { first, last, a } = closest(pair);
  const mark = (mention: Mention, isA: boolean): string => {
    const sign = MARKS[isA ? "a" : "b"];
    return `${sign} ${mention.text.slice(0, MOST.charactersAround)} ${sign}`;
  };
  const reach = MOST.charactersAround;
  const [after, before] = [
    Math.min(first.sentence.end, first.end + reach),
    Math.max(last.sentence.start, last.start - reach),
  ];
  const gap =
    before <= after
      ? text.slice(first.end, last.start)
      : `${text.slice(first.end, after)} … ${text.slice(before, last.start)}`;
  return [
    text.slice(Math.max(first.sentence.start, first.start - reach), first.start),
    mark(first, first === a),
    isSingleEntity(pair) ? "" : gap + mark(last, first !== a),
    text.slice(last.end, Math.min(last.sentence.end, last.end + reach)),
  ].join("");
}
