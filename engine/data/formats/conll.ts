// CoNLL's columns: a token on each line with its tag last, and an empty line after each sentence.
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { readText } from "../files/bytes.ts";
import { LINE_END } from "../files/decode.ts";
import { withGold } from "../gold/with-gold.ts";
import { findTokens, isTag, isTagOrUnknown, joinTokens, spansOfTags, untypedClass } from "../spans/iob.ts";
import { fieldsOf, type Table } from "../table.ts";
import type { FileFormat, TextSource } from "./format.ts";

interface Token {
  cells: string[];
  line: number;
}

interface Sentence {
  tokens: Token[];
  /** From the comments `# id = …` and `# text = …`. */
  id?: string;
  text?: string;
}

const NOTE = /^#\s*(sent_id|id|text)\s*=\s?(.*)$/s;
const QUOTED = /^"(.+)"$/;
const HEADER = /^(?:words?|tokens?)\s.*\b(?:tags?|labels?|ner|ner_tags?)\s*$/i;

export const conll: FileFormat = {
  extension: /\.(?:conll(?:03|2003)?|iob2?|bio|bilou|biluo|bioes|iobes|bmes)(?:\.txt)?$/,
  read: async (source) => readConll(await readText(source), source),
};

/** Whether a file starts like CoNLL. Most such files are named `.txt` or `.tsv`. */
export function startsLikeConll(start: string): boolean {
  // The last line may be cut short.
  const tokens = sentencesOf(start.replace(/[^\r\n]*$/, "")).flatMap((sentence) => sentence.tokens);
  const at = tagColumnOf(tokens);
  const tagged = tokens.filter(({ cells }) => cells.length > 1 && isTag(cells.at(at) ?? ""));
  return tagged.length > tokens.length / 2 && tokens.every(({ cells }) => cells[0].split(" ").length <= 3);
}

function readConll(content: string, { file, options }: TextSource): Table {
  if (options.task !== "spans")
    throw new InputError('A CoNLL file has tags on its tokens. To learn them, set "task": "spans" in lflens.json.', {
      file,
    });
  const sentences = sentencesOf(content);
  const all = sentences.flatMap(({ tokens }) => tokens);
  const tagAt = all.some(({ cells }) => cells.length > 1) ? tagColumnOf(all) : undefined;
  // GermEval and Universal NER number their tokens in a first column.
  const isNumbered = sentences.every(({ tokens }) =>
    tokens.every(({ cells }, at) => cells.length > 2 && cells[0] === String(at + 1)),
  );
  const wordOf = ({ cells }: Token): string => cells[isNumbered ? 1 : 0];
  const tagOf = ({ cells, line }: Token): string => {
    const tag = cells.length > 1 ? cells.at(tagAt as number) : undefined;
    if (tag !== undefined && isTagOrUnknown(tag)) return tag;
    throw new InputError(
      `${tag === undefined ? "This line lacks its token or its tag" : `${quoted(tag)} is no tag`}. Each line has a token and then a tag such as O, B-PER or I-PER, and an empty line ends a sentence.`,
      { file, line },
    );
  };

  const rows = sentences.map(({ id = null, text: given, tokens: lines }) => {
    const words = lines.map(wordOf);
    const found = given === undefined ? undefined : findTokens(words, given);
    const { text, tokens } = found ? { text: given as string, tokens: found } : joinTokens(words);
    return {
      id,
      text,
      spans: tagAt === undefined ? null : spansOfTags(lines.map(tagOf), tokens, untypedClass(options)),
    };
  });
  const { id, text } = fieldsOf(options);
  const hasIds = rows.some((row) => row.id !== null) || options.fields?.id !== undefined;
  const table: Table = {
    file,
    columns: hasIds ? [id, text] : [text],
    records: rows.map((row) => (hasIds ? [row.id, row.text] : [row.text])),
    lineOf: (record) => sentences[record]?.tokens[0].line,
    isTokenised: sentences.every((sentence) => sentence.text === undefined),
    problems: [],
  };
  const gold = rows.map(({ spans }) => spans);
  return tagAt === undefined ? table : withGold(table, gold, options);
}

