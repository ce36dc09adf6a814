import type { AnswerColumn, AnswerSpace } from "../../analysis/answers.ts";
import { NO_VOTES } from "../../analysis/votes.ts";
import { limits } from "../../core/limits.ts";
import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { changeLf, type LfCode } from "../../core/quick-fix.ts";
import { quoted } from "../../core/wording.ts";
import { EncoderMissing } from "../../model-runner/embeddings.ts";
import { relativePath, stampOf } from "../../storage/files.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import { tooManyLfs } from "../lf-files/runner.ts";
import type { LfRun, RunResult } from "../result.ts";
import { type AskingProgress, progressOf, unansweredProblems } from "./asking/progress.ts";
import type { CheckedRule, Scan } from "./checks/checked.ts";
import { Checker, type Scope } from "./checks/checker.ts";
import { readProjectText } from "./checks/project-files.ts";
import type { LikeTests } from "./meaning/like-tests.ts";
import type { Pass } from "./scanning/pass.ts";
import type { RuleError } from "./syntax/errors.ts";
import { parse, withSlipExplained } from "./syntax/parser.ts";
import type { Statement } from "./syntax/tree.ts";

export interface Rule {
  name: string;
  location: Location;
  /** It is missing while the rule has an error. */
  checked?: CheckedRule;
}

/** One file of rules, kept from edit to edit: its statements, its errors, and the last votes of each rule. */
export class RuleFile {
  /** Its rules or, for a runner of slices, its slices. */
  rules: Rule[] = [];
  hasSlices = false;
  private readonly name: string;
  private version?: { stamp: string; unsaved: string | undefined };
  private text = "";
  private statements: Statement[] = [];
  /** Why none of the file can run, if it is unreadable or has too many rules. */
  private refusal?: Problem;
  private problems: Problem[] = [];
  /** The last votes of each rule, by the rule's name. */
  private lastVotes = new Map<string, Pick<LfRun, "column" | "uses">>();

  constructor(
    private readonly context: RunnerContext,
    private readonly path: string,
  ) {
    this.name = relativePath(context.root, path);
  }

  changedOnDisk(): boolean {
    return this.version?.stamp !== stampOf(this.path);
  }

  /** Parses the file if it has changed. The checks always run, since a list's file may have changed instead. */
  update(unsaved: string | undefined, scope: Omit<Scope, "file">): void {
    if (this.changedOnDisk() || this.version?.unsaved !== unsaved) this.read(unsaved);
    if (this.refusal) {
      this.rules = this.rules.map(({ name, location }) => ({ name, location }));
      this.problems = [this.refusal];
      return;
    }
    const checker = new Checker(this.statements, { ...scope, file: this.name, runsSlices: this.context.runsSlices });
    this.rules = this.statements.flatMap((statement): Rule | [] => {
      const { kind, name, tokens } = statement;
      if (kind === "list" || !name) return [];
      const end = name.line === tokens[0].line ? name.end : tokens[0].end;
      return { name: name.value, location: this.locate({ ...tokens[0], end }), checked: checker.check(statement) };
    });
    this.problems = [...checker.errors]
      .sort(([a], [b]) => a.at.start - b.at.start)
      .map(([{ at, message, fixes }, stopped]) => {
        const location = this.locate(at);
        const quickFixes = fixes.flatMap((fix) =>
          "kind" in fix ? fix : changeLf(this.codeAt(location), { kind: "respell", fix }),
        );
        return problem("lf-error", message, location, [...stopped], quickFixes);
      });
  }

  /** Keeps each rule's current votes, which are shown as stale while the rule is broken or running. */
  remember(passOf: (scan: Scan) => Pass): void {
    const earlier = this.lastVotes;
    this.lastVotes = new Map();
    for (const { name, checked: rule } of this.rules) {
      const pass = rule && passOf(rule);
      const hasVotes = rule && pass?.hasEnded && !pass.failure;
      const votes = hasVotes ? { column: pass.column(rule.codes), uses: rule.uses } : earlier.get(name);
      if (votes) this.lastVotes.set(name, votes);
    }
  }

