// Reads what an LF has returned.
import { type AnswerSpace, codeAgainst, codeOfNoEntity, namesIn } from "../../../analysis/answers.ts";
import { NONE } from "../../../analysis/votes.ts";
import type { Row } from "../../../core/row.ts";
import { didYouMean, quoted, quotedList } from "../../../core/wording.ts";
import { answerOfSpans, answerOfTags, type LfAnswer } from "../../lf-files/answer-column.ts";
import { contradictedClass, LIST_IN_SINGLE_LABEL, NEEDS_SPANS_TASK } from "../../lf-files/answer-rules.ts";
import { codePointCounter, splitsCharacter } from "../../spans/code-points.ts";
import { isAgainst, NO_ENTITY } from "../sdk/answers.ts";
import { describeValue } from "./thrown.ts";

/** Says why an answer is no vote. Only the first bad vote's reason is shown, so the others are never put into words. */
type Why = () => string;

export type VoteReader = (answer: unknown, row: Row) => LfAnswer | Why;

/** The answer of a slice for one of its rows. The number 0 would be unclear where a class is named "0". */
const IN_SLICE = Symbol("in the slice");

const SPAN_FORMS = "{ start, end, label } or [start, end, label]";

export function voteReader(space: AnswerSpace): VoteReader {
  const labels = new Labels(space);
  if (space.shape === "tags") return (answer) => readTags(answer, labels);
  if (space.shape === "spans") return (answer, row) => readSpans(answer, row.text, labels);
  const explainer = (answer: unknown) => (): string => explainSingle(answer, labels);
  return (answer) => (answer === null ? NONE : (labels.codeOf(answer) ?? explainer(answer)));
}

/** The names, indexes and votes against that stand for a code. */
class Labels {
  private readonly codes: Map<unknown, number>;

  constructor(readonly space: AnswerSpace) {
    const names = namesIn(space);
    this.codes = new Map<unknown, number>([
      [undefined, NONE],
      [null, NONE],
      [NONE, NONE],
      [IN_SLICE, 0],
      ...space.classes.map((_, index): [number, number] => [index, index]),
      ...names.map((name, index): [string, number] => [name, index]),
    ]);
    // If a class is named "1" but has another index, the number 1 could mean either.
    for (const [index, name] of space.classes.entries())
      if (name.trim() && Number(name) !== index) this.codes.delete(Number(name));
  }

  codeOf(label: unknown): number | undefined {
    const code = this.codes.get(label);
    if (code !== undefined) return code;
    if (label === NO_ENTITY) return this.space.shape === "spans" ? codeOfNoEntity(this.space) : undefined;
    const name = isAgainst(label) ? (this.codes.get(label.against) ?? NONE) : NONE;
    return name === NONE ? undefined : codeAgainst(this.space, name);
  }

  /** `returned` starts the sentence, and `otherwise` goes on with it where nothing more telling can be said. */
  explain(label: unknown, returned: string, otherwise: string): string {
    const name = isAgainst(label) ? label.against : label;
    const namesake = this.space.classes.find((each) => Number(each) === name);
    if (namesake !== undefined)
      return `${returned}, which could be a class's name or its index. Return the name in quotes, "${namesake}", or null to abstain.`;
    const guess = typeof name === "string" ? didYouMean(name, namesIn(this.space)) : "";
    return `${returned}, ${isAgainst(label) ? `but against takes ${this.choices}` : otherwise}.${guess}`;
  }

  get choices(): string {
    const { classes, groups, shape } = this.space;
    const ofGroups = groups.length > 0 ? `, a group (${quotedList(groups.map(({ name }) => name))})` : "";
    return `a ${shape === "tags" ? "tag" : "class"} (${quotedList(classes)})${ofGroups}`;
  }
}

const shown = (label: unknown): string =>
  isAgainst(label) ? `against(${describeValue(label.against)})` : describeValue(label);

const looksLikeSpan = (value: unknown): boolean =>
  Array.isArray(value) ? value.length === 3 : typeof value === "object" && value !== null && "start" in value;

function explainSingle(answer: unknown, labels: Labels): string {
  const returned = `it returned ${shown(answer)}`;
  if (!Array.isArray(answer))
    return labels.explain(answer, returned, `but must return ${labels.choices}, its index, or null to abstain`);
  const advice = answer.some(looksLikeSpan) ? NEEDS_SPANS_TASK : LIST_IN_SINGLE_LABEL;
  return `it returned a list, but a row has one class. ${advice}.`;
}

function readTags(answer: unknown, labels: Labels): LfAnswer | Why {
  const isList = Array.isArray(answer) || answer instanceof Set;
  const codes: number[] = [];
  for (const tag of isList ? answer : [answer]) {
    const code = labels.codeOf(tag);
    if (code === undefined) {
      const advice = looksLikeSpan(tag) ? `. ${NEEDS_SPANS_TASK}` : "";
      const wanted = `but must return ${labels.choices}, its index, against(tag), a list of those, or null to abstain`;
      return () => labels.explain(tag, `it returned ${isList ? "a list with " : ""}${shown(tag)}`, wanted + advice);
    }
    if (code !== NONE) codes.push(code);
  }
  const both = codes.length > 1 ? contradictedClass(labels.space, codes) : undefined;
  return both === undefined ? answerOfTags(codes) : () => `it voted both for and against ${quoted(both)}.`;
}

function readSpans(answer: unknown, text: string, labels: Labels): LfAnswer | Why {
  if (!Array.isArray(answer))
    return labels.codeOf(answer) === NONE
      ? NONE
      : () => `it returned ${shown(answer)}, but must return a list of spans, each ${SPAN_FORMS}.`;
  if (answer.length === 0) return NONE;
  const pointOf = codePointCounter(text);
  const spans: [number, number, number][] = [];
  for (const span of answer) {
    if (span === null || span === undefined) continue;
    const [start, end, label] = Array.isArray(span) ? span : [span.start, span.end, span.label];
    if (!looksLikeSpan(span) || !Number.isInteger(start) || !Number.isInteger(end))
      return () => `it returned a list with ${shown(span)}, but a span is ${SPAN_FORMS}, with whole numbers.`;
    const [returned, fault] = [`it returned a span from ${start} to ${end}`, faultOfOffsets(start, end, text)];
    if (fault) return () => `${returned}, which ${fault}.`;
    const code = labels.codeOf(label) ?? NONE;
    if (code === NONE)
      return () =>
        labels.explain(
          label,
          `${returned} with the label ${shown(label)}`,
          `but a label is ${labels.choices}, against(class) or NO_ENTITY`,
        );
    spans.push([pointOf(start), pointOf(end), code]);
  }
  return answerOfSpans(spans);
}

function faultOfOffsets(start: number, end: number, text: string): string | undefined {
  if (start >= end) return "holds no text. The end is exclusive, as in row.text.slice(start, end)";
  if (start < 0 || end > text.length) return `lies outside row.text, whose length is ${text.length}`;
  if (splitsCharacter(text, start) || splitsCharacter(text, end))
    return "cuts a character in two. An emoji takes two indexes of a string, so give a regular expression the flag u";
  return undefined;
}

/** A slice votes class 0 on its rows. Its author may abstain with -1, as in an LF, though that is truthy. */
export function voteOfSlice(answer: unknown): unknown {
  if (typeof (answer as PromiseLike<unknown> | null | undefined)?.then === "function")
    return Promise.resolve(answer).then(voteOfSlice);
  return (typeof answer === "number" ? answer > 0 : answer) ? IN_SLICE : null;
}