function sentencesOf(content: string): Sentence[] {
  const sentences: Sentence[] = [];
  let open: Sentence = { tokens: [] };
  for (const [index, line] of content.split(LINE_END).entries()) {
    const cells = cellsOf(line);
    const note = NOTE.exec(line);
    if (cells.length === 0 || cells[0] === "-DOCSTART-") {
      if (open.tokens.length > 0) open = { tokens: [] };
    } else if (note) open[note[1] === "text" ? "text" : "id"] = note[2];
    else if (open.tokens.length > 0 || !isRemark(line, cells, sentences.length === 0)) {
      if (open.tokens.length === 0) sentences.push(open);
      open.tokens.push({ cells, line: index + 1 });
    }
  }
  return hasTagsFirst(sentences.flatMap(({ tokens }) => tokens)) ? sentences.map(withTagsLast) : sentences;
}

/** MIT's corpora of movies and restaurants have the tag before the token. */
function hasTagsFirst(tokens: Token[]): boolean {
  const pairs = tokens.filter(({ cells }) => cells.length === 2);
  const [first, last] = [0, 1].map((at) => pairs.filter(({ cells }) => isTag(cells[at])).length);
  return first > last && first > tokens.length / 2;
}

function withTagsLast(sentence: Sentence): Sentence {
  return { ...sentence, tokens: sentence.tokens.map(({ cells, line }) => ({ cells: cells.toReversed(), line })) };
}

/** A comment or a header above a sentence. `#` is also a token, but then it has a tag. */
function isRemark(line: string, cells: string[], isAtTop: boolean): boolean {
  return (/^#\s|^##|^#\S*\s*=/.test(line) || (isAtTop && HEADER.test(line))) && !cells.slice(1).some(isTag);
}

/** A token may hold a space if tabs separate the columns. A lone `O` behind white space tags a token that is white space. */
function cellsOf(line: string): string[] {
  const trimmed = line.trim();
  if (trimmed === "") return [];
  if (/^\s/.test(line) && isTag(trimmed)) return [" ", trimmed];
  const cells = trimmed.split(trimmed.includes("\t") ? / *\t[\t ]*/ : / +/);
  // A spreadsheet may have saved the file with commas or semicolons, and with quotes.
  const saved = cells.length === 1 ? /^(.+)[,;]("?(?:O|[BILUESM]-[^,;]+)"?)$/.exec(trimmed)?.slice(1) : undefined;
  const hasQuotes = saved !== undefined || cells.every((cell) => QUOTED.test(cell));
  return hasQuotes ? (saved ?? cells).map((cell) => QUOTED.exec(cell)?.[1].replaceAll('""', '"') ?? cell) : cells;
}

/**
 * The tags' place, counted from the end. It is the last column of tags, since CoNLL-2003 has chunks before its entities,
 * unless that holds only the inner ones of nested entities, as in GermEval.
 */
function tagColumnOf(tokens: Token[]): number {
  const width = tokens[0]?.cells.length ?? 0;
  const places = Array.from({ length: Math.max(0, width - 1) }, (_, back) => -1 - back);
  const count = (at: number, holds: (tag: string) => boolean): number =>
    tokens.filter(({ cells }) => holds(cells.at(at) ?? "")).length;
  const [last = -1, before] = places.filter((at) => count(at, isTag) > tokens.length / 2);
  const hasChunks = before !== undefined && count(before, (tag) => /^.-(?:NP|VP|PP|NC|VC|PC)$/.test(tag)) > 0;
  const isOutside = (tag: string): boolean => tag === "O";
  return before !== undefined && !hasChunks && count(before, isOutside) < count(last, isOutside) ? before : last;
}
