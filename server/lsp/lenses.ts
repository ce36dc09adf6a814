import type { CodeLens } from "vscode-languageserver";
import { describeFigures } from "../../engine/project/describe.ts";
import type { LfFigures, Snapshot } from "../../engine/project/snapshot.ts";
import { counted, percent } from "../../engine/wording.ts";
import { type LensTarget, SHOW_ROWS } from "./messages.ts";
import { headOfLf, toUri } from "./places.ts";
import { sitesOf } from "./sites.ts";

export function lensesFor(snapshot: Snapshot, file: string, lines: string[] | undefined): CodeLens[] {
  return sitesOf(snapshot)
    .filter((site) => site.file === file)
    .map(({ location, lfs }) => {
      const target: LensTarget = {
        project: toUri(snapshot.root),
        lfs: lfs.map((lf) => ({ name: lf.name, figures: describeFigures(lf) })),
      };
      const title = lfs.length === 1 ? target.lfs[0].figures : describeGroup(lfs);
      return { range: headOfLf(location, lines), command: { title, command: SHOW_ROWS, arguments: [target] } };
    });
}

function describeGroup(lfs: LfFigures[]): string {
  const span = (shares: number[], decimals = 1): string => {
    const sorted = shares.toSorted((a, b) => a - b);
    return [...new Set([sorted[0], sorted[sorted.length - 1]].map((share) => percent(share, decimals)))].join(" to ");
  };
  const states = new Set(lfs.map(({ state }) => state));
  const accuracies = lfs.flatMap(({ learnedAccuracy }) => learnedAccuracy?.value ?? []);
  const failing = lfs.filter(({ errors }) => errors > 0).length;
  if (states.has("running")) return `${counted(lfs.length, "LF")} · running…`;
  return [
    counted(lfs.length, "LF"),
    `coverage ${span(lfs.map(({ coverage }) => coverage))}`,
    `conflict ${span(lfs.map(({ conflict }) => conflict))}`,
    `accuracy ${accuracies.length > 0 ? span(accuracies, 0) : "unknown"}`,
    failing > 0 && `${failing} failing`,
    states.has("stale") && "stale",
  ]
    .filter(Boolean)
    .join(" · ");
}
