import type { Language } from "../lf-files/language.ts";
import { sourceOfRunner } from "../lf-files/source.ts";
import { type AskingRule, Questions } from "../llm/questions.ts";
import type { Source, SourceContext } from "../source.ts";
import { RuleRunner } from "./runner.ts";

/** The files of rules. They run live, and a rule that asks an LLM reads stored answers until `ask` gets new ones. */
export function ruleSource(language: Language, context: SourceContext): Source {
  const questions = new Questions(context);
  const runner = new RuleRunner(context, undefined, questions);
  const source = sourceOfRunner(language, runner, context);
  const chosen = (names: string[] | undefined): AskingRule[] =>
    context.trusted ? runner.askingRules().filter(({ name }) => names?.includes(name) ?? true) : [];
  return {
    ...source,
    run(request, job) {
      questions.update(request);
      return source.run(request, job);
    },
    changedOnDisk: () => runner.changedOnDisk() || questions.changedOnDisk(),
    revision: () => questions.revision(),
    quotes: (request) => questions.quotes(chosen(request.lfs), request),
    ask: (request, job) => questions.ask(chosen(request.lfs), request, job),
  };
}
