// The questions of `init`. With nobody to ask, it fails and lists the options that would answer them.
import { InputError } from "../../../core/problem.ts";
import type { Plan } from "../../init/create.ts";
import { nextStep } from "../../init/plan.ts";
import type { Proposal } from "../../init/propose.ts";
import type { Answers, Question } from "../../init/question.ts";
import type { FrontEnd } from "../front-end.ts";

const MOST_LISTED = 12;

/** Takes the likeliest choice wherever the data leaves no doubt. */
export async function askForPlan(
  proposal: Proposal,
  given: Answers,
  { choose, spell }: FrontEnd,
): Promise<{ plan: Plan; answers: Answers }> {
  const [answers, unanswered] = [{ ...given }, [] as Question[]];
  for (;;) {
    const step = nextStep(proposal, answers);
    if ("plan" in step && unanswered.length === 0) return { plan: step.plan, answers };
    if ("plan" in step)
      throw new InputError(
        [
          "The data doesn't tell all that it means. Run init again with an option for each question.",
          ...unanswered.map((question) => describeOptions(question, spell)),
        ].join("\n"),
      );
    const { question } = step;
    const { needsAnswer, choices } = question;
    if (needsAnswer && !choose) unanswered.push(question);
    Object.assign(answers, (needsAnswer && choose ? await choose(heading(question), choices) : choices[0]).answer);
  }
}

function heading({ wording, hint }: Question): string {
  return `${wording[0].toUpperCase()}${wording.slice(1)}${hint ? ` ${hint}` : ""}`;
}

function describeOptions(question: Question, spell: FrontEnd["spell"]): string {
  const { key, choices } = question;
  const listed = choices.filter(({ answer }, at) => at < MOST_LISTED || answer[key] === null);
  const lines = listed.map(({ answer: { [key]: value }, label, detail }) => {
    if (value === null) return spell(key, false);
    const note = key === "classValues" ? label : detail;
    return `${spell(key, value)}${note ? `  (${note})` : ""}`;
  });
  return [heading(question), ...lines].join("\n  ");
}
