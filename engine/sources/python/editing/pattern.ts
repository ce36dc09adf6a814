// Translates JavaScript's regular expressions for Python's `re`.
import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";
import { InputError } from "../../../core/problem.ts";
import { complement, isSurrogate, type Range, rangesOf, reachesTheEnd, visible } from "./characters.ts";

export interface PythonPattern {
  /** It can stand between r" and ". */
  source: string;
  /** The names of flags in `re`, such as "I". */
  flags: string[];
  /** What Python would answer, as told by a JavaScript expression that is built to behave as it does. */
  test(text: string): boolean;
}

/**
 * - `plain`: keeps `\w`, `\b`, `.`, `$` and the flags, which Python reads a little differently.
 * - `spelled-out`: lists the characters that each of them stands for.
 */
type Style = "plain" | "spelled-out";

/** A part of the pattern in Python, and a JavaScript pattern that behaves as Python would. */
type Spelling = [python: string, emulation: string];
type Atom = AST.Character | AST.CharacterSet | AST.CharacterClass | AST.ExpressionCharacterClass;

const MAX_RANGES = 40;
const MAX_REPEATS = 2 ** 31;
const MAX_GROUPS = 99;
const PYTHON_SETS = { digit: "\\p{Nd}", space: "\\t-\\r\\x1c-\\x1f\\x85\\p{Z}", word: "\\p{L}\\p{N}_" };
const LINE_PART = "[^\\n\\r\\u2028\\u2029]";
/** Unlike JavaScript, Python takes these for forms of "i". */
const TURKISH_I = /[İı]/g;
export const SPLITS_EMOJI = "it counts an emoji as two characters. Add the flag u after the last slash";

export function untranslatable(reason: string): InputError {
  return new InputError(`Python can't match this as the search did: ${reason}, or add the LF to a TypeScript file.`);
}

/** `narrow` may shorten a long list of characters. Throws an InputError for what `re` has no words for. */
export function translate(pattern: RegExp, style: Style, narrow = (ranges: Range[]) => ranges): PythonPattern {
  if (pattern.flags.includes("v")) throw untranslatable("it has no flag v. Use u");
  const { ignoreCase, multiline, unicode } = pattern;
  const isPlain = style === "plain";
  const groups: AST.CapturingGroup[] = [];

  const either = (alternatives: AST.Alternative[]): Spelling =>
    joined(
      alternatives.map(({ elements }) => joined(withWholeCharacters(elements).map(spell))),
      "|",
    );

  function spell(node: AST.Element): Spelling {
    switch (node.type) {
      case "CapturingGroup":
        groups.push(node);
        return joined(["(", either(node.alternatives), ")"]);
      case "Group":
        if (node.modifiers) throw untranslatable("a group has flags of its own. Put them after the last slash");
        return joined(["(?:", either(node.alternatives), ")"]);
      case "Quantifier": {
        if ([node.min, node.max].some((count) => count > MAX_REPEATS && count < Infinity))
          throw untranslatable("a count is too large. Lower it");
        const repeated = spell(node.element);
        const count = node.raw.slice(node.element.raw.length);
        return joined(node.element.type === "Assertion" ? ["(?:", repeated, ")", count] : [repeated, count]);
      }
      case "Backreference":
        return reference(node);
      case "Assertion":
        return assertion(node);
      default:
        if (node.type === "CharacterClass" && !unicode && /[\ud800-\udfff]/.test(node.raw))
          throw untranslatable(SPLITS_EMOJI);
        return (isPlain && plainAtom(node)) || listed(node);
    }
  }

  function reference(node: AST.Backreference): Spelling {
    const group = node.resolved as AST.CapturingGroup;
    const number = groups.indexOf(group) + 1;
    // Where its group took no part in the match, a reference matches in JavaScript and fails in Python.
    const isSet =
      number > 0 && group.parent.type === "Alternative" && group.end <= node.start && node.end <= group.parent.end;
    if (!isSet || number > MAX_GROUPS || (ignoreCase && !isPlain))
      throw untranslatable(`${node.raw} means something else there. Write out what it repeats`);
    return joined([`(?:\\${number})`]);
  }

  function assertion(node: AST.Assertion): Spelling {
    switch (node.kind) {
      case "start":
        if (!multiline) return ["^", "^"];
        return isPlain ? ["^", "(?<![^\\n])"] : joined([`(?<!${LINE_PART})`]);
      case "end":
        if (isPlain) return ["$", multiline ? "(?![^\\n])" : "(?=\\n?$)"];
        return multiline ? joined([`(?!${LINE_PART})`]) : ["\\Z", "$"];
      case "word": {
        const [python, emulation] = isPlain
          ? ["", `[${PYTHON_SETS.word}]`]
          : characterSet(rangesOf("\\w", atomFlags(pattern)));
        const [yes, no] = node.negate ? ["!", "="] : ["=", "!"];
        const edge = (word: string): string => `(?:(?<=${word})(?${no}${word})|(?<!${word})(?${yes}${word}))`;
        // Whether \B matches an empty text depends on Python's version.
        return isPlain && !node.negate ? [node.raw, edge(emulation)] : [edge(python || "\\w"), edge(emulation)];
      }
      default:
        if (node.kind === "lookbehind" && Number.isNaN(widthOf(node.alternatives)))
          throw untranslatable("it looks behind only for text of one length. Change what follows (?<");
        return joined([node.raw.slice(0, node.kind === "lookbehind" ? 4 : 3), either(node.alternatives), ")"]);
    }
  }

  function plainAtom(node: Atom): Spelling | undefined {
    if (node.type === "Character") return character(node.value);
    if (node.type === "CharacterSet") {
      if (node.kind === "any") return [".", pattern.dotAll ? "[^]" : "[^\\n]"];
      return node.kind === "property" ? undefined : [node.raw, `[${node.negate ? "^" : ""}${PYTHON_SETS[node.kind]}]`];
    }
    const members = (node as AST.CharacterClass).elements.map((member): Spelling | undefined => {
      if (member.type === "Character") return classRange([member.value, member.value]);
      if (member.type === "CharacterClassRange") return classRange([member.min.value, member.max.value]);
      const isKnown = member.type === "CharacterSet" && member.kind !== "property" && !member.negate;
      return isKnown ? [member.raw, PYTHON_SETS[member.kind]] : undefined;
    });
    const isWhole = members.length > 0 && members.every((member) => member !== undefined);
    return isWhole ? joined([node.negate ? "[^" : "[", ...members, "]"]) : undefined;
  }

  function listed(node: Atom): Spelling {
    if (node.type === "Character" && (!ignoreCase || (node.value > 0xffff && !unicode))) return character(node.value);
    const atom = node.type === "Character" ? escaped(node.value) : node.raw;
    const all = rangesOf(atom, atomFlags(pattern));
    const ranges = all.length > MAX_RANGES ? narrow(all) : all;
    if (ranges === all && all.length > MAX_RANGES)
      throw untranslatable(`it has no ${node.raw}. List the characters that you mean, as in [a-zé]`);
    return characterSet(ranges);
  }

  const tree = parseRegExpLiteral(pattern).pattern;
  const [source, emulationSource] = either(tree.alternatives);
  const foldsCase = isPlain && ignoreCase;
  // Left to search by itself, it would also try the middle of an emoji.
  const emulation = new RegExp(`^[^]*?(?:${emulationSource})`, foldsCase ? "iu" : "u");
  if (foldsCase && listsTurkishI(emulationSource)) return translate(pattern, "spelled-out", narrow);
  return {
    source,
    flags: isPlain ? [...pattern.flags.replace("u", "").toUpperCase()] : [],
    test: (text) => emulation.test(foldsCase ? text.replace(TURKISH_I, "i") : text),
  };
}

