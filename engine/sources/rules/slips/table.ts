// What beginners write that the language doesn't take, with what they may have meant.

import { spellText } from "../syntax/spelling.ts";

export interface Slip {
  /** It is sought in a statement's text, where the inside of each quote or regular expression is masked. */
  finds(): RegExp;
  message: string;
  /** A text to replace the match with for each meaning, from the match's groups. */
  meant(groups: Record<string, string>): string[];
}

const WORD = String.raw`(?<![\p{L}\p{N}_])(?!(?:and|or|not|if)\b)[\p{L}_][\p{L}\p{M}\p{N}_.-]*(?![\p{L}\p{M}\p{N}_.-])`;
const NUMBER = String.raw`(?<![\p{L}\d.])-?\p{Sc}?\d[\d.]*%?`;
const SEARCH = "(?:has|have|contains?|includes?)";

/** The parts that a slip's pattern may name in capitals. A space in a pattern stands for any white space. */
const PARTS: Record<string, string> = {
  WORD,
  NUMBER,
  SEARCH,
  TEXT: '"~*"',
  VALUE: `(?:"~*"|${NUMBER})`,
  COLUMN: String.raw`(?:${WORD}\([^()]*\)|${WORD}|\x60~*\x60)`,
  VERB: String.raw`(?:(?:does\s+not\s+|doesn't\s+)?(?:${SEARCH}|(?:starts?|ends?|begins?)\s+with|matches)\b|is\b|[<>!=]=|[<>=])`,
  START: String.raw`(?<=(?:\b(?:if|and|or|not)\s|[(:])\s*)`,
  END: String.raw`(?=\s*(?:$|\)|\b(?:and|or)\b))`,
  /** The rest of one test, as far as the next "and" or "or". */
  REST: String.raw`(?:(?!\b(?:and|or|but)\b)[^()]|\([^()]*\))*?`,
};

function slip(pattern: string, message: string, meant: Slip["meant"]): Slip {
  const source = pattern.replaceAll(" ", String.raw`\s+`).replace(/\b[A-Z]{3,}\b/g, (name) => PARTS[name]);
  // Parsing all the patterns as this file loads would slow the start of every command.
  let compiled: RegExp | undefined;
  const finds = (): RegExp => {
    compiled ??= new RegExp(source, "dgiu");
    return compiled;
  };
  return { finds, message, meant };
}

