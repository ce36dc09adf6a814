import * as z from "zod";
import type { DescribedClass } from "../../core/described-class.ts";
import { ROW_CHOICES } from "../on-demand/row-choice.ts";
import { faultOfAddress } from "./address.ts";

const count = z.int().min(1);

export const llmSchema = z.strictObject({
  url: z
    .string()
    .superRefine((address, context) => {
      const message = faultOfAddress(address);
      if (message) context.addIssue({ code: "custom", message });
    })
    .describe("The address of a server with OpenAI's chat interface, such as `http://127.0.0.1:8080/v1`."),
  model: z.string().min(1).describe("The model's name on that server."),
  instructions: z.string().optional().describe("What the model should know about the task, beside the classes."),
  columns: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("The columns that the model is shown. By default the text or, without one, all but ids, gold and votes."),
  only: z
    .enum(ROW_CHOICES)
    .default("all")
    .describe("Which rows to ask about: all, those that no other LF covers, or those whose label is uncertain."),
  budget: z
    .strictObject({
      calls: count.optional().describe("The most calls, repeated ones included."),
      tokens: count.optional().describe("The most tokens, of prompts and replies together."),
    })
    .default({})
    .describe('What one command may spend, as in `{ "calls": 500, "tokens": 200000 }`. It stops there.'),
  rowCharacters: z.int().min(100).default(8000).describe("A longer row is shown without its middle."),
  replyTokens: z.int().min(16).default(1024).describe("The most tokens of one reply, its reasoning included."),
  vote: z.boolean().default(true).describe("With `false` there is no source `llm`, and only rules ask the model."),
});

export type LlmSettings = z.output<typeof llmSchema>;

/** The keys of lflens.json that asking an LLM depends on. */
export interface LlmConfig {
  llm?: LlmSettings;
  describedClasses: DescribedClass[];
  fields: { bag?: string };
  concurrency: number;
  timeout?: number;
}
