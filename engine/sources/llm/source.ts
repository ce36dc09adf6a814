import type { Job } from "../../core/job.ts";
import { isSingleEntity } from "../../core/pairs/pair.ts";
import { InputError } from "../../core/problem.ts";
import { asPair } from "../../data/rows.ts";
import { withVotesOnItems } from "../lf-files/source.ts";
import { plainConditions } from "../on-demand/conditions.ts";
import type { RunResult } from "../result.ts";
import type { Asked, AskRequest, Quote, Source, SourceContext, SourceKind, SourceRequest } from "../source.ts";
import { LlmAnswers, type LlmTask } from "./llm-answers.ts";
import { askForClass, askForTags } from "./prompt.ts";
import { replyReader } from "./reply.ts";
import { rowText, shownColumns } from "./row-text.ts";
import { type LlmConfig, llmSchema } from "./settings.ts";
import { tagsReader } from "./tags-reply.ts";

const NAME = "llm";
const NO_SPANS =
  'The source "llm" chooses classes, and can\'t mark spans. Set "vote": false in "llm" to keep it for the questions of rules, or call the model from an on-demand LF.';

/** An LLM that is asked for each row's class, where `llm` names its server. Its votes are its stored replies. */
export const llm: SourceKind<LlmConfig> = {
  name: 'the source that "llm" adds',
  dependsOn: "rows",
  runs: "on-command",
  settings: {
    llm: llmSchema
      .optional()
      .describe("Adds an on-demand source named `llm`, which asks [a language model](llm.md) for each row's class."),
  },
  create: (context) => new LlmSource(context),
};

class LlmSource implements Source<LlmConfig> {
  private readonly answers: LlmAnswers;
  private config?: LlmConfig;
  private task?: LlmTask;

  constructor(private readonly context: SourceContext) {
    this.answers = new LlmAnswers(context);
  }

  async run(request: SourceRequest<LlmConfig>): Promise<void> {
    if (request.config !== this.config) this.task = classTask(request, this.context);
    this.config = request.config;
    this.answers.paid.update(this.task ? [this.task.paid] : []);
  }

  result(): RunResult {
    if (!this.task) return { lfs: [], problems: [] };
    const { votes, problems } = this.answers.paid.storedOf(NAME);
    const lf = { name: NAME, location: this.task.paid.location, state: "fresh", ...votes } as const;
    const expected = this.context.answers.shape === "tags" ? "is no list of tags" : "names no single class";
    const unreadable = this.answers.reportUnreadable(this.task, lf, expected);
    return withVotesOnItems({ lfs: [lf], problems: [...problems, ...unreadable] }, this.context);
  }

  changedOnDisk(): boolean {
    return this.answers.paid.changedOnDisk();
  }

  quotes(request: AskRequest): Quote[] {
    const task = this.chosen(request);
    return task ? [this.answers.quote(task, request)] : [];
  }

  async ask(request: AskRequest, job: Job): Promise<Asked> {
    const task = this.chosen(request);
    if (!task) return { answered: 0, problems: [] };
    return this.answers.ask(task, { name: NAME, location: task.paid.location }, request, job);
  }

  private chosen({ lfs = [NAME] }: AskRequest): LlmTask | undefined {
    return lfs.includes(NAME) ? this.task : undefined;
  }
}

function classTask(
  { config, locate }: SourceRequest<LlmConfig>,
  { answers, hasPairs, dataset }: SourceContext,
): LlmTask | undefined {
  const { llm: settings, describedClasses } = config;
  if (!settings) return undefined;
  const { model, instructions, rowCharacters, only, vote } = settings;
  const text = rowText(shownColumns(dataset.schema, config, locate), hasPairs, rowCharacters);
  if (!vote) return undefined;
  if (answers.shape === "spans") throw new InputError(NO_SPANS, locate("llm"));
  const isTags = answers.shape === "tags";
  const entities = !hasPairs ? 0 : isSingleEntity(asPair(dataset.rows.specimens[0])) ? 1 : 2;
  // Users' stored answers depend on every detail of this.
  const described = describedClasses.map(({ name, description = "", examples = [] }) => [name, description, examples]);
  const basis = [model, described, instructions ?? "", rowCharacters, ...(isTags ? [answers.shape] : [])];
  return {
    paid: {
      conditions: plainConditions(NAME, basis, 'the classes, or the model or another setting in "llm"'),
      ...{
        location: locate("llm"),
        columns: text.keys,
        readReply: isTags ? tagsReader(answers) : replyReader(answers.classes),
        only,
      },
    },
    config: { ...config, llm: settings },
    rowText: text,
    promptFor: (isTags ? askForTags : askForClass)(describedClasses, entities, instructions),
  };
}
