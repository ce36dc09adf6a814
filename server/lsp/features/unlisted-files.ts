// Offers to add an open file to `lfs`, if it has LFs that no project runs.
import { type CodeLens, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { type FileFix, Fixer, isInside, unlistedLfsIn } from "../../../engine/index.ts";
import { ADD_LF_FILE } from "../messages.ts";
import { headOfLf, toUri } from "../places.ts";
import type { Place } from "../workspace/documents.ts";
import type { Workspace } from "../workspace/workspace.ts";

const NOT_RUN = "These LFs don't run, since \"lfs\" in lflens.json doesn't name this file.";

interface UnlistedFile {
  root: string;
  /** Relative to the project. */
  file: string;
  /** That of its first LF. */
  place: Place;
}

/** The offer is for the innermost project around the file. */
export function findUnlisted({ projects, documents }: Workspace, file: string): UnlistedFile | undefined {
  const text = documents.textOf(file);
  if (text === undefined || projects.some(({ snapshot }) => snapshot?.codeFiles.includes(file))) return undefined;
  const [project] = projects.filter(({ root }) => isInside(root, file)).sort((a, b) => b.root.length - a.root.length);
  const location = project?.snapshot && !project.failure && unlistedLfsIn(project.snapshot, file, text);
  if (!location) return undefined;
  return { root: project.root, file: location.file, place: documents.placeOf(project.root, location) };
}

export function allUnlisted(workspace: Workspace): UnlistedFile[] {
  return workspace.documents.texts.flatMap(([file]) => findUnlisted(workspace, file) ?? []);
}

export function diagnosticOfUnlisted({ place: { uri, location, lines } }: UnlistedFile): [string, Diagnostic] {
  const [range, severity] = [headOfLf(location, lines), DiagnosticSeverity.Information];
  return [uri, { code: "unlisted-file", source: "LF Lens", severity, range, message: NOT_RUN }];
}

export function lensOfUnlisted({ root, file, place: { location, lines } }: UnlistedFile): CodeLens {
  const title = "These LFs don't run yet. Add this file to the project";
  return {
    range: headOfLf(location, lines),
    command: { title, command: ADD_LF_FILE, arguments: [{ project: toUri(root), file }] },
  };
}

/** The edit to lflens.json. There is none if `lfs` has the file already. */
export function editToAdd(workspace: Workspace, root: string, file: string): Promise<FileFix | undefined> {
  return new Fixer(root, undefined, (open) => workspace.textOf(open)).fix({ kind: "add-lf-file", file });
}
