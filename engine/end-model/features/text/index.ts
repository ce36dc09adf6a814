// TF-IDF features of a text column: its words and word pairs, or its character n-grams ("runs").

import * as z from "zod";
import { withRoom } from "../../../core/arrays.ts";
import { type Job, mapInSteps } from "../../../core/job.ts";
import type { Input } from "../../learner.ts";
import { type FeatureBlock, type Learned, scorerByVectors } from "../block.ts";
import { commonestFirst, type TermCount, TfIdf, toVocabulary } from "../tf-idf.ts";
import { IntList } from "./growing.ts";
import { type Lexicon, NgramLexicon, WordLexicon } from "./lexicon.ts";
import { NgramScorer } from "./ngram-scorer.ts";
import { UNKNOWN } from "./numbering.ts";
import { PieceCache } from "./piece-cache.ts";

export const textSchema = z
  .object({
    kind: z.enum(["words", "runs"]),
    column: z.string(),
    /** How many characters are read. */
    reach: z.number(),
    /** The Euclidean norm of each row's vector. */
    length: z.number(),
    terms: z.array(z.string()),
    idf: z.array(z.number()),
  })
  .refine(({ terms, idf }) => terms.length === idf.length);

type TextFeatures = z.infer<typeof textSchema>;

/** The start of a text is enough for n-grams, of which there are a dozen for each word. */
export const REACH = { words: 20_000, runs: 600 };
const LEXICONS = { words: WordLexicon, runs: NgramLexicon };

type Reading = Pick<TextFeatures, "kind" | "column" | "reach">;

function textOf({ column, reach }: Reading, input: Input): string {
  return String(input[column] ?? "").slice(0, reach);
}

/** Gives a function from a row to the numbers of its terms, in a list that the next call writes over. */
function termReader(reading: Reading, lexicon: Lexicon): (input: Input) => IntList {
  const found = new IntList();
  return (input) => {
    found.length = 0;
    lexicon.read(textOf(reading, input), found);
    return found;
  };
}

/** Learns a vocabulary of the `size` terms that the most rows have. */
export async function learnText(
  inputs: readonly Input[],
  { kind, column, length }: Pick<TextFeatures, "kind" | "column" | "length">,
  size: number,
  job: Job,
): Promise<Learned<TextFeatures>> {
  const reading = { kind, column, reach: REACH[kind] };
  const lexicon = new LEXICONS[kind]();
  const rowsWith = await countRowsByNumber(inputs, termReader(reading, lexicon), job);
  const termOf = lexicon.speller();
  const counted: TermCount[] = [];
  // A word pair or an n-gram that only one row has adds nothing but noise.
  for (let number = 0; number < rowsWith.length; number++)
    if (rowsWith[number] > (lexicon.isWord(number) ? 0 : 1)) counted.push([termOf(number), rowsWith[number]]);
  const features = { ...reading, length, ...toVocabulary(commonestFirst(counted).slice(0, size), inputs.length) };
  return { features, block: blockWith(features, lexicon, new PieceCache()) };
}

/** How many rows have the term of each number. */
async function countRowsByNumber(
  inputs: readonly Input[],
  termsOf: (input: Input) => IntList,
  job: Job,
): Promise<Int32Array> {
  let [rowsWith, lastSeenIn] = [new Int32Array(), new Int32Array()];
  await mapInSteps(inputs, job, "Counting features", (input, row) => {
    const { items, length } = termsOf(input);
    for (let at = 0; at < length; at++) {
      const number = items[at];
      if (number >= rowsWith.length)
        [rowsWith, lastSeenIn] = [withRoom(rowsWith, number + 1), withRoom(lastSeenIn, number + 1)];
      if (lastSeenIn[number] !== row + 1) rowsWith[number]++;
      lastSeenIn[number] = row + 1;
    }
  });
  return rowsWith;
}

/** The blocks of one column are quicker where they share `pieces`. */
export function textBlock(features: TextFeatures, pieces = new PieceCache()): FeatureBlock {
  return blockWith(features, features.kind === "words" ? new WordLexicon(pieces) : new NgramLexicon(), pieces);
}

function blockWith(features: TextFeatures, lexicon: Lexicon, pieces: PieceCache): FeatureBlock {
  const { kind, column, terms, length } = features;
  const numbers = terms.map((term) => lexicon.numberOf(term));
  lexicon.close();
  // Not all that has a number is in the vocabulary.
  const indexOf = new Int32Array(lexicon.limit).fill(UNKNOWN);
  for (let index = 0; index < numbers.length; index++) indexOf[numbers[index]] = index;
  const termsOf = termReader(features, lexicon);
  const tfIdf = new TfIdf(features, length);
  return {
    size: terms.length,
    addTo(vector, input, offset) {
      const { items, length: found } = termsOf(input);
      for (let at = 0; at < found; at++) {
        const index = indexOf[items[at]];
        if (index !== UNKNOWN) tfIdf.count(index);
      }
      tfIdf.flush(vector, offset);
    },
    scorer(weights, classCount) {
      if (!(lexicon instanceof NgramLexicon)) return scorerByVectors(this, weights, classCount);
      const idf = new Float64Array(features.idf);
      const scorer = new NgramScorer({ lexicon, indexOf, idf, length, weights, classCount }, pieces);
      return (input, logits) => scorer.score(textOf(features, input), logits);
    },
    nameOf(index) {
      // A strong word has a dozen strong runs of letters, which would crowd the other words out of a list.
      if (kind === "runs") return undefined;
      return column === "text" ? terms[index] : `${column} has ${terms[index]}`;
    },
  };
}
