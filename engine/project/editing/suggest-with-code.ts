import type { Job } from "../../core/job.ts";
import { languages } from "../../sources/languages.ts";
import type { Draft } from "../../sources/lf-files/runner.ts";
import { type Group, type Groups, groupUncovered } from "../explorer/suggestions/groups.ts";
import { suggestLfs } from "../explorer/suggestions/suggest.ts";
import type { Suggestion } from "../explorer/suggestions/suggestion.ts";
import type { Snapshot } from "../snapshot.ts";
import { dataForWriters, homeOfNewLfs } from "./new-lf.ts";

interface Written {
  name: string;
  code: string;
  helper?: string;
}

type WrittenSuggestion = Suggestion & Written;
/** A group has no code if nothing tells its class. */
type WrittenGroup = Group & Partial<Written>;

/** Suggests LFs as code in the project's language. */
export async function suggestWithCode(snapshot: Snapshot, count: number, job: Job): Promise<WrittenSuggestion[]> {
  const write = writerFor(snapshot);
  const suggestions = await suggestLfs(snapshot, count, job);
  return suggestions.map((suggestion) => ({ ...suggestion, ...write(suggestion) }));
}

/** The groups of uncovered rows, each with an LF that votes for its likeliest class. */
export async function groupWithCode(
  snapshot: Snapshot,
  job: Job,
): Promise<Omit<Groups, "groups"> & { groups: WrittenGroup[] }> {
  const write = writerFor(snapshot);
  const found = await groupUncovered(snapshot, job);
  const groups = found.groups.map((group) => {
    const { clue, classes } = group;
    return classes.length > 0 ? { ...group, ...write({ clue, className: classes[0].className }) } : group;
  });
  return { ...found, groups };
}

/** What starts a comment in the language of that code. */
export function commentMarkOf(snapshot: Snapshot): string {
  return languageOfNewLfs(snapshot).comment;
}

function languageOfNewLfs(snapshot: Snapshot): (typeof languages)[number] {
  return homeOfNewLfs(snapshot)?.language ?? languages[0];
}

/** The LFs' names differ from each other and from those of the project's LFs, so that all can go into one file. */
function writerFor(snapshot: Snapshot): (draft: Draft) => Written {
  const { writeLf } = languageOfNewLfs(snapshot);
  const [lfNames, data] = [snapshot.allLfs.map(({ name }) => name), dataForWriters(snapshot)];
  return (draft) => {
    const { name, code, helper } = writeLf(draft, { ...data, text: "", lfNames });
    lfNames.push(name);
    return { name, code, helper };
  };
}
