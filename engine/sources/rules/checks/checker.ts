// Checks the statements of a file of rules, and resolves their names to classes, columns and lists.

import { attempt } from "../../../core/attempt.ts";
import { hashOf } from "../../../core/hash.ts";
import { limits } from "../../../core/limits.ts";
import { nearMatch } from "../../../core/near-match.ts";
import type { Pair } from "../../../core/pairs/pair.ts";
import { counted, foldName, formatCount, quoted, quotedList } from "../../../core/wording.ts";
import type { Notations } from "../../../data/notation/notation.ts";
import { NEEDS_SPANS_TASK } from "../../lf-files/answer-rules.ts";
import { replacement } from "../../lf-files/fixer.ts";
import { fileResource, patternResource, type Resource } from "../../lf-files/resource.ts";
import { ANSWER, type Questions } from "../../llm/questions.ts";
import { AnswerMarks } from "../asking/answer-marks.ts";
import { asks, scansOf } from "../asking/open-answers.ts";
import type { ItemList } from "../matching/item-list.ts";
import { NameList } from "../matching/name-list.ts";
import { LikeMarks } from "../meaning/like-tests.ts";
import { explainSlip } from "../slips/explain.ts";
import { NAME_SLIPS } from "../slips/table.ts";
import { misspelling, RuleError } from "../syntax/errors.ts";
import { PAIR_WORDS } from "../syntax/pair-words.ts";
import { spellName, spellText } from "../syntax/spelling.ts";
import { type Token, wordOf } from "../syntax/tokens.ts";
import type {
  Condition,
  Items,
  LikeTest,
  Operand,
  QuestionTest,
  SpanSearch,
  Statement,
  Test,
  Vote,
} from "../syntax/tree.ts";
import { tokenOf } from "../syntax/tree.ts";
import { FUNCTIONS } from "../syntax/vocabulary.ts";
import type { CheckedCondition, CheckedRule, CheckedSearch, Pattern, Subject } from "./checked.ts";
import {
  sidesOfComparison,
  sidesOfMembership,
  subjectOfEmptyTest,
  subjectOfSearch,
  type TestSide,
} from "./conversions.ts";
import type { ListStore } from "./library.ts";
import { columnToEncode, placeOfThreshold } from "./like-checks.ts";
import { likelyFix } from "./likely-fix.ts";
import type { Names } from "./names.ts";
import { needsPairs, PAIR_EXAMPLE, pairSubjectOf, pairWordOf } from "./pair-checks.ts";
import type { VoteChecker } from "./vote-checks.ts";

/** What the names in a rule can refer to. */
export interface Scope {
  /** The file of rules, relative to the project. */
  file: string;
  votes: VoteChecker;
  columns: Names<string>;
  notations: Notations;
  hasPairs: boolean;
  /** Whether a column is the rows' text. */
  hasText: boolean;
  /** The name of the gold column, which no row holds. */
  goldColumn?: string;
  /** One row for each combination of entity types, on which files of known pairs are tried. */
  samples: readonly Pair[];
  library: ListStore;
  questions?: Questions;
  /** Whether the statements are slices, which ask no LLM. */
  runsSlices?: boolean;
}

interface List {
  list: ItemList;
  /** The same items with numbers as they were typed, which is what a search in a text looks for. */
  phrases: ItemList;
  /** Where each item stands, if the items are written in the file of rules. */
  tokens?: Token[];
  uses: Resource[];
}

// These stand in for a part that has an error, so that the rest of the rule is still checked.
const NO_CONDITION: CheckedCondition = { kind: "or", parts: [] };
const NO_SUBJECT: Subject = { kind: "column", key: "" };

const ALWAYS: CheckedCondition = { kind: "and", parts: [] };

const NO_SEARCH =
  'In a project of spans, a rule says what it labels. After the class, write for each name in "one", "two", or for each match of /pattern/, or for each word after "cue".';
const NO_LLM =
  'This asks an LLM, but lflens.json names none. Add "llm": { "url": "http://127.0.0.1:8080/v1", "model": "NAME", "vote": false }.';

