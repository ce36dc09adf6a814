// How the engine's commands name our options, and ask on the terminal.
import readline from "node:readline/promises";
import { type Choice, type FrontEnd, InputError } from "../../engine/index.ts";
import { KEY_FROM_ENVIRONMENT } from "../llm-key.ts";
import { PrintLimiter } from "../print-limiter.ts";
import { tell } from "./terminal.ts";

export const frontEnd: FrontEnd = {
  key: KEY_FROM_ENVIRONMENT,
  spell(option, value) {
    const flag = option.replace(/[A-Z]/g, "-$&").toLowerCase();
    if (value === false) return `--no-${flag}`;
    return value === undefined ? `--${flag}` : `--${flag} ${forShell(String(value))}`;
  },
  get choose() {
    return process.stdin.isTTY && process.stderr.isTTY ? choose : undefined;
  },
  log: new PrintLimiter(tell).add,
};

function forShell(text: string): string {
  return /^[\p{L}\p{N}_,.:/…-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

async function choose<Item extends Omit<Choice, "answer">>(question: string, choices: Item[]): Promise<Item> {
  const lines = choices.map(({ label, detail }, at) => `${at + 1}. ${label}${detail ? `  (${detail})` : ""}`);
  tell([question, ...lines].join("\n  "));
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  terminal.setPrompt(`Type a number from 1 to ${choices.length}: `);
  try {
    terminal.prompt();
    for await (const line of terminal) {
      const choice = choices[Number(line) - 1];
      if (choice) return choice;
      terminal.prompt();
    }
  } finally {
    terminal.close();
  }
  throw new InputError("The question got no answer, so nothing was written.");
}
