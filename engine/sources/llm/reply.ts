// Reads a class from what an LLM has written. A wrong vote does more harm than none, so in doubt it reads nothing.

import escapeRegExp from "escape-string-regexp";
import { NONE } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import { groupBy } from "../../core/grouping.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";
import { foldName } from "../../core/wording.ts";

/** Gives a class's index, `NONE` where the reply is "abstain", and undefined where it is unreadable. */
type ReplyReader = (reply: string) => number | undefined;

const REASONING_TAGS = "(?:think|thinking|thought|reasoning)";
const REASONING_END = new RegExp(String.raw`</${REASONING_TAGS}>|\[/THINK\]|<\|channel\|>final<\|message\|>`, "i");
const REASONING_START = new RegExp(String.raw`<${REASONING_TAGS}>|\[THINK\]|<\|channel\|>analysis`, "i");

/** Some servers leave out the opening tag, and a reply that was cut off lacks the closing one. */
export function withoutReasoning(reply: string): string {
  return (reply.split(REASONING_END).at(-1) as string).split(REASONING_START)[0].trim();
}

export function replyReader(classes: readonly string[]): ReplyReader {
  const named = new Map(classes.map((name, index) => [foldName(name), index]));
  const exact = new Map([["abstain", NONE], ["true", named.get("yes")], ["false", named.get("no")], ...named]);
  const mark = nameMarker(classes);
  const readName = (text: string): number | undefined =>
    exact.get(foldName(text)) ?? exact.get(foldName(BARE.exec(text)?.[1] ?? ""));
  const read = (text: string): number | undefined => {
    const whole = readName(text);
    if (whole !== undefined) return whole;
    const own = text.replace(REPEATED_ROW, "");
    const values = valuesInJson(own);
    if (values) return theOne(values.map(read));
    // A model that has answered on its first line may go on with rows of its own making.
    const [opening, stated] = [readName(own.split("\n")[0]), readProse(mark(own), classes.length)];
    return opening === undefined || opening === stated ? stated : undefined;
  };
  return (reply) => read(withoutReasoning(reply).normalize("NFC"));
}

/** A short reply without the quotes, Markdown and full stop around it. */
const BARE = /^["'`*_\s]{0,9}(.{1,200}?)["'`*_\s.!]{0,9}$/;
/** Small models may repeat the row, and a class that it names is not their answer. */
const REPEATED_ROW = /(?<!")("{3,})\n.*?(?:\n\1|$)/gs;
const ANSWER_WORDS = "(?:answer|class|classification|label|category|intent|prediction|verdict|result|output)";
const ANSWER_KEY = new RegExp(`^(?:final|predicted)?[ _]?${ANSWER_WORDS}(?:[ _]?name)?$`, "i");

/** What a JSON object in the text gives as its answer. Its other values, such as a reason, may name any class. */
function valuesInJson(text: string): string[] | undefined {
  const object = attempt(SyntaxError, () => JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)));
  if (object instanceof Error) return undefined;
  const named = Object.entries(object).filter(([key]) => ANSWER_KEY.test(key));
  if (named.length === 0) return undefined;
  return named.map(([, value]) => (typeof value === "string" ? value : JSON.stringify(value)));
}

