// Whole statements to fill in, in the snippet syntax of the Language Server Protocol.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: that is how a snippet marks its blanks.
import type { RuleProject } from "./document.ts";

export interface Snippet {
  label: string;
  /** The projects in which it makes a sound statement. `rows` are all but those of spans. */
  fits: "all" | "rows" | "pairs" | "spans";
  code: string;
  meaning: string;
}

const SNIPPETS: Snippet[] = [
  {
    label: "rule",
    fits: "rows",
    code: 'rule ${1:name}: ${2:CLASS} if ${3:text} has "${4:word}"',
    meaning: "Votes where a word or phrase occurs.",
  },
  {
    label: "rule-like",
    fits: "rows",
    code: 'rule ${1:name}: ${2:CLASS} if ${3:text} is like "${4:a typical sentence}"',
    meaning: "Votes where the text means about the same as a phrase, whatever its words.",
  },
  {
    label: "rule-ask",
    fits: "rows",
    code: 'rule ${1:name}: ${2:CLASS} if llm says ${3|yes,no|} to "${4:Is the writer angry?}"',
    meaning: "Votes by an LLM's answer to a question about the row. It asks only on command.",
  },
  {
    label: "rule-list",
    fits: "rows",
    code: 'list ${1:phrases} = "${2:one}", "${3:two}"\nrule ${4:name}: ${5:CLASS} if ${6:text} has any of ${1:phrases}',
    meaning: "Votes where any phrase of a new list occurs.",
  },
  {
    label: "rule-file",
    fits: "rows",
    code: 'rule ${1:name}: ${2:CLASS} if ${3:text} has any of file "${4:words.txt}"',
    meaning: "Votes where any line of a text file occurs.",
  },
  {
    label: "rule-pattern",
    fits: "rows",
    code: "rule ${1:name}: ${2:CLASS} if ${3:text} matches /${4:pattern}/i",
    meaning: "Votes where a regular expression matches.",
  },
  {
    label: "rule-number",
    fits: "rows",
    code: "rule ${1:name}: ${2:CLASS} if ${3:words(text)} ${4|<,<=,>,>=,=|} ${5:5}",
    meaning: "Votes where a number is below or above a limit.",
  },
  {
    label: "pair-known",
    fits: "pairs",
    code: 'rule ${1:name}: ${2:CLASS} if pair in file "${3:known.csv}"',
    meaning: "Votes for the pairs of entities that a table lists.",
  },
  {
    label: "pair-between",
    fits: "pairs",
    code: 'rule ${1:name}: ${2:CLASS} if any mentions (between has "${3:word}" and distance < ${4:5})',
    meaning: "Votes where a word stands between two near mentions of a pair's entities.",
  },
  {
    label: "rule-not",
    fits: "rows",
    code: 'rule ${1:name}: not ${2:CLASS} if ${3:text} has "${4:word}"',
    meaning: "Rules a class or a tag out where a word or phrase occurs.",
  },
  {
    label: "span-names",
    fits: "spans",
    code: 'rule ${1:name}: ${2:CLASS} for each name in file "${3:words.txt}"',
    meaning: "Labels each name of a file, as whole words and the longest first.",
  },
  {
    label: "span-pattern",
    fits: "spans",
    code: "rule ${1:name}: ${2:CLASS} for each match of /${3:pattern}/",
    meaning: "Labels each match of a regular expression.",
  },
  {
    label: "span-after",
    fits: "spans",
    code: 'rule ${1:name}: ${2:CLASS} for each word after "${3:cue}"',
    meaning: "Labels the word that follows a cue.",
  },
  {
    label: "slice",
    fits: "all",
    code: "slice ${1:name}: ${2:words(text) < 10}",
    meaning: "Names a subset of the rows, which gets its own scores and never votes.",
  },
  {
    label: "list",
    fits: "all",
    code: 'list ${1:name} = "${2:one}", "${3:two}"',
    meaning: "Names some phrases for the rules of this file.",
  },
  {
    label: "dependency",
    fits: "all",
    code: "${1:first} ${2|fixes,reinforces,resembles,excludes|} ${3:second}",
    meaning: "Says how two LFs depend on each other.",
  },
];

/** Without a project, there is no telling which of them fit. */
export function snippetsFor(project: Pick<RuleProject, "answers" | "hasPairs"> | undefined): Snippet[] {
  if (!project) return SNIPPETS;
  const spans = project.answers.shape === "spans";
  const isFitting = { all: true, rows: !spans, pairs: project.hasPairs, spans };
  return SNIPPETS.filter(({ fits }) => isFitting[fits]);
}
