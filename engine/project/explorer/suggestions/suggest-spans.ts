import { EMPTY_LIST, type Lists } from "../../../analysis/lists/lists.ts";
import { compareSpans, type Span, spansOfList } from "../../../analysis/lists/spans.ts";
import { sampleByKey } from "../../../analysis/suggestions/sample.ts";
import { type MarkedText, suggestSpanClues } from "../../../analysis/suggestions/span-clues.ts";
import { type Job, mapInSteps } from "../../../core/job.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import { labelsFromVotes } from "../../labels.ts";
import type { Snapshot } from "../../snapshot.ts";
import { matchesWithDev } from "../search.ts";
import { goldOutside, sampleOf } from "./evidence.ts";
import { examplesAmong, type Suggestion } from "./suggestion.ts";

/** The text that clues are learned from, in characters. */
const MOST_TEXT = 1e6;

/** A suggestion's `newRows` are the rows that have no span yet, and its evidence counts spans. */
export async function suggestSpanLfs(snapshot: Snapshot, count: number, job: Job): Promise<Suggestion[]> {
  const { dataset, task, table, usableGold } = snapshot;
  const sample = await sampleOf(dataset, job);
  const answer = labelsFromVotes(snapshot);
  const withGold = [...sample.rows.filter((row) => usableGold[row] >= 0), ...goldOutside(snapshot, sample)];
  const drawn = [...new Set([...withGold, ...sample.rows])];
  const rows = dataset.rows.pick(drawn);
  for (let [at, length] = [0, 0]; at < rows.length; at++) {
    length += rows[at].text.length;
    if (length > MOST_TEXT) rows.length = at + 1;
  }
  const marked = await mapInSteps(rows, job, "Gathering gold and votes", ({ text }, at): MarkedText => {
    const raw = new RawText(text);
    const inText = (span: Span): Span => ({ ...span, start: raw.unitOf(span.start), end: raw.unitOf(span.end) });
    const spansOf = (label: number): Span[] => spansOfList((task.lists as Lists).at(label));
    const { label, probabilities, candidates = [] } = answer(drawn[at]);
    const labelled = spansOf(label ?? EMPTY_LIST).map((span) => ({
      ...inText(span),
      probability: probabilities[candidates.findIndex((other) => compareSpans(span, other) === 0)],
    }));
    const gold = usableGold[drawn[at]];
    return { text, labelled, gold: gold >= 0 ? spansOf(gold).map(inText) : undefined };
  });

  const suggestions: Suggestion[] = [];
  for (const { clue, classIndex, precision, evidence, fresh } of await suggestSpanClues(marked, count, job)) {
    const matches = (await matchesWithDev(snapshot, clue, job)).filter((row) => row < dataset.corpusSize);
    const missed = [...new Set(fresh.map((place) => drawn[Number.parseInt(place, 10)]))];
    suggestions.push({
      ...{ clue, precision, evidence },
      className: task.classes[classIndex],
      rows: matches.length,
      coverage: matches.length / dataset.corpusSize,
      newRows: matches.filter((row) => table.patterns[table.ofRow[row]].lfs.length === 0).length,
      newSpans: Math.round((fresh.length * Math.max(dataset.corpusSize, rows.length)) / rows.length),
      settles: 0,
      examples: examplesAmong(sampleByKey(missed, sample.randomKeys, missed.length), clue, dataset),
    });
  }
  return suggestions;
}
