import { type AnswerSpace, classesAllowedBy, describeAnswer } from "../../../analysis/answers.ts";
import { attempt } from "../../../core/attempt.ts";
import { limits } from "../../../core/limits.ts";
import { counted, excerpt, formatCount, quoted, quotedList } from "../../../core/wording.ts";
import { pairWordOf } from "../checks/pair-checks.ts";
import { describeRefusal, itemsIn, OUTSIDE, pathOf, readProjectText } from "../checks/project-files.ts";
import { describeNames, VoteChecker } from "../checks/vote-checks.ts";
import { isBlank, textOf } from "../matching/values.ts";
import { RuleError } from "../syntax/errors.ts";
import { PAIR_KEYWORDS, PAIR_WORDS } from "../syntax/pair-words.ts";
import { type Token, wordOf } from "../syntax/tokens.ts";
import {
  FUNCTIONS,
  ITS_TYPE,
  KEYWORDS,
  QUESTION_KEYWORDS,
  SPAN_KEYWORDS,
  SPAN_LABELS,
  STATEMENT_KEYWORDS,
} from "../syntax/vocabulary.ts";
import type { RuleDocument, RuleProject } from "./document.ts";

const MOST_ITEMS = 30;
const SAMPLE = { values: 5, rows: 10_000 };

/** Explains a token in plain text, for its hover. */
export function describeRuleToken(
  document: RuleDocument,
  token: Token,
  project: RuleProject | undefined,
): string | undefined {
  switch (token.role) {
    case "keyword": {
      const next = document.tokens[document.tokens.indexOf(token) + 1];
      const opensMentions = wordOf(token) === "any" && wordOf(next) === "mentions" && next.role === "keyword";
      const word = wordOf(opensMentions ? next : token);
      const ofSpans =
        project?.answers.shape === "spans" ? SPAN_KEYWORDS.get(word === "with" ? wordOf(next) : word) : undefined;
      return (
        ofSpans ??
        KEYWORDS.get(word) ??
        PAIR_KEYWORDS.get(word) ??
        QUESTION_KEYWORDS.get(word) ??
        STATEMENT_KEYWORDS.get(word)
      );
    }
    case "function": {
      const called = FUNCTIONS.get(wordOf(token));
      if (!called) return PAIR_WORDS.get(wordOf(token))?.meaning;
      return `${wordOf(token)}(${called.parameters.join(", ")}): ${called.meaning}`;
    }
    case "list": {
      const items = document.list(token.value)?.items;
      if (items?.kind === "file") return project && describeFile(items.path, project);
      return items?.kind === "inline" ? describeItems("The list", items.values.map(String)) : undefined;
    }
    case "path":
      return project && describeFile(token, project);
    case "column":
      return project && describeName(token, project);
    case "class":
      return project && describeVote(document, token, project.answers);
    default:
      return undefined;
  }
}

function describeVote({ statements }: RuleDocument, token: Token, space: AnswerSpace): string {
  const { vote } = statements.find(({ tokens }) => tokens.includes(token)) ?? {};
  const codes = vote && attempt(RuleError, () => new VoteChecker(space).codesOf(vote));
  const isClass = (code: number): boolean => code < space.classes.length;
  if (!Array.isArray(codes) || (codes.length === 1 && isClass(codes[0])))
    return `The class that this rule votes for. ${describeNames(space)}`;
  if (codes.length === 0) return SPAN_LABELS.get(ITS_TYPE) as string;
  const said = codes.map((code) => {
    const allowed = classesAllowedBy(space, code).map((index) => space.classes[index]);
    const meaning = space.shape === "tags" || allowed.length === 0 ? "" : `, which leaves ${quotedList(allowed)}`;
    return quoted(describeAnswer(space, code)) + (isClass(code) ? "" : meaning);
  });
  return `This rule votes ${said.join(" and ")}. ${describeNames(space)}`;
}

function describeItems(subject: string, items: string[]): string {
  return `${subject} has ${counted(items.length, "item")}${items.length > 0 ? `: ${quotedList(items, MOST_ITEMS)}` : ""}.`;
}

function describeFile(path: Token, { root, openText, answers }: RuleProject): string {
  const mostBytes = answers.shape === "spans" ? limits.dictionaryBytes : limits.ruleFileBytes;
  const file = pathOf(root, path);
  const reading = file === undefined ? { refusal: OUTSIDE } : readProjectText(file, root, openText(file), mostBytes);
  if ("refusal" in reading) return describeRefusal(path, reading.refusal);
  return describeItems(`The file ${quoted(path.raw.slice(1, -1))}`, itemsIn(reading.text));
}

function describeName(token: Token, project: RuleProject): string | undefined {
  const word = pairWordOf(token, false, project);
  if (word) return project.hasPairs ? PAIR_WORDS.get(word)?.meaning : undefined;
  const column = describeColumn(token.value, project);
  const hidden = wordOf(token);
  if (!project.hasPairs || !PAIR_WORDS.has(hidden)) return column;
  return `${column}\nFor the word of this name that is about the pair, add brackets: ${hidden}().`;
}

function describeColumn(name: string, { rows, columns }: RuleProject): string | undefined {
  const key = columns.find(name);
  if (key === undefined) return undefined;
  const sampled = rows.slice(0, SAMPLE.rows);
  const values = new Set<string>();
  for (const { [key]: cell } of sampled) {
    if (!isBlank(cell)) values.add(typeof cell === "string" ? quoted(cell) : excerpt(textOf(cell)));
    if (values.size === SAMPLE.values) break;
  }
  if (values.size > 0) return [`The column ${quoted(name)} has values such as:`, ...values].join("\n");
  return `The column ${quoted(name)} is empty${rows.length > sampled.length ? ` in the first ${formatCount(sampled.length)} rows` : ""}.`;
}
