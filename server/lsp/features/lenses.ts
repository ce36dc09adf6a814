import type { CodeLens } from "vscode-languageserver";
import { counted, describeEffect, describeFigures, percent, type ShownLf, type View } from "../../../engine/index.ts";
import { ASK, type LensTarget, SHOW_EFFECT, SHOW_ROWS } from "../messages.ts";
import { headOfLf, toUri } from "../places.ts";
import type { Documents } from "../workspace/documents.ts";
import { nameAt, sitesOf } from "./sites.ts";
import { sliceLensesFor } from "./slices.ts";

export function lensesFor(view: View, uri: string, documents: Documents): CodeLens[] {
  return [...lfLensesFor(view, uri, documents), ...sliceLensesFor(view.snapshot, uri, documents)];
}

/** Above each LF stand its figures and, if it has been edited, what the edit did. */
function lfLensesFor(view: View, uri: string, documents: Documents): CodeLens[] {
  return sitesOf(view.snapshot, documents)
    .filter((site) => site.uri === uri)
    .flatMap((site) => {
      const { location, lines, lfs } = site;
      const target: LensTarget = {
        project: toUri(view.snapshot.root),
        lfs: lfs.map((lf) => ({ name: lf.name, figures: describeFigures(lf, view.snapshot.task) })),
      };
      const lens = (title: string, command: string): CodeLens => ({
        range: headOfLf(location, lines),
        command: { title, command, arguments: [target] },
      });
      const effect = view.quickEffectOfEdits(lfs.map(({ name }) => name));
      return [
        lens(lfs.length === 1 ? nameAt(site, lfs[0]) + target.lfs[0].figures : describeGroup(lfs), SHOW_ROWS),
        ...(lfs.some(isWorthAsking) ? [lens("Ask…", ASK)] : []),
        ...(effect ? [lens(describeEffect(effect, view.snapshot.task), SHOW_EFFECT)] : []),
      ];
    });
}

function isWorthAsking({ answered, errors }: ShownLf): boolean {
  return Boolean(answered && (answered.rows < answered.of || answered.areSomeKept || errors > 0));
}

/** One call may make many LFs. They share a lens, which shows the range of each figure. */
function describeGroup(lfs: ShownLf[]): string {
  if (lfs.some(({ sampled }) => sampled)) return `≈ ${describeGroup(lfs.map((lf) => lf.sampled?.lf ?? lf))}`;
  const range = (shares: number[], decimals = 1): string => {
    const sorted = shares.toSorted((a, b) => a - b);
    return [...new Set([sorted[0], sorted[sorted.length - 1]].map((share) => percent(share, decimals)))].join(" to ");
  };
  const states = new Set(lfs.map(({ state }) => state));
  const accuracies = lfs.flatMap(({ learnedAccuracy }) => learnedAccuracy?.value ?? []);
  const failing = lfs.filter(({ errors }) => errors > 0).length;
  const unused = lfs.filter(({ isUnused }) => isUnused).length;
  const asked = lfs.flatMap(({ answered }) =>
    answered && answered.rows < answered.of ? answered.rows / answered.of : [],
  );
  const shares = lfs.map((lf) => lf.onRowsAsked ?? lf);
  const areChosen = lfs.some(({ answered }) => answered?.only);
  const muted = lfs.filter(({ isMuted }) => isMuted).length;
  if (states.has("running")) return `${counted(lfs.length, "LF")} · running…`;
  return [
    counted(lfs.length, "LF"),
    `coverage ${range(shares.map(({ coverage }) => coverage))}`,
    `conflict ${range(shares.map(({ conflict }) => conflict))}`,
    `accuracy ${accuracies.length > 0 ? range(accuracies, 0) : "unknown"}`,
    failing > 0 && `${failing} failing`,
    unused > 0 && `${unused} not in use`,
    asked.length > 0 && `answered ${range(asked, 0)}, and the figures are for those ${areChosen ? "chosen " : ""}rows`,
    muted > 0 && `${muted} muted`,
    states.has("stale") && "stale",
  ]
    .filter(Boolean)
    .join(" · ");
}
