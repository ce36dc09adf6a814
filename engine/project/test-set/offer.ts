// What the step "Add a test set" offers.
import { counted, formatCount } from "../../core/wording.ts";
import { isDocumentFile } from "../../data/files/read-many.ts";
import type { Snapshot } from "../snapshot.ts";
import { type Draw, drawTestRows } from "./draw.ts";
import { canCopyRows, freeFileName, isCorpusOutsideGit } from "./test-file.ts";

export type SetAsideOffer =
  | { kind: "set-aside"; title: string; detail: string }
  /** `reminder` says what to do once the labelling panel is open. */
  | { kind: "label"; title: string; detail: string; reminder: string }
  | { kind: "unfair"; why: string };

/** A test set has its gold in a table with the rows, in the names of folders, or in a file of true facts. */
export type GoldPlace = "table" | "folders" | "facts";

export function placeOfTestGold({ dataset, config }: Snapshot): GoldPlace {
  const hasDocuments = isDocumentFile(dataset.heads[0].file, config.format);
  if (hasDocuments && config.candidates) return "facts";
  return hasDocuments || dataset.pictures ? "folders" : "table";
}

/** Gives nothing where the project has a test set, or rows that can't be set aside. */
export async function drawIfPossible(snapshot: Snapshot): Promise<Draw | undefined> {
  return snapshot.dataset.test || !canCopyRows(snapshot) ? undefined : drawTestRows(snapshot);
}

export async function offerToSetAside(snapshot: Snapshot): Promise<SetAsideOffer | undefined> {
  const draw = await drawIfPossible(snapshot);
  switch (draw?.kind) {
    case "drawn": {
      const { rows, among } = draw;
      const which =
        rows.length < among
          ? `${formatCount(rows.length)} of ${formatCount(among)}, at random,`
          : `all ${formatCount(among)}`;
      const file = freeFileName(snapshot.root) + (isCorpusOutsideGit(snapshot) ? ", which git will ignore" : "");
      return {
        kind: "set-aside",
        title: "Set aside labelled rows",
        detail: `Copies ${which} to ${file}. Training then leaves them out.`,
      };
    }
    case "too-few": {
      const rows = counted(draw.missing, draw.missing < draw.size ? "more random row" : "random row");
      return {
        kind: "label",
        title: `Label ${rows}, then set ${draw.missing < draw.size ? formatCount(draw.size) : "them"} aside`,
        detail: "Only rows that were drawn at random give a fair score.",
        reminder: `Label ${rows}. "Add a test set" in the sidebar then offers to set them aside.`,
      };
    }
    case "unfair":
      return {
        kind: "unfair",
        why: draw.mayMeanNone
          ? 'To set rows of the corpus aside, first write [] in the empty gold cells that mean "none".'
          : "No rows of the corpus can be set aside, since its labelled ones are no fair sample.",
      };
    default:
      return undefined;
  }
}
