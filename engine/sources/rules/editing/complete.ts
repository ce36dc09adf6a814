import { namesIn } from "../../../analysis/answers.ts";
import { STRUCTURE_TESTS } from "../../../core/pairs/structure.ts";
import { hasPlace } from "../../../data/row-kinds/pair.ts";
import { asPair } from "../../../data/rows.ts";
import {
  ANY_MENTIONS,
  PAIR_KEYWORDS,
  PAIR_WORDS,
  SAME_SENTENCE,
  SIDES,
  STRUCTURE_WORDS,
} from "../syntax/pair-words.ts";
import { parse } from "../syntax/parser.ts";
import { spellClass, spellName } from "../syntax/spelling.ts";
import { type Extent, isName, type Role, type Token, wordOf } from "../syntax/tokens.ts";
import type { Expected } from "../syntax/tree.ts";
import {
  DEPENDENCY_VERBS,
  FUNCTIONS,
  KEYWORDS,
  QUESTION_KEYWORDS,
  SPAN_KEYWORDS,
  SPAN_LABELS,
  STATEMENT_KEYWORDS,
} from "../syntax/vocabulary.ts";
import type { RuleDocument, RuleProject } from "./document.ts";
import { type Snippet, snippetsFor } from "./snippets.ts";

interface Completion {
  role: Role;
  label: string;
  /** The text to insert. */
  code: string;
  meaning?: string;
}

interface Completions {
  /** The half-typed word that a completion replaces. */
  replaced: Extent;
  items: Completion[];
  /** They come only where a statement may start, on a line that has nothing else. */
  snippets: Snippet[];
}

/** Keywords that are always followed by a second one, and so are completed with it. */
const TWO_WORD_KEYWORDS = new Map(
  Object.entries({
    any: "any of",
    all: "all of",
    starts: "starts with",
    ends: "ends with",
    at: "at least",
    "llm says": "llm says yes to",
    yes: "yes to",
    no: "no to",
  }),
);

const SEARCHES = ["name in", "match of", "word after"];

/** What is offered for each word of a rule that finds spans. */
const SPAN_PHRASES = new Map(
  Object.entries({
    "for each": SEARCHES.map((search) => `for each ${search}`),
    each: SEARCHES.map((search) => `each ${search}`),
    name: ["name in"],
    match: ["match of"],
    word: ["word after"],
    words: ["words after"],
    after: ["after"],
    "with exact case": ["with exact case"],
    exact: ["exact case"],
    case: ["case"],
  }),
);

/** Each phrase for pairs, with the keyword whose explanation it shows. */
const PAIR_PHRASES = new Map([
  [SAME_SENTENCE, "same"],
  [ANY_MENTIONS, "mentions"],
  ...Object.keys(STRUCTURE_TESTS).map((phrase) => [phrase, phrase.split(" ")[1]] as const),
]);

