// Parses a file of rules into statements: rules, slices, lists and dependencies.

import { nearMatch } from "../../../core/near-match.ts";
import { quoted } from "../../../core/wording.ts";
import { explainSlip } from "../slips/explain.ts";
import { SYNTAX_SLIPS } from "../slips/table.ts";
import { parseCondition } from "./conditions.ts";
import { Cursor, isKeyword } from "./cursor.ts";
import { misspelling, RuleError } from "./errors.ts";
import { parseItems } from "./items.ts";
import { parseSpanSearch } from "./span-search.ts";
import { isName, type Role, type Token, tokenise, wordOf } from "./tokens.ts";
import type { Expected, Statement } from "./tree.ts";
import { DEPENDENCY_VERBS, KEYWORDS } from "./vocabulary.ts";
import { parseVote } from "./vote.ts";

type Kind = Statement["kind"];

/** If one of these follows "rule" or "list" at the start of a line, that word is a column's name. */
const TEST_WORDS = ["contains", "has", "starts", "ends", "matches", "in", "is", "not", "=", "!=", "<", "<=", ">", ">="];

const ROLE_AFTER = new Map<string, Role>([
  ...["contains", "has", "with", "of", "in", "like"].map((word): [string, Role] => [word, "list"]),
  ...["if", "and", "or", "not", "("].map((word): [string, Role] => [word, "column"]),
]);

/**
 * Never throws. It first settles where each statement starts, so that an error in one can't swallow the next. The
 * tokens include the comments.
 */
export function parse(text: string): { tokens: Token[]; statements: Statement[] } {
  const tokens = tokenise(text);
  const code = tokens.filter(({ kind }) => kind !== "comment");
  const starts = code.flatMap(({ line }, at) => {
    if (code[at - 1]?.line === line) return [];
    const kind = kindOfLine(code.slice(at, at + 3).filter((token) => token.line === line));
    return kind || at === 0 ? { kind: kind ?? "unknown", at } : [];
  });
  const statements = starts.flatMap(({ kind, at }, index) =>
    parseStatement(kind, code.slice(at, starts[index + 1]?.at)),
  );
  return { tokens, statements };
}

/** Gives a statement's syntax error the words and the quick fixes of the slip behind it, if that is a known one. */
export function withSlipExplained(statement: Statement): Statement {
  const { tokens, error } = statement;
  const findError = (text: string): number | undefined => parse(text).statements[0]?.error?.at.start;
  const explained = error && explainSlip(tokens, error.at, SYNTAX_SLIPS, findError);
  return explained ? { ...statement, error: explained } : statement;
}

/** Returns the kind of statement that a line starts, or nothing if the line may continue the statement above. */
function kindOfLine(tokens: Token[]): Kind | undefined {
  const [first, second, third] = tokens.map(wordOf);
  if (startsSlice(tokens)) return "slice";
  const isRuleOrList = first === "rule" || first === "list";
  if (isRuleOrList && (third === ":" || third === "=")) return first;
  if (isName(tokens[0]) && DEPENDENCY_VERBS.has(second)) return "dependency";
  if (isRuleOrList && !TEST_WORDS.includes(second)) return first;
  // A rule whose keyword is misspelt is still a rule, so that it keeps its name and with it its figures.
  if (first !== "" && isName(tokens[1]) && third === ":") return "rule";
  const areNames =
    tokens.length === 3 && tokens.every((token) => token.kind === "word" && !KEYWORDS.has(wordOf(token)));
  return areNames && nearMatch(second, [...DEPENDENCY_VERBS.keys()]) ? "unknown" : undefined;
}

/** A line that goes on with a rule may start with a column or a list named "slice", and then a keyword or a sign follows. */
function startsSlice([first, second, third]: Token[]): boolean {
  if (wordOf(first) !== "slice" || !isName(second)) return false;
  return wordOf(third) === ":" || (first.column === 0 && !isKeyword(wordOf(second)));
}

/** Parses one statement. Stray lines after it become a second statement, of unknown kind. */
function parseStatement(kind: Kind, tokens: Token[]): Statement[] {
  const cursor = new Cursor(tokens);
  const statement: Statement = { kind, tokens, next: { words: [], roles: [] } };
  try {
    const { read, mayFollow } = FORMS[kind];
    read(cursor, statement);
    const { token } = cursor;
    // An indented line was meant to go on with the statement, which must not run without it.
    if (token && token.line > cursor.previous.line && token.column <= tokens[0].column)
      return [
        { ...statement, tokens: tokens.slice(0, cursor.at) },
        ...parseStatement("unknown", tokens.slice(cursor.at)),
      ];
    if (token)
      cursor.fail(
        statement.search && !statement.condition ? '"if" or the end of the rule' : mayFollow,
        /^,\d{3}$/.test(token.raw + tokens[cursor.at + 1]?.raw) ? " Write numbers like 1234.5." : "",
      );
  } catch (thrown) {
    if (!(thrown instanceof RuleError)) throw thrown;
    statement.error = thrown;
  }
  statement.next = cursor.token ? guessRest(cursor) : cursor.expected;
  return [statement];
}

