import path from "node:path";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { CONFIG_FILE, codeOf, describeFigures, describeSlice, InputError, parseConfig } from "../../../engine/index.ts";
import { headOfLf, restOfLine } from "../places.ts";
import type { Documents, Place } from "../workspace/documents.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import { nameAt, sitesOf } from "./sites.ts";
import { sliceSitesOf } from "./slices.ts";

const SOURCE = "LF Lens";
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** A project's diagnostics, each with its document's URI. */
export function diagnosticsOf({ root, snapshot, failure }: LiveProject, documents: Documents): [string, Diagnostic][] {
  const found: [string, Diagnostic][] = [];
  const add = (
    { uri, location, lines, prefix }: Place,
    toRange: typeof restOfLine,
    fields: Omit<Diagnostic, "range"> & { message: string },
  ): void => {
    found.push([uri, { ...fields, message: prefix + fields.message, source: SOURCE, range: toRange(location, lines) }]);
  };

  // The config takes effect when it is saved, but is checked as it is typed.
  const typedConfig = documents.textOf(path.join(root, CONFIG_FILE));
  const error = (typedConfig === undefined ? undefined : checkConfig(typedConfig)) ?? failure;
  if (error) {
    const location = error.location ?? { file: CONFIG_FILE };
    add(documents.placeOf(root, location), restOfLine, {
      code: codeOf(error, location),
      severity: DiagnosticSeverity.Error,
      message: error.reason,
    });
  }
  if (!snapshot) return found;

  const atLfs = new Set(
    [...snapshot.allLfs, ...snapshot.slices].map(({ location = snapshot.locate("voteColumns") }) =>
      JSON.stringify(location),
    ),
  );
  for (const { code, severity, message, location = snapshot.locate("voteColumns"), lfs } of snapshot.problems)
    add(documents.placeOf(root, location), atLfs.has(JSON.stringify(location)) ? headOfLf : restOfLine, {
      code,
      message,
      severity: SEVERITIES[severity],
      data: { lfs },
    });
  // Each LF's figures are a hint too, for editors that show no lenses.
  for (const site of sitesOf(snapshot, documents))
    for (const lf of site.lfs.filter(({ state, sampled }) => sampled || state !== "running")) {
      const message = nameAt(site, lf) + describeFigures(lf, snapshot.task);
      add(site, headOfLf, { code: "figures", severity: DiagnosticSeverity.Hint, message, data: { lfs: [lf.name] } });
    }
  for (const site of sliceSitesOf(snapshot, documents))
    for (const slice of site.slices.filter(({ state }) => state !== "running")) {
      const message = `slice ${slice.name}: ${describeSlice(slice)}`;
      add(site, headOfLf, { code: "slice-figures", severity: DiagnosticSeverity.Hint, message });
    }
  return found;
}

function checkConfig(text: string): InputError | undefined {
  try {
    parseConfig(text);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