export class Checker {
  /** Each error, with the names of the rules that it stops. An error in a list stops every rule that uses the list. */
  readonly errors = new Map<RuleError, Set<string>>();
  private readonly lists = new Map<string, { name: Token; items?: Items; content: List | RuleError }>();
  /** What has been found in the rule that is being checked. */
  private found: { errors: RuleError[] } & Pick<CheckedRule, "uses" | "likes"> = { errors: [], uses: [], likes: [] };
  /** The class that it votes for, unless it votes something else. */
  private className?: string;
  private tokens: Token[] = [];

  constructor(
    statements: Statement[],
    private readonly scope: Scope,
  ) {
    for (const { kind, name, items, error } of statements) {
      if (error) this.report(error);
      if (kind === "list" && name)
        this.declare(name, items, error ?? attempt(RuleError, () => this.contentOf(items as Items)));
    }
  }

  /** Returns nothing for a rule that has an error. */
  check({ name, vote, search, condition, error, tokens }: Statement): CheckedRule | undefined {
    this.tokens = tokens;
    this.found = { errors: error ? [error] : [], uses: [], likes: [] };
    const { votes } = this.scope;
    const codes = vote && !error ? this.recover([0], () => votes.codesOf(vote)) : [0];
    this.className = codes.length === 1 ? votes.space.classes[codes[0]] : undefined;
    const finds = vote && !error ? this.recover(undefined, () => this.searchOf(search, vote, codes)) : undefined;
    const checked = error ? undefined : condition ? this.conditionOf(condition) : ALWAYS;
    for (const each of this.found.errors) this.report(each, name?.value);
    if (!checked || this.found.errors.length > 0) return undefined;
    const uses = [...new Map(this.found.uses.map((used) => [used.kind + used.key, used])).values()];
    const fix = condition && likelyFix(condition, (list) => this.lists.has(foldName(list)));
    const { likes } = this.found;
    const scans = scansOf(checked);
    const withSearch = finds && { search: finds, fingerprint: hashOf([scans.fingerprint, finds]) };
    return { codes, ...scans, ...withSearch, uses, likes, likelyFix: fix };
  }

  private report(error: RuleError, rule?: string): void {
    const stopped = this.errors.get(error) ?? new Set();
    this.errors.set(error, rule === undefined ? stopped : stopped.add(rule));
  }

  /** Notes the error that `check` throws, and goes on with the stand-in, so that all of a rule's errors show at once. */
  private recover<Result>(standIn: Result, check: () => Result): Result {
    const result = attempt(RuleError, check);
    if (!(result instanceof RuleError)) return result;
    this.found.errors.push(result);
    return standIn;
  }

  /** Adds what is known of slips to the error about an unknown name. `maybeText` is a name that may only lack quotes. */
  private explained(error: RuleError, maybeText?: Token): RuleError {
    const slip = explainSlip(this.tokens, error.at, NAME_SLIPS);
    const own = error.fixes;
    if (slip) return own.length > 0 ? new RuleError(error.at, error.message, [...own, ...slip.fixes]) : slip;
    if (!maybeText || own.length > 0) return error;
    const text = spellText(maybeText.value);
    const quoting = { title: `Write ${text}`, edits: [replacement(maybeText, text)] };
    return new RuleError(error.at, error.message, [quoting]);
  }

  private declare(name: Token, items: Items | undefined, content: List | RuleError): void {
    if (content instanceof RuleError) this.report(content);
    const first = this.lists.get(foldName(name.value));
    if (!first) return void this.lists.set(foldName(name.value), { name, items, content });
    const message = `Line ${first.name.line} has a list named ${quoted(name.value)} too. Rename one.`;
    first.content = new RuleError(name, message);
    this.report(first.content);
  }

