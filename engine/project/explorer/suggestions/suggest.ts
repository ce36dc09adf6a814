import { toShares } from "../../../analysis/math/arithmetic.ts";
import type { Pattern } from "../../../analysis/patterns.ts";
import {
  type Candidate,
  findCandidates,
  type Proposal,
  proposeTerms,
} from "../../../analysis/suggestions/candidates.ts";
import { chooseClues } from "../../../analysis/suggestions/choose.ts";
import type { Subject } from "../../../analysis/suggestions/clue.ts";
import { expectedCounts, hasVote } from "../../../analysis/suggestions/evidence.ts";
import { centralRows, proposeLike, toPhrase } from "../../../analysis/suggestions/like-clues.ts";
import { toEstimate } from "../../../analysis/suggestions/precision.ts";
import { sampleByKey } from "../../../analysis/suggestions/sample.ts";
import { tellingNames } from "../../../core/described-class.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import { quotedList } from "../../../core/wording.ts";
import { embeddingsOf } from "../../../model-runner/picture-embeddings.ts";
import { labelsFromVotes } from "../../labels.ts";
import { isCovered, type Snapshot } from "../../snapshot.ts";
import { phraseOfRow, usualThreshold } from "../like.ts";
import { matchesWithDev } from "../search.ts";
import { hasPlainText, suggestionSubjects } from "../subjects.ts";
import { classViewOf } from "./class-view.ts";
import { type Evidence, gatherEvidence, sampleOf } from "./evidence.ts";
import { suggestSpanLfs } from "./suggest-spans.ts";
import { EXAMPLES, examplesAmong, type Suggestion } from "./suggestion.ts";

const MATCHES_PER_CHECKPOINT = 2000;

/** New LFs worth adding, best first. There are fewer than `count` where the evidence is thin. */
export async function suggestLfs(snapshot: Snapshot, count: number, job: Job): Promise<Suggestion[]> {
  const { config, dataset, task, canonicalLfs, pictures } = snapshot;
  if (task.answers.shape === "spans") return suggestSpanLfs(snapshot, count, job);
  const sample = await sampleOf(dataset, job);
  if (sample.rows.length === 0) return [];
  const evidence = await gatherEvidence(snapshot, sample, [], job);
  const { rows, classes } = evidence;
  const classCount = rows[0].probabilities.length;
  const shares = toShares(expectedCounts(rows.slice(0, sample.rows.length), classCount), 0.5 / classCount);

  const byMeaning =
    config.meaning && hasPlainText(dataset) ? await proposeByMeaning(snapshot, "text", evidence, job) : [];
  const byPicture = pictures?.prepared ? await proposeByMeaning(snapshot, pictures.column, evidence, job) : [];
  const found = await findCandidates([proposeTerms(sample, rows), byMeaning, byPicture], rows, shares, job);
  const candidates = found.filter(({ classIndex }) => classIndex < classes.length);
  const isOneClass = canonicalLfs.map(({ column }) => column.classes.every((vote) => vote === column.classes[0]));
  const suggestions: Suggestion[] = [];
  for (const chosen of await chooseClues(candidates, rows, { shares, isOneClass, count }, job))
    suggestions.push(
      await measure({ ...chosen, classIndex: classes[chosen.classIndex] }, snapshot, sample.randomKeys, job),
    );
  return suggestions;
}

/** Tries the name of each class as a phrase, and the text or picture of the uncovered row that is most typical of it. */
async function proposeByMeaning(
  snapshot: Snapshot,
  column: string,
  { rows, classes }: Evidence,
  job: Job,
): Promise<Proposal[]> {
  const [{ dataset, task }, embeddings] = [snapshot, embeddingsOf(snapshot, column)];
  const vectors = await embeddings.ofRows(dataset.rows, job);
  const names = column === "text" ? tellingNames(task.classes) : [];
  const texts = [
    ...classes.map((classIndex) => toPhrase(names[classIndex] ?? "")),
    ...centralRows(rows, (row) => vectors.at(row)).map((row) => phraseOfRow(snapshot, column, row)),
  ];
  const phrases = [...new Set(texts)].filter((phrase) => phrase !== "");
  const lowest = await usualThreshold(snapshot, column, job);
  const proposals: Proposal[] = [];
  for (const [at, vector] of (await embeddings.ofTexts(phrases, job)).entries()) {
    await checkpoint(job, "Comparing rows with phrases", at / phrases.length);
    const similarities = Float32Array.from(rows, ({ row }) => vectors.similarity(row, vector));
    proposals.push(...proposeLike({ column, phrase: phrases[at] }, similarities, rows, lowest));
  }
  return proposals;
}

