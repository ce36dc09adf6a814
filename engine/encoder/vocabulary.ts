/** Multilingual vocabularies have over 100,000 tokens. */
const LARGEST_OF_ONE_LANGUAGE = 70_000;
/** Only a vocabulary that was made for English spends whole tokens on these. */
const ENGLISH_WORDS = ["although", "throughout", "themselves"];

/** An encoder's files don't state its languages, but its vocabulary shows them. */
export function knowsOnlyEnglish(tokenizer: { model?: { vocab?: Record<string, number> | [string][] } }): boolean {
  const vocabulary = tokenizer.model?.vocab ?? [];
  const tokens = Array.isArray(vocabulary) ? vocabulary.map(([token]) => token) : Object.keys(vocabulary);
  return (
    tokens.length < LARGEST_OF_ONE_LANGUAGE &&
    ENGLISH_WORDS.every((word) => tokens.some((token) => token.endsWith(word)))
  );
}
