import type { Source, SourceContext } from "../source.ts";
import type { LfFixer } from "./fixer.ts";
import type { LfWriter, Runner, RunnerContext } from "./runner.ts";

/** A language in which users write LFs. */
export interface Language {
  name: string;
  /** Matches the names of its files. */
  files: RegExp;
  /** Whether its LFs are code, which runs only in a trusted workspace. */
  needsTrust: boolean;
  /** What starts a comment that ends with its line. */
  comment: string;
  createRunner(context: RunnerContext): Runner;
  /** For a language whose source does more than run its files. */
  createSource?(language: Language, context: SourceContext): Source;
  writeLf: LfWriter;
  fixLf?: LfFixer;
}
