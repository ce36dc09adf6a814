import { agentLabels } from "./agent-labels/source.ts";
import { goldModel } from "./gold-model/source.ts";
import { goldNames } from "./gold-names/source.ts";
import { languages } from "./languages.ts";
import { lfFiles } from "./lf-files/source.ts";
import { llm } from "./llm/source.ts";
import { meaning } from "./meaning/source.ts";
import { onDemandFiles } from "./on-demand/source.ts";
import type { SourceKind } from "./source.ts";
import { voteColumns } from "./vote-columns/source.ts";

/** Every kind of source. LFs from files are listed first, by their place there, and the others in this order. */
export const sourceKinds: SourceKind[] = [
  ...languages.map(lfFiles),
  onDemandFiles,
  llm,
  voteColumns,
  agentLabels,
  goldModel,
  goldNames,
  meaning,
];

/** The keys that the sources add to lflens.json. */
export const sourceSettings: object = Object.assign({}, ...sourceKinds.map(({ settings }) => settings));
