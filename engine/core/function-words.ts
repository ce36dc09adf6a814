const FUNCTION_WORD =
  /^(?:an?|the|and|or|of|to|by|for|from|in|into|on|at|via|with|about|after|is|are|was|my|your|this|that|&)$/;

/** Whether a word in lower case is one of the English ones that say nothing of a topic. */
export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORD.test(word);
}
