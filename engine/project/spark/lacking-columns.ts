import { columnFinder } from "../../data/table.ts";
import { UNNAMED_TEXT } from "../../model-runner/inputs.ts";
import type { ModelFiles } from "../prediction/sources.ts";

/** The columns that a model has learned from, and that aren't among these. Its text may also be called `text`. */
export function lackingColumns(columns: string[], { inputs, settings }: ModelFiles): string[] {
  const placeOf = columnFinder(columns);
  return inputs.flatMap(({ key, name }) => {
    const names = key === "text" ? [name === UNNAMED_TEXT ? (settings.fields.text ?? "text") : name, "text"] : [name];
    return names.some((each) => placeOf(each) >= 0) ? [] : names[0];
  });
}
