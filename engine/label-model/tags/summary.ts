// Tells the user what the label model of tags has fitted, and why.
import { counted, formatCount } from "../../core/wording.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedTag } from "./fit.ts";

export function summarise(tags: FittedTag[], evidence: ListEvidence, ignoresGold: boolean): string {
  const { name, strata, dependencies, classBalance } = evidence;
  if (name === "majority") return "Majority vote on each tag: all votes count alike, and silence not at all.";
  const learned = tags.filter(({ basis }) => basis !== "assumed").length;
  const repeated = new Set(tags.flatMap(({ voters }) => voters.copies.map((pair) => Math.max(...pair)))).size;
  const goldRows = strata.reduce((total, { usableGold, count }) => total + (usableGold >= 0 ? count : 0), 0);
  const used = [
    dependencies.length > 0 &&
      (name === "auto" || name === "dependent") &&
      counted(dependencies.length, "declared pair"),
    classBalance && "the tags' known shares",
    goldRows > 0 && !ignoresGold && counted(goldRows, "gold row"),
  ].filter((part) => typeof part === "string");
  return [
    "Weighs the votes on each tag, and takes silence as some evidence against it.",
    describeBasis(learned, tags.length),
    repeated > 0 && `It gives no extra vote to ${counted(repeated, "repeated LF")}.`,
    used.length > 0 && `It uses ${new Intl.ListFormat("en-GB").format(used)}.`,
    ignoresGold &&
      "The votes are wrong on nearly all gold rows, so it takes those for corrections and learns nothing from them.",
  ]
    .filter(Boolean)
    .join(" ");
}

function describeBasis(learned: number, tagCount: number): string {
  const assumption = "starts from the guess that 3 votes in 4 are right";
  if (learned === 0) return `Too few LFs overlap to show how good they are, so it ${assumption}.`;
  if (learned === tagCount) return "It learns how good the LFs are from how they overlap.";
  return `On ${formatCount(learned)} of the ${counted(tagCount, "tag")}, it learns how good the LFs are from how they overlap. On the rest, it ${assumption}.`;
}