/** Whether a pattern has İ or ı, alone or within a range. Python would then match "i" too. */
function listsTurkishI(emulation: string): boolean {
  return [...emulation.matchAll(/\\u\{(\w+)\}(?:-\\u\{(\w+)\})?/g)].some(
    ([, first, last = first]) => Number.parseInt(first, 16) <= 0x131 && Number.parseInt(last, 16) >= 0x130,
  );
}

function atomFlags({ flags }: RegExp): string {
  return flags.replace("m", "");
}

/** Without the flag u, an emoji is parsed as two characters. */
function withWholeCharacters(elements: AST.Element[]): AST.Element[] {
  const whole: AST.Element[] = [];
  for (const element of elements) {
    const last = whole.at(-1);
    const pair =
      last?.type === "Character" && element.type === "Character" && last.value <= 0xffff && element.value <= 0xffff;
    const value = pair ? (String.fromCharCode(last.value, element.value).codePointAt(0) as number) : 0;
    if (pair && value > 0xffff) whole[whole.length - 1] = { ...last, value };
    else whole.push(element);
  }
  return whole;
}

/** The length of a match in characters, or NaN where it varies. */
function widthOf(alternatives: AST.Alternative[]): number {
  const width = (node: AST.Element): number => {
    if (node.type === "Assertion") return 0;
    if (node.type === "Backreference") return Number.NaN;
    if (node.type === "Quantifier") return node.min === node.max ? node.min * width(node.element) : Number.NaN;
    return "alternatives" in node ? widthOf(node.alternatives) : 1;
  };
  const widths = alternatives.map(({ elements }) =>
    withWholeCharacters(elements).reduce((sum, node) => sum + width(node), 0),
  );
  return new Set(widths).size === 1 ? widths[0] : Number.NaN;
}

function characterSet(ranges: Range[]): Spelling {
  const isNegated = reachesTheEnd(ranges);
  const members = isNegated ? complement(ranges) : ranges;
  if (members.length === 0) return joined([isNegated ? "[\\s\\S]" : "[^\\s\\S]"]);
  const [[first, last]] = members;
  if (!isNegated && members.length === 1 && first === last) return character(first);
  return joined([isNegated ? "[^" : "[", ...members.map(classRange), "]"]);
}

function character(point: number): Spelling {
  if (isSurrogate(point)) throw untranslatable(SPLITS_EMOJI);
  return [visible(String.fromCodePoint(point).replace(/["$()*+.?[\\\]^{|}]/, "\\$&")), `\\u{${point.toString(16)}}`];
}

/** Spells one range of a character class. */
function classRange([first, last]: Range): Spelling {
  const end = (point: number): Spelling => [
    visible(String.fromCodePoint(point).replace(/["&[\\\]^|~-]/, "\\$&")),
    `\\u{${point.toString(16)}}`,
  ];
  return first === last ? end(first) : joined([end(first), "-", end(last)]);
}

/** Spells a character for JavaScript, in a way that works with or without the flag u. */
function escaped(point: number): string {
  return point > 0xffff ? String.fromCodePoint(point) : `\\u${point.toString(16).padStart(4, "0")}`;
}

/** Joins spellings. A part that is a plain string is the same in both languages. */
function joined(parts: (Spelling | string)[], separator = ""): Spelling {
  const side = (at: number): string =>
    parts.map((part) => (typeof part === "string" ? part : part[at])).join(separator);
  return [side(0), side(1)];
}
