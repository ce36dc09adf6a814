// Reads a list of tags from what an LLM has written. In doubt it reads nothing, as for a single class.
import { type AnswerSpace, codeAgainst } from "../../analysis/answers.ts";
import { NONE } from "../../analysis/votes.ts";
import { foldName } from "../../core/wording.ts";
import { answerOfTags, type LfAnswer } from "../lf-files/answer-column.ts";
import { withoutReasoning } from "./reply.ts";

const HEADING = /^\W*(?:tags?|labels?|answer)\W*?:/i;
const SEPARATOR = /[,;\n，、；]/;
/** The bullets, quotes, brackets and Markdown around an item. */
const DECORATION = /^(?:[-•"'`*_\s[{]|\d+[.)]\s|and\s|json\s*$){1,20}|["'`*_\s.\]}]{1,20}$/g;

/** The model has seen every tag, so a reply is a vote for those that it names, and against the rest. */
export function tagsReader(space: AnswerSpace): (reply: string) => LfAnswer | undefined {
  const spaced = (name: string): string => foldName(name).replace(/[\s_-]+/g, " ");
  const indexes = new Map([spaced, foldName].flatMap((keyOf) => space.classes.map((name, at) => [keyOf(name), at])));
  const indexOf = (item: string): number | undefined => indexes.get(foldName(item)) ?? indexes.get(spaced(item));
  const tidied = (item: string): string => (indexOf(item) === undefined ? item.replace(DECORATION, "") : item);
  return (reply) => {
    const text = withoutReasoning(reply).replace(HEADING, "");
    const items = (indexOf(text) === undefined ? text.split(SEPARATOR) : [text]).map(tidied).filter(Boolean);
    const named = new Set(items.map(indexOf));
    const word = named.has(undefined) && items.length === 1 ? foldName(items[0]) : undefined;
    if (word === "abstain") return NONE;
    const saysNone = word === "none" || (items.length === 0 && /\[\s*\]/.test(text));
    if (!saysNone && (named.has(undefined) || named.size === 0)) return undefined;
    return answerOfTags(space.classes.map((_, index) => (named.has(index) ? index : codeAgainst(space, index))));
  };
}
