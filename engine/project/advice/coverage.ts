// Warnings about an LF that never votes, and about LFs that all vote for one class.
import { type Problem, problem } from "../../core/problem.ts";
import { changeLf, type QuickFix } from "../../core/quick-fix.ts";
import { counted, quoted, quotedList } from "../../core/wording.ts";
import { GOLD_MODEL } from "../../end-model/gold-model.ts";
import type { EndModelSettings } from "../../end-model/settings.ts";
import { GOLD_NAMES } from "../../sources/gold-names/source.ts";
import type { AdvisedLf } from "./advised.ts";

export function neverVotes(
  { name, location, code, votes, likelyFix }: AdvisedLf,
  rowCount: number,
  hasText: boolean,
): Problem[] {
  if (votes > 0 || (name === GOLD_NAMES && !code)) return [];
  let advice = "";
  if (name === GOLD_MODEL && !code) advice = " It needs gold rows of two classes or more that models may use.";
  else if (location && !hasText)
    advice = ' No column is the text, so row.text is empty: name one with "fields.text" in lflens.json.';
  const message = `${quoted(name)} votes on none of the ${counted(rowCount, "row")}.${advice || (likelyFix ? ` ${likelyFix}` : "")}`;
  return [problem("never-votes", message, location, [name], advice ? [] : changeLf(code, { kind: "delete", name }))];
}

interface AdviceConfig {
  classes: string[];
  classBalance?: object;
  fields: { bag?: string };
  endModel: EndModelSettings;
}

export function oneClass(lfs: AdvisedLf[], { classes, classBalance, fields, endModel }: AdviceConfig): Problem[] {
  const voting = lfs.filter(({ votes }) => votes > 0);
  const voted = [...new Set(voting.flatMap(({ polarity }) => polarity))];
  const suitsPositiveUnlabelled = classes.length === 2 && fields.bag === undefined;
  const isSet = suitsPositiveUnlabelled && endModel.loss === "positive-unlabelled";
  if (voted.length !== 1 || voted[0] >= classes.length || (isSet && classBalance)) return [];
  const needs = [
    ...(classBalance ? [] : [`give the classes' shares as "classBalance"`]),
    ...(isSet ? [] : ['set "endModel.loss" to "positive-unlabelled"']),
  ];
  const offer = suitsPositiveUnlabelled
    ? ` Or use positive-unlabelled learning, which allows for the rows that the LFs miss: in lflens.json, ${needs.join(" and ")}.`
    : "";
  const others = classes.filter((_, index) => index !== voted[0]);
  const message =
    `Every vote is for ${quoted(classes[voted[0]])}, so the votes can't show how often an LF is wrong, ` +
    `and the end model must guess from the rows without a vote what the rest look like. Add an LF for ${quotedList(others, 3)}.${offer}`;
  const names = voting.map(({ name }) => name);
  const quickFixes: QuickFix[] = offer && classBalance ? [{ kind: "learn-from-positives" }] : [];
  return [problem("one-class", message, voting[0].location, names, quickFixes)];
}
