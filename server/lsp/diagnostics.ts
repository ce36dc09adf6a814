import path from "node:path";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { InputError, type Location } from "../../engine/problem.ts";
import { CONFIG_FILE, parseConfig } from "../../engine/project/config.ts";
import { describeFigures } from "../../engine/project/describe.ts";
import type { LiveProject } from "./live-project.ts";
import { headOfLf, restOfLine } from "./places.ts";
import { sitesOf } from "./sites.ts";

const SOURCE = "LF Lens";
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

export type OpenText = (file: string) => string[] | undefined;

/** A project's diagnostics, each with its file. */
export function diagnosticsOf({ root, snapshot, failure }: LiveProject, linesOf: OpenText): [string, Diagnostic][] {
  const found: [string, Diagnostic][] = [];
  const add = (location: Location, toRange: typeof restOfLine, fields: Omit<Diagnostic, "range">): void => {
    const file = path.resolve(root, location.file);
    found.push([file, { ...fields, source: SOURCE, range: toRange(location, linesOf(file)) }]);
  };

  // The config takes effect when it is saved, but is checked as it is typed.
  const typedConfig = linesOf(path.join(root, CONFIG_FILE));
  const configError = typedConfig && checkConfig(typedConfig.join("\n"));
  const error = configError ?? failure;
  if (error) {
    const location = error.location ?? { file: CONFIG_FILE };
    const code = location.file === CONFIG_FILE ? "bad-config" : "bad-data";
    add(location, restOfLine, { code, severity: DiagnosticSeverity.Error, message: error.reason });
  }
  if (!snapshot) return found;

  const sites = sitesOf(snapshot);
  const atLfs = new Set(sites.map(({ location }) => JSON.stringify(location)));
  for (const { code, severity, message, location = snapshot.locate("voteColumns"), lfs } of snapshot.problems)
    add(location, atLfs.has(JSON.stringify(location)) ? headOfLf : restOfLine, {
      code,
      message,
      severity: SEVERITIES[severity],
      data: { lfs },
    });
  for (const { location, lfs } of sites)
    for (const lf of lfs.filter(({ state }) => state !== "running")) {
      const message = `${lfs.length > 1 ? `${lf.name}: ` : ""}${describeFigures(lf)}`;
      add(location, headOfLf, {
        code: "figures",
        severity: DiagnosticSeverity.Hint,
        message,
        data: { lfs: [lf.name] },
      });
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