  private contentOf(items: Items): List {
    const { library } = this.scope;
    if (items.kind === "inline") {
      const { values, tokens } = items;
      const phrases = library.listOf(tokens.map(({ value }) => value));
      return { list: library.listOf(values), phrases, tokens, uses: [] };
    }
    if (items.kind === "file") {
      const { list, file } = library.listIn(items.path);
      return { list, phrases: list, uses: [fileResource(file)] };
    }
    const declared = this.lists.get(foldName(items.name.value));
    if (!declared) {
      const message = `This file has no list named ${quoted(items.name.value)}.`;
      const known = [...this.lists.values()].map(({ name }) => name.value);
      const advice = ' Text goes in quotes, and a list is made by a line such as list pleas = "please", "plz".';
      throw this.explained(misspelling(items.name, message, known, spellName, advice), items.name);
    }
    const { name, content } = declared;
    if (content instanceof RuleError) throw content;
    return content.uses.length > 0 ? content : { ...content, uses: [content.phrases.asResource(name.value)] };
  }

  private searchOf(search: SpanSearch | undefined, vote: Vote, [code]: number[]): CheckedSearch | undefined {
    const { votes, library } = this.scope;
    const { space } = votes;
    if (search && space.shape !== "spans") throw new RuleError(search.at, `This finds spans. ${NEEDS_SPANS_TASK}.`);
    if (!search && space.shape === "spans") throw new RuleError(vote.whole, NO_SEARCH);
    if (!search) return undefined;
    const items = search.kind === "pattern" ? undefined : this.itemsOf(search.list);
    if (code === undefined && (search.kind !== "names" || items?.kind !== "file"))
      throw new RuleError(vote.whole, 'Types come from a file, as in its type for each name in file "names.tsv".');
    if (search.kind === "pattern") {
      const pattern = patternOf(search.pattern);
      this.found.uses.push(patternResource(pattern.source));
      return { kind: "pattern", pattern };
    }
    const ignoresCase = search.kind === "after" || search.ignoresCase;
    let list: NameList;
    if (search.kind === "names" && items?.kind === "file") {
      const found = library.namesIn(items.path, { space, code, ignoresCase });
      this.found.uses.push(fileResource(found.file));
      list = found.list;
    } else {
      const { phrases, uses } = this.contentOf(search.list);
      this.found.uses.push(...uses);
      list = new NameList({ names: phrases.items.map(String), ignoresCase });
    }
    return search.kind === "names" ? { kind: "names", list } : { kind: "after", list, words: search.words };
  }

  /** What a list's name stands for. It throws if that list is unknown or broken. */
  private itemsOf(list: Items): Items | undefined {
    if (list.kind !== "named") return list;
    this.contentOf(list);
    return this.lists.get(foldName(list.name.value))?.items;
  }

  private conditionOf(condition: Condition, isUnderNot = false): CheckedCondition {
    return this.recover(NO_CONDITION, (): CheckedCondition => {
      if (condition.kind === "not") return { kind: "not", part: this.conditionOf(condition.part, !isUnderNot) };
      if ("parts" in condition)
        return { ...condition, parts: condition.parts.map((part) => this.conditionOf(part, isUnderNot)) };
      if (condition.kind === "like") return this.likeOf(condition);
      if (condition.kind === "question") return this.questionOf(condition);
      if (!("at" in condition)) return this.testOf(condition, isUnderNot);
      if (!this.scope.hasPairs) throw new RuleError(condition.at, needsPairs(condition.at));
      if (condition.kind === "layout") return { kind: "layout", layout: condition.layout };
      const part = this.conditionOf(condition.part, isUnderNot);
      if (!asks(part)) return { kind: "any-mentions", part };
      throw new RuleError(condition.at, "A question is about the whole pair, so it goes outside these brackets.");
    });
  }