/** Lists what may stand at an offset. */
export function completeRule(document: RuleDocument, offset: number, project: RuleProject | undefined): Completions {
  const touched = document.tokens.find(({ kind, start, end }) => kind !== "symbol" && start < offset && offset <= end);
  // A quote that is never closed has swallowed the rest of its line.
  const replaced = {
    start: touched?.start ?? offset,
    end: touched && touched.kind !== "unclosed" ? touched.end : offset,
  };
  const { words, roles } = expectedAfter(document.text.slice(0, replaced.start));
  const findsSpans = project?.answers.shape === "spans";
  const named = (role: Role, names: string[], spell = spellName): Completion[] =>
    names.map((label) => ({ role, label, code: spell(label) }));
  const completionsOf = (role: Role): Completion[] => {
    if (role === "class") {
      const special = [...(findsSpans ? SPAN_LABELS : [])].map(([label, meaning]) => ({
        role,
        label,
        code: label,
        meaning,
      }));
      return [...named(role, project ? namesIn(project.answers) : [], spellClass), ...special];
    }
    if (role === "column") return named(role, project?.columns.all ?? []);
    if (role === "list") return named(role, document.declaredNames("list"));
    if (role === "lf") return named(role, document.lfNames(project));
    const functions = [...FUNCTIONS].map(([label, { meaning }]) => ({ role, label, code: label, meaning }));
    return project?.hasPairs ? [...functions, ...pairCompletions(project)] : functions;
  };
  const keywords = [...new Set(words)].flatMap((word): Completion | Completion[] => {
    if (findsSpans && SPAN_PHRASES.has(word))
      return (SPAN_PHRASES.get(word) as string[]).map((label) => {
        const meaning = SPAN_KEYWORDS.get(label.split(" ").findLast((each) => SPAN_KEYWORDS.has(each)) as string);
        return { role: "keyword", label, code: label, meaning };
      });
    if (word in STRUCTURE_TESTS && !(project && hasStructure(project))) return [];
    const forPairs = project?.hasPairs ? PAIR_KEYWORDS.get(PAIR_PHRASES.get(word) ?? word) : undefined;
    const [label, meaning] = [
      TWO_WORD_KEYWORDS.get(word) ?? word,
      KEYWORDS.get(word) ?? forPairs ?? QUESTION_KEYWORDS.get(word) ?? STATEMENT_KEYWORDS.get(word),
    ];
    return meaning ? { role: "keyword", label, code: label, meaning } : [];
  });
  const all = [...[...new Set(roles)].flatMap(completionsOf), ...keywords];
  const isLineFree = /^[^\S\r\n]*(?:$|[\r\n#])/.test(document.text.slice(replaced.end));
  const startsStatement = words.includes("slice") && isLineFree && fitsInto(touched, "keyword");
  return {
    replaced,
    items: all.filter(({ role }) => fitsInto(touched, role)),
    snippets: startsStatement ? snippetsFor(project) : [],
  };
}

/** `a` and `b` are left out, since they are offered as columns. A word that is also a column's name needs brackets. */
function pairCompletions(project: RuleProject): Completion[] {
  const { columns } = project;
  return [...PAIR_WORDS].flatMap(([word, { meaning, takes }]): Completion | [] => {
    if (SIDES.some((side) => side === word) || (STRUCTURE_WORDS.has(word) && !hasStructure(project))) return [];
    const label = takes !== "side" && columns.find(word) !== undefined ? `${word}()` : word;
    return { role: "function", label, code: label, meaning };
  });
}

function hasStructure({ hasPairs, rows }: RuleProject): boolean {
  return hasPairs && rows.specimens.some((row) => hasPlace(asPair(row)));
}

function fitsInto(touched: Token | undefined, role: Role): boolean {
  if (!touched || touched.kind === "word") return true;
  if (touched.kind === "comment" || touched.raw.startsWith("/")) return false;
  return touched.raw.startsWith("`") ? role !== "keyword" && role !== "function" : role === "class";
}

/** Parses the text before the cursor, and returns what the parser looked for at its end. */
function expectedAfter(text: string): Expected {
  const { tokens, statements } = parse(text);
  const lineStart = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
  const onLine = tokens.filter(({ start }) => start >= lineStart);
  const last = statements.at(-1);
  const next = last?.next ?? { words: [], roles: [] };
  if (onLine.at(-1)?.kind === "comment") return { words: [], roles: [] };
  if (onLine.length === 0) {
    const goesOn = last?.error !== undefined && lineStart < text.length && next.words.length + next.roles.length > 0;
    return goesOn ? next : { words: ["rule", "list", "slice", ...next.words], roles: ["lf", ...next.roles] };
  }
  // The parser takes a last "like" for a column's name, but here the phrase is still to come.
  if (
    /^is (?:not )?like$/.test(
      onLine
        .slice(wordOf(onLine.at(-2)) === "not" ? -3 : -2)
        .map(wordOf)
        .join(" "),
    )
  )
    return { words: ["any", "file"], roles: ["list"] };
  const isLoneName = onLine.length === 1 && isName(onLine[0]) && onLine[0].role === undefined;
  return isLoneName ? { words: [...DEPENDENCY_VERBS.keys(), ...next.words], roles: [] } : next;
}
