import * as vscode from "vscode";
import { foldName, quoted } from "../../../engine/core/wording.ts";
import type { JobParams, JobRequest } from "../../../server/lsp/messages.ts";
import type { Server } from "../../connection/server.ts";
import { withoutIcons, withoutMarkup } from "../../ui/plain-text.ts";
import { type Failure, showFailure, tryJob } from "../jobs.ts";

const MOST_REFUSAL_LINES = 6;

class WentBack extends Error {}

/** The answer to a question, or the result of some work between two questions. */
interface Step {
  isQuestion: boolean;
  value: unknown;
}

/**
 * Asks a series of questions, with Back. To go back, it starts the series again, and replays the steps that came before
 * the last question. So a series must do its slow work, and all that has an effect, through `once` or `job`.
 */
export class Wizard {
  /** Each question stays open until the next shows, or the keyboard's focus would be lost in between. */
  private shown?: vscode.QuickInput;
  private readonly steps: Step[] = [];
  private replayed = 0;
  /** What was last typed or picked for each question, which is proposed when that question comes again. */
  private readonly earlier = new Map<string, string>();
  /** Why the last answer was refused. */
  private refusal?: string;

  constructor(
    private readonly name: string,
    readonly server: Server,
  ) {}

  /** If the series throws, its last question is asked again, with the error in its box. */
  async run<Result>(series: () => Promise<Result | undefined>): Promise<Result | undefined> {
    try {
      for (; ; this.replayed = 0)
        try {
          return await series();
        } catch (error) {
          const last = this.lastQuestion();
          if (last < 0) return void showFailure(this.server, error as Failure);
          this.steps.length = last;
          this.refusal = error instanceof WentBack ? undefined : (error as Error).message;
          if (this.refusal) this.server.log.error(this.refusal);
        }
    } finally {
      this.hide();
    }
  }

  once<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.step(false, work);
  }

  /** It gives nothing if the job is cancelled, and throws if it fails. */
  job<Params, Result>(
    title: string,
    type: JobRequest<Params, Result>,
    params: NoInfer<JobParams & Params>,
  ): Promise<Result | undefined> {
    return this.once(async () => {
      const { result, failure } = await tryJob(this.server, title, type, params);
      if (failure) throw failure;
      return result;
    });
  }

  /** Without a default, Enter does nothing until the user has chosen an item. */
  pick<Item extends vscode.QuickPickItem>(
    question: string,
    items: Item[],
    placeholder?: string,
    hasDefault = true,
  ): Promise<Item | undefined> {
    return this.step(true, () => {
      const all = [...itemsOfRefusal(this.refusal ?? ""), ...items];
      const picker = Object.assign(vscode.window.createQuickPick(), { items: all, placeholder });
      const chosen = this.ask(picker, question, () => {
        const item = items.find((each) => each === picker.selectedItems[0]);
        if (item) this.earlier.set(question, item.label);
        return item;
      });
      const before = items.find(({ label }) => label === this.earlier.get(question));
      if (before || !hasDefault) picker.activeItems = before ? [before] : [];
      return chosen;
    });
  }

  /** `faultOf` says what is wrong with a text, if anything is. */
  text(
    question: string,
    prompt: string,
    proposed: string,
    faultOf: (text: string) => string | undefined,
  ): Promise<string | undefined> {
    return this.step(true, () => {
      // What was typed over one proposal doesn't fit another, such as the classes of another column.
      const key = JSON.stringify([question, proposed]);
      const box = Object.assign(vscode.window.createInputBox(), { prompt, value: this.earlier.get(key) ?? proposed });
      const show = (fault: string | undefined): void => {
        box.validationMessage = fault && withoutMarkup(fault);
      };
      show(this.refusal);
      box.onDidChangeValue((text) => {
        this.earlier.set(key, text);
        show(faultOf(text));
      });
      return this.ask(box, question, () => {
        const fault = faultOf(box.value);
        show(fault);
        return fault ? undefined : box.value;
      });
    });
  }

  /** Asks for at least `least` names, with commas between them. Left as proposed, a name that has a comma stays whole. */
  async names(question: string, prompt: string, least: number, proposed: string[] = []): Promise<string[] | undefined> {
    const namesIn = (text: string): string[] =>
      text === proposed.join(", ") ? proposed : text.split(",").flatMap((name) => name.trim() || []);
    const typed = await this.text(question, prompt, proposed.join(", "), (text) => {
      const names = namesIn(text);
      const folded = names.map(foldName);
      const repeated = names.find((_, at) => folded.indexOf(folded[at]) < at);
      if (repeated !== undefined) return `${quoted(repeated)} is there twice.`;
      return names.length < least ? `Name at least ${least}, with commas between them.` : undefined;
    });
    return typed === undefined ? undefined : namesIn(typed);
  }

  /** Takes the last question away, before work that may be long. */
  hide(): void {
    this.shown?.dispose();
    this.shown = undefined;
  }

  private lastQuestion(): number {
    return this.steps.findLastIndex(({ isQuestion }) => isQuestion);
  }

  private async step<Value>(isQuestion: boolean, take: () => Promise<Value>): Promise<Value> {
    if (this.replayed === this.steps.length) this.steps.push({ isQuestion, value: await take() });
    return this.steps[this.replayed++].value as Value;
  }

  private ask<Answer>(
    input: vscode.InputBox | vscode.QuickPick<vscode.QuickPickItem>,
    question: string,
    read: () => Answer | undefined,
  ): Promise<Answer | undefined> {
    return new Promise((resolve, reject) => {
      const buttons = this.lastQuestion() < 0 ? [] : [vscode.QuickInputButtons.Back];
      Object.assign(input, { title: `${this.name}: ${question}`, ignoreFocusOut: true, buttons });
      input.onDidHide(() => resolve(undefined));
      input.onDidTriggerButton(() => reject(new WentBack()));
      input.onDidAccept(() => {
        const answer = read();
        if (answer === undefined) return;
        input.busy = true;
        resolve(answer);
      });
      input.show();
      this.hide();
      this.shown = input;
      this.refusal = undefined;
    });
  }
}

/** A quick pick has no place for an error, and cuts long lines, so the error is a few items that can't be picked. */
function itemsOfRefusal(message: string): vscode.QuickPickItem[] {
  const lines = message.match(/\S.{0,74}(?=\s|$)|\S{75}/g) ?? [];
  return lines
    .slice(0, MOST_REFUSAL_LINES)
    .map((line, at) => ({ label: `$(${at ? "blank" : "error"}) ${withoutIcons(line)}` }));
}