  private testOf(test: Test<Operand, Items, Token>, isUnderNot: boolean): CheckedCondition {
    if (test.kind === "in" && this.isPair(test.subject)) return this.lookupOf(test, isUnderNot);
    const side = this.sideOf(test.subject);
    if (test.kind === "in" && test.by && this.found.errors.length === 0) {
      const advice = this.scope.hasPairs ? " Where a column is named pair, write pair() for the pair." : "";
      throw new RuleError(test.by.at, `"by" only follows ${PAIR_EXAMPLE}.${advice}`);
    }
    if (test.kind === "compare") {
      const [subject, other] = sidesOfComparison(side, test.comparison, this.sideOf(test.other, true));
      return { ...test, subject, other };
    }
    if (test.kind === "matches") {
      const pattern = this.recover({ source: "", flags: "" }, () => patternOf(test.pattern));
      this.found.uses.push(patternResource(pattern.source));
      return { ...test, pattern, subject: subjectOfSearch(side) };
    }
    if (test.kind === "empty") return { ...test, subject: subjectOfEmptyTest(side) };
    const content = this.contentOf(test.list);
    this.found.uses.push(...content.uses);
    if (test.kind === "find") return { ...test, subject: subjectOfSearch(side), list: content.phrases };
    const { subject, items } = sidesOfMembership(side, content.list.items, content.tokens);
    return { ...test, subject, list: items === content.list.items ? content.list : this.scope.library.listOf(items) };
  }

  private likeOf(test: LikeTest): CheckedCondition {
    const side = this.sideOf(test.subject);
    const { phrases, uses } = this.contentOf(test.list);
    const like = { column: columnToEncode(side), phrases, threshold: test.threshold?.value };
    this.found.uses.push(...uses);
    this.found.likes.push({ ...like, place: placeOfThreshold(test, this.scope.file) });
    const list = new LikeMarks(like);
    if (!test.isNegated) return { kind: "marked", list, mark: 1 };
    const isFilled: CheckedCondition = { kind: "empty", subject: side.subject, isNegated: true };
    return { kind: "and", parts: [{ kind: "marked", list, mark: 0 }, isFilled] };
  }

  private questionOf({ at, question, isYes }: QuestionTest): CheckedCondition {
    const { questions, runsSlices } = this.scope;
    if (runsSlices)
      throw new RuleError(at, "A slice can't ask an LLM, since it must know of every row whether it is in it.");
    if (!questions?.isConfigured) throw new RuleError(at, NO_LLM);
    const list = new AnswerMarks(question, questions);
    return { kind: "marked", list, mark: isYes ? ANSWER.yes : ANSWER.no };
  }

  private isPair(operand: Operand): boolean {
    if (!this.scope.hasPairs || operand.kind === "literal") return false;
    const isCalled = operand.kind === "call";
    return pairWordOf(operand.name, isCalled, this.scope) === "pair" && !(isCalled && operand.operands.length > 0);
  }

  private lookupOf(
    { subject, list, by, isNegated }: Extract<Condition, { kind: "in" }>,
    isUnderNot: boolean,
  ): CheckedCondition {
    const items = this.itemsOf(list);
    if (items?.kind !== "file")
      throw new RuleError(tokenOf(subject), `Known pairs come from a file, as in ${PAIR_EXAMPLE}.`);
    // A rule about pairs that the file lacks votes against the file's relation, so its class doesn't name that relation.
    const namesRelation = isNegated === isUnderNot && !this.scope.runsSlices;
    const wanted =
      namesRelation && this.className !== undefined
        ? { vote: this.className }
        : { vote: null, classes: this.scope.votes.space.classes };
    const { pairs, file } = this.scope.library.pairsIn(items.path, this.scope.samples, wanted);
    this.found.uses.push(fileResource(file));
    return { kind: "lookup", pairs, by: by?.match, wanted, isNegated };
  }

  /** `mayBeText` says that an unknown name here is likely to be text without its quotes. */
  private sideOf(operand: Operand, mayBeText = false): TestSide {
    const { notations } = this.scope;
    const subject = this.recover(NO_SUBJECT, () => this.subjectOf(operand, mayBeText));
    const hasNotation = subject.kind === "column" && Object.hasOwn(notations, subject.key);
    return { subject, at: tokenOf(operand), notation: hasNotation ? notations[subject.key] : undefined };
  }