const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}])`;
const BETWEEN_WORDS = /(?<=[\p{L}\p{N}])[\s_\-/‐‑–]+(?=[\p{L}\p{N}])|(?<=\p{Ll})(?=\p{Lu})/u;
/** Names that any sentence may have as plain words. */
const COMMON_WORD = /^(?:[a-z]{1,2}|[\d.+-]+|yes|none|other|true|false|unknown|right|not)$/;
const BEFORE_ANSWER = /(?:^|[.,;:!=([/\n—–-]|\b(?:is|be|say|as|or|not|class|label|option|answer))[\s"'`*_#>]*$/i;
const AFTER_ANSWER = /^[ "'`*_]*(?:$|[.,;:!?)\]}</\n—–-]|(?:it|this|the|that|they|there|because|since|or)\b)/i;
const MORE_WORDS = /^ (?!(?:is|as|it|this|the|because|since|or|and|not|rather|class|label|category)\b)\p{L}/iu;
const NEARBY = 40;

/**
 * Gives a function that puts `⟦2⟧` where a text names class 2, and removes quotes and Markdown. The longest name wins,
 * so `not spam` hides `spam` where both are classes. `card arrival` stands for `card_arrival` and `CardArrival`.
 */
function nameMarker(classes: readonly string[]): (text: string) => string {
  const wordsOf = (name: string): string[] => name.trim().normalize("NFC").split(BETWEEN_WORDS);
  const keyOf = (name: string): string => wordsOf(name).join("").toLowerCase();
  const indexes = groupBy(classes.keys(), (index) => keyOf(classes[index]));
  const patterns = classes
    .filter((name) => /[\p{L}\p{N}]/u.test(name))
    .toSorted((a, b) => keyOf(b).length - keyOf(a).length)
    .map((name) => wordsOf(name).map(escapeRegExp).join("[ _/‐‑–-]{0,3}"));
  const start = String.raw`(?:(?=[${UNSPACED}])|(?<!${LETTER}_?|\d[.,]))`;
  const end = String.raw`(?:(?<=[${UNSPACED}])|(?![_'’-]?${LETTER}|[+#]|(?<=\d)[.,]\d))`;
  const names = new RegExp(`${start}(?:${patterns.join("|") || "(?!)"})${end}`, "giu");

  const starts = new Set(
    classes.flatMap((name) => wordsOf(name).map((_, count, words) => keyOf(words.slice(0, count).join(" ")))),
  );

  const markOf = (found: string, at: number, text: string): string => {
    const [before, after] = [text.slice(0, at).slice(-NEARBY), text.slice(at + found.length).slice(0, NEARBY)];
    if (COMMON_WORD.test(keyOf(found)) && !(BEFORE_ANSWER.test(before) && AFTER_ANSWER.test(after))) return found;
    // Beside the class `card_arrival`, "card delivery" is a name that the model has made up, and not `card`.
    if (starts.has(keyOf(found)) && MORE_WORDS.test(after)) return found;
    const alike = indexes.get(keyOf(found)) ?? [];
    const spelledSo = alike.filter((index) => foldName(classes[index]) === foldName(found));
    return (spelledSo.length > 0 ? spelledSo : alike).map((index) => `⟦${index}⟧`).join(" or ");
  };
  return (text) =>
    text
      .replace(/[⟦⟧]|\\(?=_)/g, "")
      .replace(names, markOf)
      .replace(/<\/?\w+>/g, "\n")
      .replace(/["“”«»`*_#>]|(?<!\p{L})['‘’]|['‘’](?!\p{L})/gu, "")
      .replace(/’/g, "'")
      .replace(/[^\S\n]+/g, " ");
}

const NAME = /⟦(\d+)⟧/g;
const CLAUSE_END = /[.,;:!()[\]{}\n—–。，、：！]|(?<=\?)| - |\b(?:but|because|since|so|therefore|however)\b/i;
/** As in "not spam", "isn't a refund" and "spam: no". */
const DENIED = /(?:\bnot|n't|\bnon|\bno|不是)[ ‐‑–-]?(?:an? )?⟦(\d+)⟧|⟦(\d+)⟧ ?[:?=] ?(?:no|false|unlikely)\b/gi;
/** As in `{"spam": 0.02}` and "spam probability: 2%". A class that is likelier than not is still the answer. */
const LOW_SCORE =
  /⟦\d+⟧(?: (?:probability|score|likelihood))? ?[:=(] ?(?:0?\.[0-4]\d*|0|[1-4]?\d(?:\.\d+)? ?%)(?![.,]?\d)/gi;
/** From such a word to the end of its clause, a class is not the answer. */
const REJECTION =
  /(?:\b(?:not|no|never|nothing|neither|nor|without|unlike|unlikely|hardly|anti|than|instead of|far from|nicht|kein\w*|pas)\b|n't\b).*/i;
/** With such words a reply hesitates or declines, so a class that it only mentions is not its answer. */
const DOUBT =
  /\b(?:cannot|can't|unable|unsure|not sure|unclear|don't know|whether|either|neither|none of|sorry|please provide|i need)\b|^error:/i;
const STATED = new RegExp(
  String.raw`\b${ANSWER_WORDS}(?:[^.\n⟦]{0,40}? (?:is|would be))?[\s:=]+(?:an? )?(⟦\d+⟧(?:(?:,? (?:or|and) |, ?| ?/ ?)⟦\d+⟧)*)`,
  "gi",
);

/** Takes the first kind of evidence that the text has, from the most explicit to the least. */
function readProse(marked: string, classCount: number): number | undefined {
  const denied = Array.from(marked.matchAll(DENIED), ([, before, after]) => Number(before ?? after));
  const text = marked.replace(DENIED, "not").replace(LOW_SCORE, "");
  const clauses = text.split(CLAUSE_END).filter((clause) => !clause.endsWith("?"));
  const affirmed = new Set(clauses.flatMap((clause) => namesIn(clause.replace(REJECTION, ""))));

  // A reply that reasons aloud may change its mind, so its last statement counts.
  const statement = [...text.matchAll(STATED)].at(-1)?.[1] ?? "";
  const alone = clauses.filter((clause) => /^[\s\d-]*(?:(?:or|and) )?⟦\d+⟧ ?$/i.test(clause)).join();
  for (const named of [statement, alone].map((part) => namesIn(part).filter((index) => affirmed.has(index))))
    if (named.length > 0) return theOne(named);

  if (DOUBT.test(marked)) return undefined;
  if (affirmed.size > 0) return theOne([...affirmed].map((index) => (denied.includes(index) ? undefined : index)));
  const rejected = theOne(denied);
  return classCount === 2 && rejected !== undefined && namesIn(text).length === 0 ? 1 - rejected : undefined;
}

function namesIn(marked: string): number[] {
  return Array.from(marked.matchAll(NAME), ([, index]) => Number(index));
}

function theOne(indexes: (number | undefined)[]): number | undefined {
  return new Set(indexes).size === 1 ? indexes[0] : undefined;
}
