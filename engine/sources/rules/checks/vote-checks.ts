// Resolves what a rule votes to the codes of answers.

import { type AnswerSpace, codeAgainst, codeOfNoEntity, namesIn } from "../../../analysis/answers.ts";
import { foldName, quoted, quotedList } from "../../../core/wording.ts";
import { contradictedClass, LIST_IN_SINGLE_LABEL } from "../../lf-files/answer-rules.ts";
import { misspelling, RuleError } from "../syntax/errors.ts";
import { spellClass } from "../syntax/spelling.ts";
import type { Token } from "../syntax/tokens.ts";
import type { Vote } from "../syntax/tree.ts";
import { ITS_TYPE, NO_ENTITY } from "../syntax/vocabulary.ts";
import { Names } from "./names.ts";

export class VoteChecker {
  private readonly names: Names<number>;

  constructor(readonly space: AnswerSpace) {
    this.names = new Names(namesIn(space).map((name, index) => [name, index]));
  }

  /** The codes are ascending. A class whose own name has a "not" or a comma wins over what those otherwise mean. */
  codesOf({ whole, isPlain, parts }: Vote): number[] {
    const named = isPlain ? this.names.find(whole.value) : undefined;
    if (named !== undefined) return [named];
    const special = isPlain && this.space.shape === "spans" ? foldName(whole.value) : undefined;
    if (special === ITS_TYPE) return [];
    if (special === NO_ENTITY) return [codeOfNoEntity(this.space)];
    const codes = [...new Set(parts.map((part) => this.codeOf(part)))].sort((a, b) => a - b);
    if (codes.length === 0) this.indexOf(whole);
    if (codes.length > 1 && this.space.shape === "one")
      throw new RuleError(whole, `This is a list, but a row has one class. ${LIST_IN_SINGLE_LABEL}.`);
    if (codes.length > 1 && this.space.shape === "spans")
      throw new RuleError(
        whole,
        'A span has one label. For one of several classes, name them as a group in "classGroups".',
      );
    const both = contradictedClass(this.space, codes);
    if (both !== undefined) throw new RuleError(whole, `This votes both for and against ${quoted(both)}.`);
    return codes;
  }

  private codeOf({ name, isQuoted, against }: Vote["parts"][number]): number {
    const isOneName = !against || (!isQuoted && this.names.find(name.value) !== undefined);
    return isOneName ? this.indexOf(name) : codeAgainst(this.space, this.indexOf(against));
  }

  private indexOf(name: Token): number {
    const index = this.names.find(name.value);
    if (index !== undefined) return index;
    const advice = ` ${describeNames(this.space)}`;
    throw misspelling(name, `There is no class ${quoted(name.value)}.`, this.names.all, spellClass, advice);
  }
}

export function describeNames({ classes, groups }: AnswerSpace): string {
  const ofGroups = groups.length > 0 ? ` The groups are ${quotedList(groups.map(({ name }) => name))}.` : "";
  return `The classes are ${quotedList(classes)}.${ofGroups}`;
}