  private subjectOf(operand: Operand, mayBeText: boolean): Subject {
    if (operand.kind === "literal") return { kind: "literal", value: operand.value };
    const { name } = operand;
    const { columns, hasPairs } = this.scope;
    const word = pairWordOf(name, operand.kind === "call", this.scope);
    if (word && hasPairs) return pairSubjectOf(word, name, operand.kind === "call" ? operand.operands : []);
    if (operand.kind === "call") {
      if (word) throw new RuleError(name, needsPairs(name));
      const operands = operand.operands.map((each) => this.sideOf(each).subject);
      const call = attempt(RuleError, () => callOf(name, operands, hasPairs));
      if (call instanceof RuleError) throw this.explained(call);
      return call;
    }
    const key = columns.find(name.value);
    if (key !== undefined) return { kind: "column", key };
    if (wordOf(name) === "words" && this.scope.hasText && !mayBeText)
      return { kind: "call", name: "words", operands: [{ kind: "column", key: "text" }] };
    if (mayBeText && wordOf(name) === "like")
      throw new RuleError(name, 'After "like", write a phrase in quotes, a list or a file.');
    const { goldColumn } = this.scope;
    if (goldColumn !== undefined && foldName(goldColumn) === foldName(name.value))
      throw new RuleError(
        name,
        `${quoted(name.value)} is the gold column, which LFs can't see.${mayBeText ? " If this is text, put it in quotes." : ` Rules can read ${quotedList(columns.all)}.`}`,
      );
    const advice = mayBeText
      ? " If this is text, put it in quotes."
      : ` They can read ${quotedList(columns.all)}, and never the gold column.`;
    const message = `There is no column ${quoted(name.value)} that rules can read.`;
    if (word && nearMatch(word, columns.all) === undefined)
      throw new RuleError(name, `${message}${advice} ${needsPairs(name)}`);
    const known = new Set([...columns.all, ...(hasPairs && name.kind === "word" ? PAIR_WORDS.keys() : [])]);
    throw this.explained(misspelling(name, message, [...known], spellName, advice), mayBeText ? name : undefined);
  }
}

function callOf(token: Token, operands: Subject[], hasPairs: boolean): Subject {
  const name = wordOf(token);
  const parameters = FUNCTIONS.get(name)?.parameters;
  if (parameters?.length === operands.length) return { kind: "call", name, operands };
  if (parameters) {
    const usage = `${name}(${parameters.join(", ")})`;
    throw new RuleError(token, `This takes ${counted(parameters.length, "column")}, as in ${usage}.`);
  }
  const forPairs = hasPairs ? [...PAIR_WORDS].flatMap(([word, { takes }]) => (takes ? word : [])) : [];
  const known = [...FUNCTIONS.keys(), ...forPairs];
  const advice = ` There are ${quotedList(known)}.`;
  throw misspelling(token, `There is no function ${quoted(token.value)}.`, known, String, advice);
}

function patternOf(token: Token): Pattern {
  const slash = token.value.lastIndexOf("/");
  const [source, flags] = [token.value.slice(1, slash), token.value.slice(slash + 1)];
  const errorAbout = (why: string): RuleError => new RuleError(token, `This regular expression ${why}.`);
  if (source === "") throw errorAbout("is empty. Write what to find between the slashes");
  if (source.length > limits.patternLength)
    throw errorAbout(`is longer than ${formatCount(limits.patternLength)} characters. Put its phrases in a list`);
  const compiled = attempt(SyntaxError, () => new RegExp(source, flags));
  // With g or y, an expression would remember its place from one row to the next.
  if (compiled instanceof RegExp) return { source, flags: flags.replace(/[dgy]/g, "") };
  const reason = compiled.message.split(": ").at(-1) as string;
  throw errorAbout(
    /^Invalid flags/.test(reason)
      ? `has the unknown flags ${quoted(flags)}. Use i to ignore letter case`
      : `is not valid: ${reason.toLowerCase()}. To find a sign such as ( or + itself, put \\ before it`,
  );
}
