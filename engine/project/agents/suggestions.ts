import { attempt } from "../../core/attempt.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { writeRule } from "../../sources/rules/editing/write-lf.ts";
import { suggestionsAsJson } from "../commands/results.ts";
import { dataForWriters } from "../editing/new-lf.ts";
import type { Snapshot } from "../snapshot.ts";

/**
 * Suggests LFs, each also as a rule, which an agent can try without approval. Suggestions are never drawn from rows
 * that the test set has too.
 */
export async function suggestWithRules(snapshot: Snapshot, count: number, job: Job) {
  const { suggestions } = await suggestionsAsJson(snapshot, count, job);
  const into = { ...dataForWriters(snapshot), text: "", lfNames: snapshot.allLfs.map(({ name }) => name) };
  return suggestions.map((suggestion) => {
    const rule = attempt(InputError, () => writeRule(suggestion, into));
    if (rule instanceof InputError) return suggestion;
    into.lfNames.push(rule.name);
    return { ...suggestion, rule: rule.code };
  });
}
