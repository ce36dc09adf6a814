// Decides a column's notation for all files at once. What the cells leave open is never guessed.
import { describeLocation, type Problem, problem } from "../../problem.ts";
import { quoted } from "../../wording.ts";
import type { Reading } from "../column-types.ts";
import { dateOrders } from "./dates.ts";
import type { DateNotation, Notation, NotationName, NumberNotation, UnclearNotation } from "./notation.ts";
import { type DecimalMark, isCurrency } from "./numbers.ts";
import { joinTraits, type Trait, type Traits, type Witness } from "./traits.ts";

export interface Evidence {
  column: string;
  /** These decide what the column holds. */
  corpus: Traits;
  /** Of `dev` and `test`. They help to decide how it is spelled. */
  labelled: Traits;
  /** The decimal marks that the corpus's other columns show. */
  marksBeside: DecimalMark[];
  reading: Reading;
  /** Whether its files tell numbers from text, as CSV does not. */
  isTyped: boolean;
  setting?: NotationName;
}

/** `why` follows the column's name, and ends with what to change in the data. */
interface Doubt {
  why: string;
  choices: NotationName[];
}

const NAME_OF_DATES = /date|datum|fecha|day$|time$|since|due$|born|ed(?:[_ ]?(?:at|on))?$/i;
const MARKS = { "decimal-point": ".", "decimal-comma": "," } as const;

const countOf = (traits: Traits, ...names: Trait[]): number =>
  names.reduce((total, name) => total + (traits[name]?.count ?? 0), 0);
const traitsLike = (traits: Traits, start: string): Trait[] =>
  (Object.keys(traits) as Trait[]).filter((trait) => trait.startsWith(`${start} `));
const unitsIn = (traits: Traits): string[] => traitsLike(traits, "unit").map((trait) => trait.slice("unit ".length));
const cite = ({ cell, location }: Witness): string => `${quoted(cell)} (${describeLocation(location)})`;

/** Nothing for a column without values. */
export function chooseNotation(evidence: Evidence): Notation | undefined {
  const { corpus, labelled, setting, reading } = evidence;
  if (setting === "text") return { kind: "text", examples: [], hasNumbers: true };
  const all = joinTraits([corpus, labelled]);
  const kind = setting ? (setting in MARKS ? "number" : "date") : kindOf(corpus);
  if (!kind) {
    const example = corpus.text ?? corpus.code ?? corpus.number ?? corpus.date ?? corpus.clock;
    return example && { kind: "text", examples: [example.cell], hasNumbers: countOf(corpus, "number", "code") > 0 };
  }
  const units = unitsIn(all).map((unit) => (all[`unit ${unit}`] as Witness).cell);
  if (kind === "number" && units.length > 1 && !setting)
    return { kind: "text", examples: units.slice(0, 2), hasNumbers: false };
  const notation = kind === "number" ? numbersOf(evidence, all) : datesOf(evidence, all, kind === "clock");
  if ("why" in notation) return unclear(evidence.column, kind === "number" ? "numbers" : "dates", notation);
  // Rows hold an empty number as null already, and an empty date as "", which would be before every other.
  const hasMissing = "missing" in all || (kind !== "number" && "blank" in all);
  const values = countOf(all, kind) + (setting === "serial-days" ? countOf(all, "number") : 0);
  const hasText = countOf(all, "text", "code", "number", "date", "clock") > values;
  const isSpelled =
    kind === "number"
      ? reading === "as-is" || countOf(all, "formatted", "plus", "quoted") > 0
      : "not-iso" in all || setting === "serial-days";
  return { ...notation, isPlain: !isSpelled && !hasMissing, hasMissing, hasText, setting };
}

function kindOf(traits: Traits): "number" | "date" | "clock" | undefined {
  const filled = countOf(traits, "text", "code", "number", "date", "clock");
  const shareOf = (trait: Trait): number => countOf(traits, trait) / filled;
  // 2019-20 is a season, and so is the 2011-12 beside it.
  if (shareOf("date") === 1 || shareOf("date") - shareOf("month") > 0.5) return "date";
  if (shareOf("clock") === 1) return "clock";
  // Numbers among codes are codes, and +44 20 is a telephone's.
  if (traits.code || (traits.plus && !traits.negative)) return undefined;
  if (traits.formatted) return shareOf("number") > 0.5 ? "number" : undefined;
  return shareOf("number") === 1 && !traits.quoted ? "number" : undefined;
}

/** The decimal marks that a column of numbers shows. */
export function marksIn(traits: Traits): DecimalMark[] {
  if (kindOf(traits) !== "number") return [];
  return Object.entries(MARKS).flatMap(([trait, mark]) => (trait in traits ? mark : []));
}

function numbersOf(evidence: Evidence, all: Traits): NumberNotation | Doubt {
  const { column, setting, corpus } = evidence;
  const units = unitsIn(all);
  if (!setting && !all.formatted && NAME_OF_DATES.test(column) && corpus.serial?.count === corpus.number?.count)
    return {
      why: `has numbers such as ${cite(all.number as Witness)}, which may be dates as a spreadsheet counts them. Write dates like 2025-12-30`,
      choices: ["serial-days", "decimal-point"],
    };
  const mark = setting ? MARKS[setting as keyof typeof MARKS] : markOf(evidence, all);
  const areShares = 2 * countOf(all, "above-one") <= countOf(all, "number");
  if (mark) return { kind: "numbers", mark, unit: units.length === 1 ? units[0] : "", areShares };
  const either = (all["either-point"] ?? all["either-comma"]) as Witness;
  const sign = all["either-point"] ? "point" : "comma";
  return {
    why: `has ${cite(either)}, whose ${sign} may stand before decimals or between thousands. Write numbers like 1234.5`,
    choices: ["decimal-point", "decimal-comma"],
  };
}