const { raw } = String;
const RULE = "A rule reads rule NAME: CLASS if CONDITION.";
const COUNT = "To test how long a text is, compare words(text) or length(text) with a number.";
const WHOLE = 'Each side of "and" and "or" is a whole test, which starts with its column.';
const NONE_OF = 'For none of the items, write "none of".';
const SIGNS: Record<string, string> = { more: ">", longer: ">", over: ">", least: ">=", most: "<=", exactly: "=" };
const counts = (unit = ""): string[] => (/^w/i.test(unit) ? ["words"] : unit ? ["length"] : ["words", "length"]);
const inside = (text: string): string => text.slice(1, -1);
const withCommas = (items: string): string => items.replace(/(?<=["'”’\d]),?\s+(?:and|n?or)\s+(?=["'“‘\d])/gi, ", ");

/** Where the parser fails. The first that fits is used. */
export const SYNTAX_SLIPS: Slip[] = [
  // The form of a statement.
  slip(raw`^(?<head>rule \S+\s*:)\s*if (?<test>.+?),? then (?<vote>.+)$`, RULE, ({ head, test, vote }) => [
    `${head} ${vote} if ${test}`,
  ]),
  slip(raw`^if (?<test>.+?),? then (?<vote>.+)$`, RULE, ({ test, vote }) => [`rule unnamed: ${vote} if ${test}`]),
  slip(raw`(?<=^rule \S+\s*:\s*\S.*\s)(?<!\bif\b.*)(?:when|where|whenever)\b`, RULE, () => ["if"]),
  slip(raw`^(?:rule\s*:\s*|rule )?(?<vote>WORD) if\b`, RULE, ({ vote }) => [`rule unnamed: ${vote} if`]),
  slip(raw`^(?<name>WORD)\s*:(?=.*\bif\b)`, RULE, ({ name }) => [`rule ${name}:`]),
  slip(raw`(?<=^rule WORD)(?:\s*(?:=>?|->))? (?<vote>WORD) if\b`, RULE, ({ vote }) => [`: ${vote} if`]),
  slip(raw`(?<=^(?:rule|slice|list) )(?<name>WORD(?: WORD)+)(?=\s*[:=])`, "A name has no spaces.", ({ name }) => [
    name.replace(/\s+/g, "_"),
  ]),
  slip(raw`(?<=^list WORD)\s*:`, 'A list reads list NAME = "one", "two".', () => [" ="]),
  slip(raw`(?<!\S)(?:\/\/|--)`, "A comment starts with #.", () => ["#"]),
  slip(raw`\s*[;.]$`, "A statement ends without a sign.", () => [""]),

  // Signs and calls of programming languages.
  slip(raw`\s*(?:&&?|\bbut\b)\s*`, 'Tests are joined by "and" and "or".', () => [" and "]),
  slip(raw`\s*\|\|?\s*`, 'Tests are joined by "and" and "or".', () => [" or "]),
  slip(raw`START!(?!=)\s*`, 'To turn a test around, put "not" first.', () => ["not "]),
  slip(
    raw`=\s*(?<sign>[<>])|(?<apart>[<>!]) =`,
    "Write <=, >= and != in that order, without a space.",
    ({ sign, apart }) => [`${sign ?? apart}=`],
  ),
  slip("(?<sign>[=!])==", "The signs for equal and unequal are = and !=.", ({ sign }) => [sign === "=" ? "=" : "!="]),
  slip(
    raw`(?:row\.)?(?<column>[\p{L}\p{N}_]+)\.(?<verb>contains|includes|has|starts_?with|ends_?with)\((?<item>TEXT)\)`,
    'A test is written without a dot, as in text contains "free".',
    ({ column, verb, item }) => [`${column} ${verb.toLowerCase().replace(/_?with/, " with")} ${item}`],
  ),

  // Ranges and counts.
  slip(
    raw`(?<column>COLUMN) (?:is )?between (?<low>VALUE) and (?<high>VALUE)`,
    "A range is two comparisons. Choose whether it includes its ends.",
    ({ column, low, high }) => ["=", ""].map((is) => `(${column} >${is} ${low} and ${column} <${is} ${high})`),
  ),
  slip(
    raw`(?<first>VALUE\s*[<>]=?\s*(?<column>COLUMN))\s*(?<second>[<>]=?\s*VALUE)`,
    "A range is two comparisons.",
    ({ first, column, second }) => [`(${first} and ${column} ${second})`],
  ),
  slip(
    raw`(?<column>COLUMN) (?:is |SEARCH )?(?:(?<order>more|fewer|less|longer|shorter) than|(?:at )?(?<limit>least|most|over|under|exactly)) (?<number>NUMBER)(?: (?<unit>words?|characters?|chars|letters))?`,
    COUNT,
    ({ column, order, limit, number, unit }) =>
      counts(unit).map((count) => `${count}(${column}) ${SIGNS[(order ?? limit).toLowerCase()] ?? "<"} ${number}`),
  ),
  slip(
    raw`(?<column>COLUMN)\s*(?<test>[<>=]=?\s*NUMBER) (?<unit>words?|characters?|chars|letters)\b`,
    COUNT,
    ({ column, test, unit }) => counts(unit).map((count) => `${count}(${column}) ${test}`),
  ),
  slip(
    raw`(?:number of )?(?<unit>word|char)(?:s|acters?)? (?:count )?(?:of|in) (?<column>COLUMN)`,
    COUNT,
    ({ unit, column }) => counts(unit).map((count) => `${count}(${column})`),
  ),
  slip(raw`\blength of (?<column>COLUMN)`, COUNT, ({ column }) => counts().map((count) => `${count}(${column})`)),
  slip(raw`\b(?:word count|number of words)\b`, COUNT, () => ["words(text)"]),
  slip(raw`START(?<column>COLUMN) length\b`, COUNT, ({ column }) => counts().map((count) => `${count}(${column})`)),

  // Items.
  slip(
    raw`START(?<test>COLUMN SEARCH) (?<a>VALUE) (?<first>and|or) (?<b>VALUE) (?!\k<first>)(?<second>and|or) (?<c>VALUE)END`,
    'These items have both "and" and "or". Choose which two belong together.',
    ({ test, a, first, b, second, c }) => [
      `(${test} ${a} ${first} ${b}) ${second} ${test} ${c}`,
      `${test} ${a} ${first} (${test} ${b} ${second} ${c})`,
    ],
  ),
  slip(
    raw`(?<=(?:\bnot |n't )(?:COLUMN )?SEARCH )(?<items>VALUE(?:,? (?:and )?VALUE)+)`,
    'After "not", this may mean that none of the items is there, or that one at least is missing.',
    ({ items }) => ["any", "all"].map((quantity) => `${quantity} of ${withCommas(items)}`),
  ),
  slip(
    raw`(?<=SEARCH )all of (?<items>VALUE(?:,? (?:or )?VALUE)+)`,
    'This has both "all of" and "or". Choose one.',
    ({ items }) => ["any", "all"].map((quantity) => `${quantity} of ${withCommas(items)}`),
  ),
  slip(
    raw`(?<=(?:\b(?:with|is|equals|in)|(?<![!<>])=)\s*VALUE(?:,\s*VALUE)*,? )and(?= VALUE\s*END)`,
    "No cell passes this test for two items at once.",
    () => ["or"],
  ),
  slip(
    raw`(?<sign>is not|!=|==?|\bis)\s*(?<items>\(?VALUE(?:, VALUE|,TEXT)+\)?)`,
    'To compare a cell with several values, write "in".',
    ({ sign, items }) => [`${/!|not/i.test(sign) ? "not in" : "in"} ${items}`],
  ),
  slip(
    raw`(?<=SEARCH |with )(?<quantity>any|all|none)(?=\s*(?:\(|VALUE)| (?!of\b)WORD)`,
    'The "of" is missing.',
    ({ quantity }) => [`${quantity} of`],
  ),
  slip(
    raw`(?<=SEARCH |with )(?:(?:at least )?one of|either(?: of)?)\b`,
    'For one of several items, write "any of".',
    () => ["any of"],
  ),
  slip(raw`(?<=SEARCH )(?:both|each|every one)(?: of)?\b`, 'For every item, write "all of".', () => ["all of"]),
  slip(raw`(?<=SEARCH )(?:no|not|neither of)(?= \S)`, NONE_OF, () => ["none of"]),
  slip(
    raw`\b(?:SEARCH|mentions|says) (?:the |a )?(?:words?|phrases?)(?= TEXT)`,
    '"has" finds whole words and phrases, with nothing before the quotes.',
    () => ["has"],
  ),
  slip(
    raw`(?<!\bllm )\b(?:mentions|says)(?= TEXT)`,
    '"has" finds whole words, and "contains" finds parts of words too.',
    () => ["has", "contains"],
  ),
  slip(raw`\b(?<verb>starts|ends|begins)(?= TEXT)`, 'The "with" is missing.', ({ verb }) => [`${verb} with`]),
  slip(raw`\bisn't(?= (?:empty|like)\b)`, 'Write "is not" here.', () => ["is not"]),
  slip(raw`START(?<column>COLUMN) (?<not>not )?empty\b`, 'The "is" is missing.', ({ column, not = "" }) => [
    `${column} is ${not}empty`,
  ]),
  slip(raw`\bmatch(?:es)? r?(?<item>TEXT)`, '"matches" takes a regular expression between slashes.', ({ item }) => [
    `matches /${inside(item).replace(/\\?\//g, "\\/")}/i`,
    `contains ${item}`,
  ]),
  slip(raw`\b(?:SEARCH|is)(?= \/[^/]+\/)`, 'A regular expression follows "matches".', () => ["matches"]),
  slip("(?<first>TEXT) (?<second>TEXT)", "Items have a comma between them.", ({ first, second }) => [
    `${first}, ${second}`,
  ]),
  slip(raw`(?<=SEARCH )(?:neither )?(?<items>TEXT(?: nor TEXT)+)`, NONE_OF, ({ items }) => [
    `none of ${withCommas(items)}`,
  ]),
  slip(raw`\b(?:lacks|excludes|without|is without)(?= TEXT)`, NONE_OF, () => ["has none of", "contains none of"]),
  slip(raw`\b(?<verb>starts|ends|begins) (?:in|on|by)\b`, 'The word here is "with".', ({ verb }) => [`${verb} with`]),
  slip(raw`\b(?:is about|means|talks about)(?= TEXT)`, 'To compare by meaning, write "is like".', () => ["is like"]),
  slip(raw`\bis not (?<verb>SEARCH)\b`, 'To turn a search around, write "does not".', ({ verb }) => [
    `does not ${verb.replace(/^has$/i, "have").replace(/s$/i, "")}`,
  ]),
  slip(raw`\b(?<verb>SEARCH) (?:an?|the)(?= TEXT)`, "Nothing stands between the verb and the quotes.", ({ verb }) => [
    verb,
  ]),
  slip(
    raw`(?<=(?:SEARCH|with|of|in) )(?<words>WORD(?:,\s*WORD)+)END`,
    "Each item goes in its own quotes.",
    ({ words }) => [words.replace(/[^\s,]+/g, '"$&"')],
  ),
  slip(
    raw`(?<=SEARCH |with )(?!(?:any|all|none|file) )(?<item>[^\s"\x60,()]+)END`,
    "Text goes in quotes.",
    ({ item }) => [spellText(item)],
  ),
  slip(
    raw`(?<=SEARCH |with )(?!(?:any|all|none|file)\b)(?<words>WORD(?: WORD)+)END`,
    "Text goes in quotes.",
    ({ words }) => [`"${words}"`],
  ),

  // Tests that aren't joined.
  slip(raw`\b(?:unless|except(?: if| when)?)\b`, 'To leave rows out, write "and not".', () => ["and not"]),
  slip(raw`(?<=VALUE),? (?=COLUMN VERB)`, 'Tests are joined by "and" and "or".', () => [" and ", " or "]),
  slip(
    raw` (?:else|otherwise) .+$`,
    "A rule abstains where its condition doesn't hold. Write another rule for those rows.",
    () => [""],
  ),

  // Tests that lack their column.
  slip(
    raw`(?<first>START(?<column>COLUMN)\s*VERB\s*REST (?:and|or) (?:not )?)(?<second>VERB)`,
    WHOLE,
    ({ first, column, second }) => [`${first}${column} ${second}`],
  ),
  slip(
    raw`(?<first>START(?<test>COLUMN\s*VERB)\s*REST (?:and|or) (?:not )?)(?<item>VALUE)END`,
    WHOLE,
    ({ first, test, item }) => [`${first}${test} ${item}`],
  ),
  slip(
    raw`START(?:the text )?(?<verb>VERB)(?=\s*(?:VALUE|\/|(?:any|all|none|like)\b))`,
    "A test starts with its column.",
    ({ verb }) => [`text ${verb}`],
  ),
  slip("START(?<item>TEXT)END", 'A test has a column and a verb, as in text has "free".', ({ item }) => [
    `text has ${item}`,
  ]),
];

/** Where the statement parses, but a name is no column, list or function. */
export const NAME_SLIPS: Slip[] = [
  slip(
    raw`(?<item>TEXT) (?:is )?(?<not>not )?in (?:row\.)?(?<column>COLUMN)`,
    "The column comes first.",
    ({ item, not = "", column }) => ["contains", "has"].map((verb) => `${not}${column} ${verb} ${item}`),
  ),
  slip(raw`\b(?:len|size|chars|characters)(?=\()`, COUNT, () => ["length"]),
  slip(raw`\b(?:word_?count|count_?words|num_?words|count)(?=\()`, COUNT, () => ["words"]),
  slip(raw`(?:row\.)?(?<column>[\p{L}\p{N}_]+)\.(?:length|len|size)\b`, COUNT, ({ column }) => [`length(${column})`]),
  slip(raw`START(?:length|len|size)(?=\s*[<>=])`, COUNT, () => counts().map((count) => `${count}(text)`)),
  slip(raw`START(?:characters|chars)(?=\s*[<>=])`, COUNT, () => ["length(text)"]),
  slip(raw`START(?:word_?count|num_?words|n_words)(?=\s*[<>=])`, COUNT, () => ["words(text)"]),
  slip(raw`START(?:it|this)(?= )`, 'The column with a row\'s text is called "text".', () => ["text"]),
  slip(raw`\brow\.(?<column>WORD)`, 'A column is named without "row.".', ({ column }) => [column]),
  slip(
    raw`(?<sign>is not|isn't|!=|==?|\bis)\s*(?:null|none|nan|blank|missing|empty)END`,
    'To find cells with nothing in them, write "is empty".',
    ({ sign }) => [/!|n/i.test(sign) ? "is not empty" : "is empty"],
  ),
];
