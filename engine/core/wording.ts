// Helpers that put numbers and names into messages. The editor's client uses them too.
import { closest, distance } from "fastest-levenshtein";

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** An estimate, so it is rounded to two digits. */
export function describeTokens(count: number): string {
  return `about ${counted(Number(count.toPrecision(2)), "token")}`;
}

export function percent(share: number, decimals = 1): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

/** A term of some log odds, with its sign. It is empty where it would round to 0. */
export function formatTerm(logOdds: number): string {
  return Math.abs(logOdds) < 0.005 ? "" : `${logOdds < 0 ? "−" : "+"}${Math.abs(logOdds).toFixed(2)}`;
}

const UNITS_OF_TIME = { h: 3600, min: 60, s: 1, ms: 1e-3, µs: 1e-6 };

/** Rounds to two digits, as in `20 ms`. */
export function formatDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS_OF_TIME).find(([, each]) => seconds >= each) ?? ["µs", 1e-6];
  return `${Number((seconds / size).toPrecision(2))} ${unit}`;
}

export function withInterval({ value, low, high }: { value: number; low: number; high: number }): string {
  return `${percent(value)} (${Math.round(100 * low)}–${Math.round(100 * high)})`;
}

/** The start of a text, on one line and without control characters. */
export function excerpt(text: string, length = 80): string {
  const line = text
    .slice(0, 4 * length)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const characters = [...line];
  return characters.length > length || text.length > 4 * length ? `${characters.slice(0, length).join("")}…` : line;
}

const SHORT_NAME = 32;

/** Shortens names for a chart's axis. A long one loses its middle or, where that is what tells it apart, its ends. */
export function shortNames(names: readonly string[]): string[] {
  const half = SHORT_NAME / 2;
  const spelled = names.map((name) => [...excerpt(name, name.length)]);
  const ends = spelled.map((name) =>
    (name.length > SHORT_NAME ? [...name.slice(0, half - 1), "…", ...name.slice(-half)] : name).join(""),
  );
  const short = spelled.map((name, place) => {
    const alike = spelled.filter((_, other) => ends[other] === ends[place]);
    const parting = name.findIndex((character, at) => alike.some((other) => other[at] !== character));
    return parting < 0 ? ends[place] : `…${name.slice(parting - half / 2, parting + half).join("")}…`;
  });
  return short.map((name, place) => (short.indexOf(name) === short.lastIndexOf(name) ? name : `${name} #${place + 1}`));
}

/** Lets a name such as `card_payment_fee` or `cardPaymentFee` wrap between its words, and not within one. */
export function withBreaks<Break>(name: string, makeBreak: () => Break): (string | Break)[] {
  const words = name.split(/(?<=[_./])(?=\p{L})|(?<=\p{Ll})(?=\p{Lu})/u);
  return words.flatMap((word, at) => (at > 0 ? [makeBreak(), word] : [word]));
}

/** The width of the widest text in a monospaced font, in ems. East Asian scripts and emoji take about two places. */
export function widestInEms(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, 0.61 * text.replace(/[\u2e80-\u{10ffff}]/gu, "..").length), 0);
}

const LONGEST_NAME_IN_A_CONFLICT = 200;

/** What a cell of a heat map of conflicts stands for. */
export function describeConflict(pair: {
  a: string;
  b: string;
  rows: number;
  gold: { rows: number; a: number; b: number } | null;
  kinds?: Record<string, number>;
}): string {
  const { a, b, rows, gold, kinds = {} } = pair;
  const [first, second] = [a, b].map((name) => excerpt(name, LONGEST_NAME_IN_A_CONFLICT));
  const byGold = gold
    ? `Of ${formatCount(gold.rows)} with gold, ${first} is right on ${formatCount(gold.a)} and ${second} on ${formatCount(gold.b)}.`
    : "No gold says which is right.";
  const byKind = Object.entries(kinds).map(([kind, count]) => `${formatCount(count)} on ${kind}`);
  return `${first} and ${second} disagree on ${counted(rows, "row")}${byKind.length > 0 ? `: ${byKind.join(", ")}` : ""}.\n${byGold}`;
}

export function quoted(text: string): string {
  return `"${excerpt(text)}"`;
}

export function quotedList(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most).map(quoted).join(", ");
  return names.length > most ? `${shown} and ${formatCount(names.length - most)} more` : shown;
}

export function nearest(word: string, known: readonly string[]): string {
  const folded = known.map(foldName);
  return known[folded.indexOf(closest(foldName(word), folded))];
}

/** A sentence to append to a message, or nothing where no known word is close. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const guess = nearest(word, known);
  return distance(foldName(word), foldName(guess)) <= Math.ceil(word.length / 3)
    ? ` Did you mean ${quoted(guess)}?`
    : "";
}

/** The form in which names of columns and classes are compared. */
export function foldName(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}

/** Returns `name`, or `name_2`, `name_3`… where that is taken, and marks the result as taken. */
export function claimName(name: string, taken: Set<string>): string {
  let free = name;
  for (let suffix = 2; taken.has(free); suffix++) free = `${name}_${suffix}`;
  taken.add(free);
  return free;
}

/** Orders by code unit, which is the same in every locale. */
export function compareNames(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function describeEntity(entity: {
  id: string;
  type: string;
  text: string;
  mentions: readonly unknown[];
}): string {
  const { id, type, text, mentions } = entity;
  const details = [
    type,
    foldName(id) !== foldName(text) && id,
    mentions.length > 1 && counted(mentions.length, "mention"),
  ];
  return [text, ...details.filter(Boolean)].join(" · ");
}

/** The `most` wrong cells of a confusion matrix that have the most rows, each as its gold, its label and its count. */
export function commonestConfusions(
  classes: readonly string[],
  cells: readonly { gold: number; label: number | null; rows: number }[],
  most: number,
): string[][] {
  return cells
    .filter(({ gold, label }) => gold !== label)
    .sort((a, b) => b.rows - a.rows)
    .slice(0, most)
    .map(({ gold, label, rows }) => [classes[gold], label === null ? "no label" : classes[label], formatCount(rows)]);
}
