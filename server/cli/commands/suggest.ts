import {
  adviseOnSuggestions,
  commentMarkOf,
  counted,
  dataWarnings,
  describeGroup,
  describeGroups,
  describeTest,
  excerpt,
  groupsAsJson,
  groupWithCode,
  listEvidence,
  MOST_SUGGESTIONS,
  percent,
  requireNoBrokenLf,
  type Snapshot,
  suggestionsAsJson,
} from "../../../engine/index.ts";
import { countParser, projectCommand } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { job, print, tell, tellWarnings } from "../terminal.ts";

interface Options {
  count: number;
  groups?: boolean;
  json?: boolean;
}

export const suggestCommand = projectCommand("suggest", "propose LFs that cover more rows or settle conflicts")
  .option("--count <n>", "how many at most", countParser(1, MOST_SUGGESTIONS), 10)
  .option("--groups", "sort the uncovered rows into groups, and give an LF for each")
  .option("--json", "print JSON")
  .action(async (dir: string, options: Options) => {
    const snapshot = await snapshotOf(dir);
    requireNoBrokenLf(snapshot);
    tellWarnings(dataWarnings(snapshot));
    await (options.groups ? printGroups : printSuggestions)(snapshot, options);
  });

async function printSuggestions(snapshot: Snapshot, { count, json }: Options): Promise<void> {
  const { suggestions } = await suggestionsAsJson(snapshot, count, job);
  if (json) print(JSON.stringify({ suggestions }));
  else {
    const lfs = suggestions.map((suggestion) => {
      const { clue, className, rows, coverage, examples } = suggestion;
      const notes = [
        `${excerpt(className, 40)} if ${describeTest(clue)}: ${counted(rows, "row")}, coverage ${percent(coverage)}`,
        listEvidence(suggestion).join(" · "),
        ...examples.map(({ content }) => `  ${content}`),
      ];
      return { ...suggestion, notes };
    });
    printLfs(lfs, commentMarkOf(snapshot));
  }
  if (suggestions.length === count) return;
  const found = suggestions.length === 0 ? "no suggestion" : `only ${counted(suggestions.length, "suggestion")}`;
  tell(`The evidence supports ${found}. ${adviseOnSuggestions(snapshot)}`);
}

async function printGroups(snapshot: Snapshot, { count, json }: Options): Promise<void> {
  const found = await groupWithCode(snapshot, job);
  const groups = found.groups.slice(0, count);
  if (json) print(JSON.stringify(await groupsAsJson(snapshot, count, job)));
  else {
    const lfs = groups.map((group) => {
      const { title, figures } = describeGroup(group, found);
      return { ...group, notes: [`${title}: ${figures.join(" · ")}`, `  ${group.central.content}`] };
    });
    printLfs(lfs, commentMarkOf(snapshot));
  }
  const more = groups.length < found.groups.length ? ` These are the ${count} largest; --count gives more.` : "";
  tell(describeGroups(found) + more);
  if (found.needsEncoder) tell('To group by meaning, fetch the sentence encoder with "lflens download".');
}

/** The figures are printed as comments above the code, so that the whole output can be pasted into an LF file. */
function printLfs(lfs: { notes: string[]; code?: string; helper?: string }[], comment: string): void {
  if (lfs.length === 0) return;
  const texts = lfs.map(({ notes, code = "" }) => {
    // Control codes must not reach the terminal. They occur only in strings and patterns, where an escape means the same.
    const escaped = code.replace(
      /[^\P{Cc}\n]/gu,
      (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
    );
    return `${notes.map((line) => `${comment} ${line}\n`).join("")}${escaped}`;
  });
  print(texts.join("\n").trimEnd());
  if (lfs.every(({ code }) => code === undefined)) return;
  const helpers = [...new Set(lfs.flatMap(({ helper }) => helper ?? []))];
  const needs = helpers.length > 0 ? ` The file must import ${helpers.join(" and ")} from "lflens".` : "";
  tell(`To accept one, copy its code into an LF file, beside the LFs that are there.${needs}`);
}
