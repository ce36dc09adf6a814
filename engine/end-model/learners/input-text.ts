import { InputError } from "../../core/problem.ts";
import { PAIR } from "../features/pair-input.ts";
import { type Input, PICTURE } from "../learner.ts";
import type { TrainingSet } from "../training-set.ts";

/** The text that `lstm` and `embedding` read of a row: its input columns, one on each line. */
export function textOf({ [PAIR]: _, ...columns }: Input): string {
  return Object.values(columns)
    .flat()
    .filter((value) => value !== null && value !== undefined)
    .map((value) => (typeof value === "object" ? JSON.stringify(value) : value))
    .join("\n");
}

/** What an encoder is given of a row: its picture's digest, or its text. It is blank where the row has none. */
export function encodedOf(input: Input): string {
  return PICTURE in input ? String(input[PICTURE] ?? "") : textOf(input);
}

/** What `logistic` reads beside the encoder. Gives nothing where the rows have only a picture. */
export function besideEncoder(inputs: readonly Input[]): readonly Input[] | undefined {
  if (!inputs.some((input) => PICTURE in input)) return inputs;
  const others = withoutPictures(inputs);
  return others.some((input) => Object.keys(input).length > 0) ? others : undefined;
}

function withoutPictures(inputs: readonly Input[]): Input[] {
  return inputs.map(({ [PICTURE]: _, ...others }) => others);
}

/** Throws where a model that needs text gets none. Other columns count as text only if the user has named them. */
export function requireText({ settings: { model, inputs: named }, inputs }: TrainingSet): void {
  if ((model !== "lstm" && model !== "embedding") || inputs.every((input) => PICTURE in input)) return;
  if (inputs.some((input) => (named || "text" in input) && /\S/.test(textOf(input)))) return;
  throw new InputError(
    `The ${model} model learns from text, and these rows have none. Name the text's column as "fields.text" in lflens.json, or use the model "auto", which learns from any columns.`,
  );
}