function markOf({ marksBeside, reading }: Evidence, all: Traits): DecimalMark | undefined {
  const shown = Object.entries(MARKS).flatMap(([trait, mark]) => (trait in all ? mark : []));
  if (!all["either-point"] && !all["either-comma"]) return shown.length === 1 ? shown[0] : ".";
  // The rows have taken 1.234 for a fraction, and only the config may change a row.
  const isCommaRuledOut = reading === "numbers" && all["either-point"] !== undefined;
  if (shown.length > 0) return shown.length > 1 || (shown[0] === "," && isCommaRuledOut) ? undefined : shown[0];
  // No format for decimals writes both 950 and 1.600, and few prices have three decimals.
  const looksGrouped = (all.whole && all["either-ends-in-0"]) || unitsIn(all).some(isCurrency);
  const isPointRuledOut = all["either-point"] !== undefined && Boolean(looksGrouped);
  // Spreadsheets separate cells by semicolons where the comma is the decimal mark.
  const marks = new Set([...marksBeside, ...(all["in-semicolons"] ? [] : ["." as const])]);
  if (marks.size !== 1) return undefined;
  if (marks.has(",")) return isCommaRuledOut ? undefined : ",";
  return isPointRuledOut ? undefined : ".";
}

function datesOf({ setting }: Evidence, all: Traits, isClock: boolean): DateNotation | Doubt {
  const ofDays = all.month && all.month.count === all.date?.count ? "month" : "day";
  const form = isClock ? "clock" : all.timed ? (all.zoned ? "utc" : "time") : ofDays;
  const [late, early] = [all["before-century"], all["after-century"]];
  if (late && early)
    return {
      why: `has both ${cite(late)} and ${cite(early)}, whose centuries can't be told. Write the years with four digits`,
      choices: ["text"],
    };
  if (setting) return { kind: "dates", order: setting as DateNotation["order"], form };

  const shown = dateOrders.filter((order) => order in all);
  const fix = "Write dates like 2025-12-30";
  // Days vary more than years do.
  const mayStartWithYear =
    all["either-end"]?.count === all.date?.count && traitsLike(all, "first").length < traitsLike(all, "last").length;
  if (all["either-end"] && (mayStartWithYear || all["year-first"]))
    return {
      why: `has ${cite(all["either-end"])}, which may start or end with its year. ${fix}`,
      choices: [...dateOrders],
    };
  if (!all["either-order"] || shown.length === 1) return { kind: "dates", order: shown[0], form };
  const [dayFirst, monthFirst] = [all["day-first"], all["month-first"]];
  const why = dayFirst && monthFirst ? `, since it also has both ${cite(dayFirst)} and ${cite(monthFirst)}` : "";
  return {
    why: `has ${cite(all["either-order"])}, whose day and month can't be told apart${why}. ${fix}`,
    choices: ["day-first", "month-first"],
  };
}

function unclear(column: string, holds: UnclearNotation["holds"], { why, choices }: Doubt): UnclearNotation {
  const [first, ...others] = choices.map((choice) => JSON.stringify(choice));
  const rest = others.length > 0 ? ` (or ${others.join(" or ")})` : "";
  const message = `Column ${quoted(column)} ${why}, or set "notation": { ${JSON.stringify(column)}: ${first} }${rest} in lflens.json.`;
  return { kind: "unclear", column, holds, message, choices };
}

/** Warns of cells that LFs get as text, where the rest of the column is numbers or dates. */
export function reportText({ column, corpus, setting, isTyped }: Evidence, notation: Notation | undefined): Problem[] {
  if (!notation || notation.kind === "unclear" || setting === "text") return [];
  if (notation.kind === "dates") {
    const other = corpus.text ?? corpus.code ?? (setting === "serial-days" ? undefined : corpus.number);
    if (!other) return [];
    const message = `Column ${quoted(column)} holds dates, but ${quoted(other.cell)} is none, so LFs get it as it is. Write dates like 2025-12-30, and leave unknown ones empty.`;
    return [problem("text-among-dates", message, other.location)];
  }
  // Digits alone are a code, such as 007, which is text on purpose.
  const code = corpus.code && !/^\d+$/.test(corpus.code.cell) ? corpus.code : undefined;
  const other = corpus.text ?? corpus.date ?? code;
  const numbers = countOf(corpus, "number") - countOf(corpus, "quoted", "plus");
  if (
    !other ||
    (notation.kind === "text" && !notation.hasNumbers) ||
    (!setting && numbers <= countOf(corpus, "text", "code", "date"))
  )
    return [];
  const effect = notation.kind === "text" && !isTyped ? "the whole column" : "it";
  const message = `Column ${quoted(column)} looks like numbers, but ${quoted(other.cell)} is none, so LFs get ${effect} as text. Write numbers like 1234.5, and leave unknown ones empty.`;
  return [problem("text-among-numbers", message, other.location)];
}
