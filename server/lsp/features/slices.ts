// Shows each slice's figures where it is written.
import type { CodeLens } from "vscode-languageserver";
import {
  counted,
  describeSlice,
  formatCount,
  hasFigures,
  type SliceFigures,
  type Snapshot,
  sliceFigures,
} from "../../../engine/index.ts";
import { type LensTarget, SHOW_ROWS } from "../messages.ts";
import { headOfLf, toUri } from "../places.ts";
import type { Documents, Place } from "../workspace/documents.ts";

/** The places at which slices are made. One call may make several. */
export function sliceSitesOf(snapshot: Snapshot, documents: Documents): (Place & { slices: SliceFigures[] })[] {
  const sites = new Map<string, Place & { slices: SliceFigures[] }>();
  for (const slice of sliceFigures(snapshot)) {
    const key = JSON.stringify(slice.location);
    if (!sites.has(key)) sites.set(key, { ...documents.placeOf(snapshot.root, slice.location), slices: [] });
    sites.get(key)?.slices.push(slice);
  }
  return [...sites.values()];
}

export function sliceLensesFor(snapshot: Snapshot, uri: string, documents: Documents): CodeLens[] {
  return sliceSitesOf(snapshot, documents)
    .filter((site) => site.uri === uri)
    .map(({ location, lines, slices }) => {
      const lfs = slices.map((slice) => ({ name: slice.name, figures: describeSlice(slice) }));
      const target: LensTarget = { project: toUri(snapshot.root), lfs, areSlices: true };
      const title = slices.length === 1 ? `slice · ${lfs[0].figures}` : describeGroup(slices);
      return { range: headOfLf(location, lines), command: { title, command: SHOW_ROWS, arguments: [target] } };
    });
}

function describeGroup(slices: SliceFigures[]): string {
  const sizes = slices
    .filter(hasFigures)
    .map(({ rows }) => rows)
    .sort((a, b) => a - b);
  const failing = slices.filter(({ errors }) => errors > 0).length;
  return [
    counted(slices.length, "slice"),
    sizes.length > 0 && `${[...new Set([sizes[0], sizes[sizes.length - 1]])].map(formatCount).join(" to ")} rows`,
    failing > 0 && `${failing} failing`,
    slices.some(({ state }) => state === "running") && "running…",
    slices.some(({ state }) => state === "stale") && "stale",
  ]
    .filter(Boolean)
    .join(" · ");
}
