import type { ThresholdPlace } from "../../../analysis/meaning/likeness.ts";
import type { Location } from "../../../core/location.ts";
import { childrenOf, itemsOf, type Source } from "./source.ts";

/** Finds the threshold of the call of `is_like` that starts at a location. `source` is its file, or its cell. */
export function thresholdPlaceOf(source: Source, start: Location): ThresholdPlace | undefined {
  const { text } = source;
  const above = text.split("\n").slice(0, (start.line ?? 1) - 1);
  const offset = above.reduce((total, line) => total + line.length + 1, start.column ?? 0);
  const list = source.nodes
    .filter(({ name, from }) => name === "CallExpression" && from === offset)
    .find(({ firstChild }) => firstChild && source.originalName(firstChild) === "is_like")
    ?.getChild("ArgList");
  if (!list || childrenOf(list).some(({ name }) => ["*", "**", "for"].includes(name))) return undefined;

  const place = (from: number, to: number, prefix: string): ThresholdPlace => {
    const [line, column] = [text.slice(0, from).split("\n").length, from - source.lineStart(from)];
    return { location: { ...start, line, column, endColumn: column + to - from }, prefix };
  };
  const values = itemsOf(list).filter(
    ({ name, nextSibling }) => name !== "AssignOp" && nextSibling?.name !== "AssignOp",
  );
  const written = values.find(({ prevSibling: sign }, at) =>
    sign?.name === "AssignOp" ? sign.prevSibling && source.textOf(sign.prevSibling) === "threshold" : at === 2,
  );
  if (written) return written.name === "Number" ? place(written.from, written.to, "") : undefined;
  const last = values.at(-1);
  return last && place(last.to, last.to, ", threshold=");
}
