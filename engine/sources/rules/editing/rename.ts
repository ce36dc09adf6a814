import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { InputError } from "../../../core/problem.ts";
import type { Edit } from "../../../core/quick-fix.ts";
import { foldName, quoted } from "../../../core/wording.ts";
import { replacement } from "../../lf-files/fixer.ts";
import { spellName } from "../syntax/spelling.ts";
import { isName, type Token, tokenise } from "../syntax/tokens.ts";
import type { RuleDocument, RuleProject } from "./document.ts";

interface FileEdits {
  /** An absolute path. */
  file: string;
  text: string;
  edits: Edit[];
}

/** Throws an InputError that says why a token can't be renamed. */
export function requireRenamable(
  document: RuleDocument,
  token: Token | undefined,
  project: RuleProject | undefined,
): asserts token is Token {
  if (token?.role === "slice") return;
  if (token?.role === "list") {
    if (!document.list(token.value)) throw new InputError(`This file has no list named ${quoted(token.value)}.`);
  } else if (token?.role !== "lf") throw new InputError("Only lists, rules and slices can be renamed here.");
  else if (!project)
    throw new InputError(
      "Other files may name this rule, and the project can't be read. Fix lflens.json or its data first.",
    );
  else if (!document.withOtherFiles(project).some((each) => each.rule(token.value)))
    throw new InputError(`${quoted(token.value)} is not a rule. Rename it where it is made.`);
}

/** `config` is lflens.json, whose dependencies name rules, and whose checks name slices. Throws an InputError where the name is taken. */
export function renameInRules(
  document: RuleDocument,
  token: Token,
  typed: string,
  project: RuleProject | undefined,
  config: Omit<FileEdits, "edits"> | undefined,
): FileEdits[] {
  const [only, ...more] = tokenise(typed);
  const name = isName(only) && more.length === 0 ? only.value : typed.trim().normalize("NFC");
  if (name.trim() === "") throw new InputError("Type a name.");
  const editsIn = ({ file, text, tokens }: RuleDocument, isMention: (other: Token) => boolean): FileEdits => {
    const mentions = tokens.filter((other) => other.role === token.role && isMention(other));
    return { file, text, edits: mentions.map((mention) => replacement(mention, spellName(name))) };
  };

  if (token.role === "list") {
    const isSame = (value: string): boolean => foldName(value) === foldName(token.value);
    if (document.list(name) && !isSame(name))
      throw new InputError(`This file has a list named ${quoted(name)} already.`);
    return [editsIn(document, ({ value }) => isSame(value))];
  }
  if (token.role === "slice") {
    if (name !== token.value && document.sliceNames(project).includes(name))
      throw new InputError(`There is a slice named ${quoted(name)} already.`);
    const inConfig = config && { ...config, edits: sliceEditsInConfig(config.text, token.value, name) };
    return [editsIn(document, (other) => other === token), ...(inConfig?.edits.length ? [inConfig] : [])];
  }
  if (name !== token.value && document.lfNames(project).includes(name))
    throw new InputError(`There is an LF named ${quoted(name)} already.`);
  const documents = document.withOtherFiles(project);
  const namesakes = documents
    .flatMap((each) => each.declarations("rule"))
    .filter((rule) => rule.name.value === token.value);
  // If two rules have one name, only this one is renamed. Dependency lines stay with the other.
  if (namesakes.length > 1) {
    if (!namesakes.some((rule) => rule.name === token))
      throw new InputError(`Several rules are named ${quoted(token.value)}. Rename one where it is made.`);
    return [editsIn(document, (other) => other === token)];
  }
  return [
    ...documents.map((each) => editsIn(each, ({ value }) => value === token.value)),
    ...(config ? [{ ...config, edits: editsInConfig(config.text, token.value, name) }] : []),
  ].filter(({ edits }) => edits.length > 0);
}

function editsInConfig(text: string, from: string, to: string): Edit[] {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const dependencies = (tree && findNodeAtLocation(tree, ["dependencies"])?.children) ?? [];
  return dependencies
    .flatMap((dependency) => ["from", "to"].flatMap((end) => findNodeAtLocation(dependency, [end]) ?? []))
    .filter(({ value }) => value === from)
    .map(({ offset, length }) => ({ offset, length, content: JSON.stringify(to) }));
}

function sliceEditsInConfig(text: string, from: string, to: string): Edit[] {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const key = tree && findNodeAtLocation(tree, ["checks", "slices", from])?.parent?.children?.[0];
  return key ? [{ offset: key.offset, length: key.length, content: JSON.stringify(to) }] : [];
}
