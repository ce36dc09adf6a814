import path from "node:path";
import type { AnswerSpace } from "../../../analysis/answers.ts";
import type { Location } from "../../../core/location.ts";
import { foldName } from "../../../core/wording.ts";
import type { RowStore } from "../../../data/store/row-store.ts";
import type { Names } from "../checks/names.ts";
import { readProjectText } from "../checks/project-files.ts";
import { parse } from "../syntax/parser.ts";
import type { Token } from "../syntax/tokens.ts";
import type { Statement } from "../syntax/tree.ts";

/** What completion, hovers and renaming know of the project around a file of rules. */
export interface RuleProject {
  root: string;
  trusted: boolean;
  answers: AnswerSpace;
  rows: RowStore;
  columns: Names<string>;
  hasPairs: boolean;
  /** The LFs of every language, as of the last run. */
  lfs: { name: string; location?: Location }[];
  /** The same of the slices. */
  slices: { name: string; location: Location }[];
  /** The absolute paths of all files of rules. */
  ruleFiles: string[];
  /** The editor's text of a file that is open. */
  openText(file: string): string | undefined;
}

type Declaration = Statement & { name: Token };

/** A file of rules as it stands in the editor, parsed. It may have errors. */
export class RuleDocument {
  readonly tokens: Token[];
  readonly statements: Statement[];

  constructor(
    /** An absolute path. */
    readonly file: string,
    readonly text: string,
  ) {
    ({ tokens: this.tokens, statements: this.statements } = parse(text));
  }

  /** Finds the keyword or name that the offset is in, or that ends at the offset. */
  tokenAt(offset: number): Token | undefined {
    return this.tokens.findLast(({ role, start, end }) => role && start <= offset && offset <= end);
  }

  declarations(kind: "rule" | "slice" | "list"): Declaration[] {
    return this.statements.filter((each): each is Declaration => each.kind === kind && each.name !== undefined);
  }

  declaredNames(kind: "rule" | "slice" | "list"): string[] {
    return this.declarations(kind).map(({ name }) => name.value);
  }

  list(name: string): Declaration | undefined {
    return this.declarations("list").find((list) => foldName(list.name.value) === foldName(name));
  }

  rule(name: string): Declaration | undefined {
    return this.declarations("rule").find((rule) => rule.name.value === name);
  }

  /** Returns this file, followed by the project's other files of rules. */
  withOtherFiles(project: RuleProject | undefined): RuleDocument[] {
    const others = (project?.ruleFiles ?? []).filter((file) => file !== this.file);
    const documents = others.flatMap((file) => {
      const reading = readProjectText(file, project?.trusted ? undefined : project?.root, project?.openText(file));
      return "text" in reading ? new RuleDocument(file, reading.text) : [];
    });
    return [this, ...documents];
  }

  lfNames(project: RuleProject | undefined): string[] {
    return this.namesInProject("rule", project?.lfs, project);
  }

  sliceNames(project: RuleProject | undefined): string[] {
    return this.namesInProject("slice", project?.slices, project);
  }

  /** Those in files of rules are taken from the editor's text, which the last run may not have seen. */
  private namesInProject(
    kind: "rule" | "slice",
    ran: RuleProject["lfs"] | undefined,
    project: RuleProject | undefined,
  ): string[] {
    const documents = this.withOtherFiles(project);
    const isInRules = (location: Location | undefined): boolean =>
      documents.some(({ file }) => project && location && file === path.resolve(project.root, location.file));
    const others = (ran ?? []).filter(({ location }) => !isInRules(location)).map(({ name }) => name);
    return [...new Set([...documents.flatMap((document) => document.declaredNames(kind)), ...others])];
  }
}