/** What would bring more suggestions, for when there are fewer than were asked for. */
export function adviseOnSuggestions(snapshot: Snapshot): string {
  const { dataset, config, task, table, usableGold, lfs, canonicalLfs } = snapshot;
  const isPlain = ({ column }: Subject): boolean =>
    dataset.rows.specimens.some((row) => typeof row[column] !== "object");
  if (dataset.schema.text === undefined && !suggestionSubjects(dataset).columns.some(isPlain))
    return 'Suggestions come from the text, and from columns of single values other than ids and votes. There are none: add some, or name the text with "fields.text".';
  const patterns = [...new Set(table.ofRow.subarray(0, dataset.corpusSize))].map((index) => table.patterns[index]);
  const isSettled = (pattern: Pattern): boolean =>
    isCovered(snapshot, pattern) &&
    new Set(pattern.classes.filter((_, at) => !canonicalLfs[pattern.lfs[at]].softVotes)).size === 1;
  if (!task.lists && patterns.every(isSettled))
    return "Every row has a vote and no LFs conflict, so there is nothing to cover or settle.";
  const known = new Set([...new Set(usableGold)].flatMap((label) => (label < 0 ? [] : task.classesOf(label))));
  for (const { polarity } of lfs) for (const code of polarity) known.add(code);
  const unknown = task.classes.filter((_, index) => !known.has(index));
  const gold = config.useGold ? "label more rows" : 'set "useGold" to true, so that gold may count';
  return unknown.length > 0
    ? `No vote or usable gold shows what ${quotedList(unknown, 5)} ${unknown.length > 1 ? "look" : "looks"} like. Write an LF for ${unknown.length > 1 ? "each" : "it"}, or ${gold}.`
    : `For more evidence, write another LF for each class, or ${gold}.`;
}

/** Runs a clue on the whole corpus, so that its counts are exact. */
async function measure(
  { clue, classIndex, precision }: Candidate,
  snapshot: Snapshot,
  randomKeys: Float64Array,
  job: Job,
): Promise<Suggestion> {
  const { dataset, task, usableGold } = snapshot;
  const matches = await matchesWithDev(snapshot, clue, job);
  const { summaryOf, goldOf } = classViewOf(snapshot);
  const answer = labelsFromVotes(snapshot);
  const [gold, votes] = [
    { rows: 0, right: 0 },
    { rows: 0, agree: 0 },
  ];
  const [uncovered, settled, others]: number[][] = [[], [], []];
  let [rows, newRows, settles] = [0, 0, 0];
  for (const [at, row] of matches.entries()) {
    if (at % MATCHES_PER_CHECKPOINT === 0) await checkpoint(job, "Counting rows");
    if (usableGold[row] >= 0) gold.rows++;
    if (goldOf(row).includes(classIndex)) gold.right++;
    if (row >= dataset.corpusSize) continue;
    const summary = summaryOf(row);
    const kind = !hasVote(summary) ? uncovered : summary.sides.includes(classIndex) ? settled : others;
    rows++;
    if (kind === uncovered) newRows++;
    if (kind === settled) settles++;
    if (dataset.alsoInTest.has(row)) continue;
    kind.push(row);
    if (kind === uncovered || summary.label === null) continue;
    votes.rows++;
    if (task.classesOf(answer(row).label as number).includes(classIndex)) votes.agree++;
  }
  const shown = [uncovered, settled, others].flatMap((kind) => sampleByKey(kind, randomKeys, 10 * EXAMPLES));
  return {
    clue,
    className: task.classes[classIndex],
    precision: toEstimate(precision, rows),
    rows,
    coverage: rows / dataset.corpusSize,
    newRows,
    settles,
    evidence: { gold, votes },
    examples: examplesAmong(shown, clue, dataset),
  };
}