/** After an error, guesses each token's role from the word before it, so that rename and completion still work. */
function guessRest({ tokens, at }: Cursor): Expected {
  const roleAfter = (token: Token | undefined): Role | undefined => ROLE_AFTER.get(wordOf(token));
  for (let index = at; index < tokens.length; index++) {
    const token = tokens[index];
    if (KEYWORDS.has(wordOf(token))) token.role ??= "keyword";
    else if (token.kind === "word" || token.kind === "name") token.role ??= roleAfter(tokens[index - 1]);
  }
  const role = roleAfter(tokens.at(-1));
  return { words: [], roles: role ? [role] : [] };
}

const FORMS: Record<Kind, { read(cursor: Cursor, into: Statement): void; mayFollow: string }> = {
  rule: { read: readRule, mayFollow: '"and", "or" or the end of the rule' },
  slice: { read: readSlice, mayFollow: '"and", "or" or the end of the slice' },
  list: { read: readList, mayFollow: "an item in quotes after a comma, or the end of the list" },
  dependency: { read: readDependency, mayFollow: "the end of the line" },
  unknown: { read: rejectUnknownLine, mayFollow: "" },
};

function takeName(cursor: Cursor, role: Role, wanted: string): Token {
  if (!isName(cursor.token) || cursor.token.value.trim() === "") cursor.fail(wanted);
  return cursor.take(role);
}

function readRule(cursor: Cursor, rule: Statement): void {
  if (!cursor.accept("rule")) {
    rule.name = cursor.tokens[1];
    rule.name.role = "lf";
    cursor.fail('"rule"');
  }
  rule.name = takeName(cursor, "lf", "the rule's name");
  if (!cursor.accept(":"))
    cursor.fail('":"', " A rule reads rule NAME: CLASS if CONDITION, and a name with spaces goes in `backticks`.");
  rule.vote = parseVote(cursor);
  rule.search = parseSpanSearch(cursor);
  if (!rule.search) cursor.expect("if", '"if" and a condition');
  else if (!cursor.accept("if")) return;
  rule.condition = parseCondition(cursor);
}

function readSlice(cursor: Cursor, slice: Statement): void {
  const form = "A slice reads slice NAME: CONDITION";
  cursor.expect("slice");
  slice.name = takeName(cursor, "slice", "the slice's name");
  if (!cursor.accept(":")) cursor.fail('":"', ` ${form}, and a name with spaces goes in \`backticks\`.`);
  const misplaced = cursor.tokens.slice(cursor.at).find((token) => wordOf(token) === "if");
  if (misplaced) throw new RuleError(misplaced, `${form}, with no class and no "if".`);
  slice.condition = parseCondition(cursor);
}

function readList(cursor: Cursor, list: Statement): void {
  cursor.expect("list");
  list.name = takeName(cursor, "list", "the list's name");
  cursor.expect("=");
  list.items = parseItems(cursor, { mayBeNamed: false });
}

function readDependency(cursor: Cursor, statement: Statement): void {
  const from = takeName(cursor, "lf", "the name of an LF");
  const kind = DEPENDENCY_VERBS.get(wordOf(cursor.take("keyword")));
  cursor.expected.roles.push("lf");
  const to = takeName(cursor, "lf", "the name of an LF");
  if (from.value === to.value) throw new RuleError(to, "A dependency is between two LFs. Name another one here.");
  statement.dependency = kind && { kind, from, to };
}

function rejectUnknownLine(cursor: Cursor): never {
  const [first, second] = cursor.tokens;
  const verbs = [...DEPENDENCY_VERBS.keys()];
  if (isName(first) && second?.kind === "word" && second.line === first.line) {
    const error = misspelling(second, `${quoted(second.value)} is no kind of dependency.`, verbs, String);
    if (error.fixes.length > 0) {
      for (const name of [first, cursor.tokens[2]].filter(isName)) name.role = "lf";
      throw error;
    }
  }
  cursor.accept("rule", "list");
  return cursor.fail('"rule", "list" or a line such as a fixes b', " A comment starts with #.");
}