  result(
    passOf: (scan: Scan) => Pass,
    likeTests: LikeTests,
  ): Required<Omit<RunResult, "slices">> & { asking: AskingProgress[] } {
    const asking: AskingProgress[] = [];
    const problems = [...this.problems];
    const lfs = this.rules.flatMap(({ name, location, checked: rule }): LfRun | [] => {
      const last = this.lastVotes.get(name);
      if (!rule) return last ? { name, location, ...last, errors: 0, state: "stale" } : [];
      const passes = scansIn(rule).map(passOf);
      const pass = passes.find((each) => each.failure) ?? passes.find((each) => !each.hasEnded) ?? passes[0];
      const run = (state: LfRun["state"], column: AnswerColumn, errors = 0): LfRun => ({
        name,
        location,
        state,
        column,
        errors,
        code: this.codeAt(location),
        uses: rule.uses,
        likelyFix: rule.likelyFix,
        likenesses: likenessesOf(rule, likeTests, this.context.answers),
      });
      const failure = pass.likes.find((like) => like.failure)?.failure;
      if (!pass.hasEnded && pass.waitsForEncoder && failure) {
        const code = failure instanceof EncoderMissing ? "no-encoder" : "lf-error";
        problems.push(problem(code, `${quoted(name)} compares by meaning. ${failure.reason}`, location, [name]));
        return run("stopped", NO_VOTES, 1);
      }
      if (!pass.hasEnded) return last ? run("stale", last.column) : run("running", NO_VOTES);
      if (!pass.failure) {
        const fresh = run("fresh", pass.column(rule.codes));
        if (!rule.asking) return { ...fresh, secondsPerRow: pass.outcome?.secondsPerRow };
        const progress = progressOf(name, location, rule.asking, (scan) => passOf(scan).column(rule.codes).rows);
        asking.push(progress);
        problems.push(...unansweredProblems(progress, this.context.trusted));
        return { ...fresh, answered: progress.answered };
      }
      problems.push(problem(pass.failure.code, `${quoted(name)} ${pass.failure.message}`, location, [name]));
      return run("stopped", NO_VOTES, 1);
    });
    const dependencies = this.statements.flatMap(({ dependency, error }) => {
      if (!dependency || error) return [];
      const { kind, from, to } = dependency;
      const locations = { from: this.locate(from), to: this.locate(to) };
      return { dependency: { kind, from: from.value, to: to.value }, locations };
    });
    return { lfs, problems, dependencies, asking };
  }

  /** Only a trusted lflens.json may name rules outside its project. */
  private read(unsaved: string | undefined): void {
    const { root, trusted } = this.context;
    this.version = { stamp: stampOf(this.path), unsaved };
    const reading = readProjectText(this.path, trusted ? undefined : root, unsaved);
    const top = { file: this.name, line: 1 };
    if ("refusal" in reading) {
      this.refusal = problem("lf-error", `This file can't be read: ${reading.refusal}.`, top);
      return;
    }
    const { statements } = parse(reading.text);
    this.text = reading.text;
    this.refusal = statements.length > limits.lfs ? tooManyLfs(top) : undefined;
    this.hasSlices = statements.some(({ kind }) => kind === "slice");
    const isOwn = ({ kind }: Statement): boolean =>
      this.context.runsSlices ? kind === "slice" || kind === "list" : kind !== "slice";
    this.statements = this.refusal ? [] : statements.filter(isOwn).map(withSlipExplained);
  }

  private locate({ line, column, start, end }: RuleError["at"]): Location {
    return { file: this.name, line, column, endColumn: column + end - start };
  }

  private codeAt(location: Location): LfCode {
    return { location, sources: new Map([[this.name, this.text]]), isAlone: true };
  }
}

/** The scan that finds the rule's votes comes first. */
export function scansIn(rule: CheckedRule): Scan[] {
  return rule.asking ? [rule, rule.asking.scope, ...rule.asking.needs] : [rule];
}

function likenessesOf(
  { likes, condition, codes }: CheckedRule,
  likeTests: LikeTests,
  { shape, classes }: AnswerSpace,
): LfRun["likenesses"] {
  if (likes.length === 0 || likes.some(({ column }) => likeTests.usualThreshold(column) === undefined))
    return undefined;
  const isClass = shape === "one" && codes[0] < classes.length;
  const decides = condition.kind === "marked" && isClass ? codes[0] : undefined;
  return likes.map(({ column, phrases, threshold = likeTests.usualThreshold(column) as number, place }) => {
    return { column, phrases: phrases.items as string[], threshold, place, decides };
  });
}
