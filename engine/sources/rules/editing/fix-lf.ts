// The quick fixes of a rule.
import { removal } from "../../../core/quick-fix.ts";
import type { LfFixer } from "../../lf-files/fixer.ts";
import { deletionFix, replacement, voteChangeFix } from "../../lf-files/fixer.ts";
import { parse } from "../syntax/parser.ts";
import { spellClass } from "../syntax/spelling.ts";
import type { Token } from "../syntax/tokens.ts";

export const fixRule: LfFixer = async ({ code: { location }, change }, { text, answers }) => {
  if (change.kind === "respell") return change.fix;
  const { statements, tokens } = parse(text);
  const rule = statements.find(({ tokens: [first] }) => first.line === location.line);
  if (!rule?.vote) return undefined;
  if (change.kind === "change-vote") {
    const [from, to] = [change.from, change.to].map((index) => answers.classes[index]);
    return voteChangeFix(from, to, [replacement(rule.vote.whole, spellClass(to))]);
  }
  if (change.kind !== "delete") return undefined;
  // A comment on the rule's last line is deleted too. Comments above it stay, as they may be about other rules.
  const { line } = rule.tokens.at(-1) as Token;
  const { end } = tokens.findLast((token) => token.line === line) as Token;
  return deletionFix(change.name, [removal(text, rule.tokens[0].start, end)]);
};
