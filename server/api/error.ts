import type { problemAsJson } from "../../engine/index.ts";

export type Problem = ReturnType<typeof problemAsJson>;

const NAME = "LfLensError";
const MOST_IN_A_MESSAGE = 10;

export class LfLensError extends Error {
  override readonly name = NAME;
  readonly code: string;
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    const lines = problems.slice(0, MOST_IN_A_MESSAGE).map(describe);
    super([...lines, ...(problems.length > lines.length ? ['The rest are in "problems".'] : [])].join("\n"));
    // As `--json` prints them, without the keys that have no value.
    this.problems = JSON.parse(JSON.stringify(problems));
    this.code = problems[0].code;
  }

  /** `import`, `require` and the code that loads on first use each have a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === NAME;
  }
}

function describe({ file, cell, line, message }: Problem): string {
  if (file === null) return message;
  return `${file}${cell ? `, cell ${cell}` : ""}${line ? `:${line}` : ""}: ${message}`;
}

export function failure(code: "bad-usage" | "internal-error", message: string): LfLensError {
  const nowhere = { file: null, line: null, cell: undefined };
  return new LfLensError([{ code, severity: "error", message, ...nowhere, lfs: [], dependency: undefined }]);
}
