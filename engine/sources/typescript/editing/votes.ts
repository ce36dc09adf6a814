// The fixes that change the constants that an LF returns.

import type { AnyNode } from "acorn";
import { NONE } from "../../../analysis/votes.ts";
import type { Fix } from "../../../core/quick-fix.ts";
import { quoted, quotedList } from "../../../core/wording.ts";
import { intendedClasses, replacement, voteChangeFix } from "../../lf-files/fixer.ts";
import { constantOf, contains } from "../ast.ts";
import { stringLiteral } from "../sdk/declarations.ts";
import { argumentFor, lfFunctionOf, returnedValues, variableHolding } from "./lf-call.ts";
import { isNamedInOtherFiles, type LfToFix } from "./lf-to-fix.ts";

export function correctVotes(lf: LfToFix): Fix | undefined {
  const returned = editableVotes(lf);
  const intended = intendedClasses(returned.map(constantOf), lf.answers);
  if (intended.size === 0) return undefined;
  const [[given, name]] = intended;
  return {
    title:
      intended.size > 1
        ? `Change the votes to ${quotedList([...new Set(intended.values())], 3)}`
        : `Change ${typeof given === "string" ? quoted(given) : given} to ${quoted(name)}`,
    edits: returned.flatMap((value) => {
      const meant = intended.get(constantOf(value));
      return meant === undefined ? [] : replacement(value, stringLiteral(meant));
    }),
  };
}

export function changeVote(lf: LfToFix, from: number, to: number): Fix | undefined {
  const { lfCall, isAlone } = lf;
  const { classes } = lf.answers;
  const abstentions: unknown[] = [null, undefined, NONE];
  const spellings: unknown[] = [from, classes[from]];
  const votes = editableVotes(lf).filter((value) => !abstentions.includes(constantOf(value)));
  // A constant outside the call is in a factory, whose other LFs would change too.
  const isOwn = (vote: AnyNode): boolean => contains(lfCall, vote) && spellings.includes(constantOf(vote));
  if (!isAlone || votes.length === 0 || !votes.every(isOwn)) return undefined;
  const edits = votes.map((vote) => replacement(vote, stringLiteral(classes[to])));
  return voteChangeFix(classes[from], classes[to], edits);
}

/** Returns what the LF may return, traced to its factory's arguments. It is empty if other code may call the LF. */
function editableVotes(lf: LfToFix): AnyNode[] {
  const { parsed, lfCall } = lf;
  const lfFunction = lfFunctionOf(parsed, lfCall);
  if (!lfFunction) return [];
  const id = variableHolding(parsed, lfCall)?.id;
  if (id) {
    const isListed = (mention: AnyNode): boolean =>
      ["ArrayExpression", "Property", "ExportSpecifier"].includes(parsed.parentOf(mention)?.type ?? "");
    const isUsed = parsed.mentionsOf(id.name).some((mention) => mention !== id && !isListed(mention));
    if (isUsed || isNamedInOtherFiles(lf, id.name)) return [];
  }
  const returned = returnedValues(parsed, lfFunction.body);
  const traced = returned.map((value) => {
    const argument = value.type === "Identifier" ? argumentFor(parsed, lfFunction, value.name) : undefined;
    return argument?.uses.every((use) => returned.includes(use)) ? argument.value : value;
  });
  return [...new Set(traced)];
}
