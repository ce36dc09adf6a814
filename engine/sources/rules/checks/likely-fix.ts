// Guesses what the author meant by a rule that has no error. The guess is shown only if the rule never votes.
import { quoted } from "../../../core/wording.ts";
import { numberOf } from "../matching/values.ts";
import { spellName, spellText } from "../syntax/spelling.ts";
import type { Condition, Literal, Operand } from "../syntax/tree.ts";

const FILE_NAME = /\.(?:txt|csv|tsv|lst)$/i;
const LONGEST_ITEM = 200;

export function likelyFix(condition: Condition, isList: (name: string) => boolean): string | undefined {
  if (condition.kind === "not") return undefined;
  if (condition.kind === "any-mentions") return likelyFix(condition.part, isList);
  if ("parts" in condition) return condition.parts.map((part) => likelyFix(part, isList)).find(Boolean);
  if (condition.kind === "compare") return fixOfOrder(condition.subject, condition.comparison, condition.other);
  const pattern =
    condition.kind === "like" && condition.list.kind === "inline" && /^%(.+)%$/.exec(String(condition.list.values[0]));
  if (pattern)
    return `"is like" compares meanings. To find a part of the text, write contains ${spellText(pattern[1])}.`;
  if (condition.kind === "like")
    return "Hover over its name to see the nearest rows, and lower its threshold to take them.";
  if (!("list" in condition) || condition.list.kind !== "inline") return undefined;
  return condition.list.values.map((item) => fixOfItem(item, isList)).find(Boolean);
}

function fixOfOrder(subject: Operand, sign: string, other: Operand): string | undefined {
  if (!/[<>]/.test(sign) || other.kind !== "literal") return undefined;
  const { value } = other;
  if (typeof value === "string" && !/\d/.test(value))
    return `${quoted(value)} is no number, so no number is above or below it. Compare with a number, or use = for text.`;
  if (subject.kind !== "column" || subject.name.value.toLowerCase() !== "text" || numberOf(value) === undefined)
    return undefined;
  return `To test how long the text is, write words(text) ${sign} ${value} or length(text) ${sign} ${value}.`;
}

function fixOfItem(item: Literal, isList: (name: string) => boolean): string | undefined {
  if (typeof item !== "string" || item.length > LONGEST_ITEM) return undefined;
  if (isList(item)) return `To use the list, write its name without quotes: ${spellName(item)}.`;
  if (FILE_NAME.test(item)) return `To use the items of a file, write file ${spellText(item)}.`;
  const parts = item.split(",").map((part) => part.trim());
  if (parts.length > 1 && parts.every(Boolean))
    return `${quoted(item)} is one item. For several, give each its own quotes: ${parts.map(spellText).join(", ")}.`;
  const stem = /^\*?([^*]+)\*?$/.exec(item)?.[1];
  if (stem && stem !== item)
    return `A * stands only for itself. To find part of a word, write contains ${spellText(stem)}.`;
  return undefined;
}
