import { setTimeout } from "node:timers/promises";
import type { Hover, Position, Range } from "vscode-languageserver";
import {
  counted,
  describeEstimate,
  describeFigures,
  describeGold,
  describeOffer,
  describePolarity,
  describeRowsAsked,
  describeSoftSource,
  describeWideInterval,
  examplesOf,
  excerpt,
  explainRow,
  formatCount,
  formatDuration,
  hasSpans,
  type LfFigures,
  lfFiguresByClass,
  listNearRows,
  percent,
  quotedList,
  type Snapshot,
  type Task,
  VERBS,
  withMatches,
  wordsOf,
} from "../../../engine/index.ts";
import { namesOfLf } from "../places.ts";
import type { Documents } from "../workspace/documents.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import { sitesOf } from "./sites.ts";
import { adviceInTime, linkToOffer } from "./thresholds.ts";

const EXAMPLES = { limit: 3, contentLength: 80 };
const MOST_LFS_LISTED = 20;
const MOST_CLASSES = 8;
const MOST_SHARED = 3;

/** A hover without highlights is better than a late one. */
const HIGHLIGHT_WAIT_MS = 400;

export async function hoverAt(
  { snapshot: shownSnapshot, engine }: LiveProject,
  uri: string,
  position: Position,
  documents: Documents,
): Promise<Hover | undefined> {
  if (!shownSnapshot) return undefined;
  for (const { uri: own, location, lines, lfs } of sitesOf(shownSnapshot, documents).reverse()) {
    const isUnder = ({ start, end }: Range): boolean =>
      position.line === start.line && start.character <= position.character && position.character <= end.character;
    const range = own === uri ? namesOfLf(location, lines).find(isUnder) : undefined;
    if (!range) continue;
    if (lfs.length > 1) return { range, contents: { kind: "markdown", value: describeGroup(lfs, shownSnapshot.task) } };
    const { lf, sample: snapshot } = lfs[0].sampled ?? { lf: lfs[0], sample: shownSnapshot };
    const examples = examplesOf(snapshot, lf.name, EXAMPLES);
    // An example has its spans marked already.
    const unmarked = hasSpans(snapshot.task) ? [] : examples;
    const matches = Promise.all(unmarked.map(({ row }) => engine.matches(snapshot, row, {}, lf.name)));
    const [found, thresholds] = await Promise.all([
      Promise.race([matches, setTimeout(HIGHLIGHT_WAIT_MS, [])]),
      describeThresholds(shownSnapshot, lfs[0]),
    ]);
    const shown = examples.map(({ row, content, vote, gold, byGold }, at) => {
      const ofGold = hasSpans(snapshot.task) ? `by gold: ${byGold?.counts}` : `gold: ${excerpt(gold ?? "")}`;
      const voted = `${excerpt(vote)}${byGold?.isRight === false ? ` (${ofGold})` : ""}`;
      const line = `${voted}${hasSpans(snapshot.task) ? "\n" : ""}  ${withMatches(snapshot.dataset, row, found[at] ?? [], EXAMPLES.contentLength) ?? content}`;
      const reason = lf.softSource && !lfs[0].sampled && reasonFor(snapshot, row, lf);
      return reason ? `${line}\n  ${reason}` : line;
    });
    return {
      range,
      contents: {
        kind: "markdown",
        value: describeLf(lf, snapshot, { examples: shown, thresholds }, snapshot !== shownSnapshot),
      },
    };
  }
  return undefined;
}

function reasonFor(snapshot: Snapshot, row: number, { name }: LfFigures): string | undefined {
  return explainRow(snapshot, row).votes.find(({ lf }) => lf === name)?.reason;
}

/** Escapes every ASCII punctuation mark, so that Markdown shows the text as it is. */
function escaped(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** Nothing in a fenced block is read as Markdown, a link or an icon, if the fence is longer than any run inside. */
function fenced(lines: string[]): string {
  const text = lines.join("\n");
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** The paragraphs on an LF's comparisons by meaning. */
async function describeThresholds(snapshot: Snapshot, lf: LfFigures): Promise<string[]> {
  const all = await adviceInTime(snapshot, lf);
  if (!all) return ["The rows near its threshold are still being found. Hover again in a moment."];
  return all.flatMap((advice) => {
    const [offer, link] = [describeOffer(advice), linkToOffer(snapshot.root, lf, advice)];
    return [fenced(listNearRows(advice)), ...(offer ? [`${escaped(offer)} ${link ?? ""}`] : [])];
  });
}

function describeLf(
  lf: LfFigures,
  snapshot: Snapshot,
  { examples, thresholds }: Record<"examples" | "thresholds", string[]>,
  isSample: boolean,
): string {
  const { config, task, dataset, labelModel } = snapshot;
  const title = `**${escaped(lf.name)}**`;
  if (lf.isMuted || lf.state === "running" || lf.state === "stopped") return `${title}: ${describeFigures(lf, task)}`;
  const words = wordsOf(task);
  const classes = describePolarity(lf, task).join(", ");
  const time = lf.secondsPerRow ?? 0;
  const timeMeaning = `processor time${isSample ? "" : `, which makes ${formatDuration(time * dataset.rows.length)} for all rows`}`;
  const shares = lf.onRowsAsked ?? lf;
  const figures = [
    [
      "coverage",
      percent(shares.coverage),
      `the share of ${lf.onRowsAsked ? "the rows asked" : "all rows"} on which it votes`,
    ],
    ["overlap", percent(shares.overlap), `it votes, and ${words.overlap}`],
    ["conflict", percent(shares.conflict), `it votes, and ${words.conflict}`],
    lf.learnedAccuracy
      ? [
          "learned accuracy",
          describeEstimate(lf.learnedAccuracy),
          `estimated share of ${words.accuracy}, with a 90% interval`,
        ]
      : ["learned accuracy", "unknown", "none of its rows has gold, or a vote from an LF that could disagree with it"],
    lf.goldAccuracy
      ? ["gold accuracy", describeGold(lf.goldAccuracy, words.claim), meaningOfGold(lf, snapshot)]
      : ["gold accuracy", "none", "it votes on no row with gold"],
    ...(lf.errors > 0 ? [["errors", formatCount(lf.errors), "rows on which it fails, and so gives no vote"]] : []),
    ...(time ? [["time per row", formatDuration(time), timeMeaning]] : []),
  ];
  const claims = words.claim ? `, with ${counted(lf.claims, words.claim)}` : "";
  const hints = snapshot.problems.flatMap(({ dependency }) => (dependency?.from === lf.name ? dependency : []));
  return [
    `${title} votes ${classes && `${escaped(excerpt(classes))} `}on ${formatCount(lf.votes)} of ${counted(dataset.corpusSize, isSample ? "sampled row" : "row")}${claims}.`,
    lf.onRowsAsked && `It ${describeRowsAsked(lf.onRowsAsked)}`,
    isSample && "Figures marked ≈ are from that sample. The exact ones follow once it has run on all rows.",
    lf.state === "stale" && "These figures are stale: they are from before the last edit.",
    lf.isUnused && "It is not in the last list that its file hands to an applier, so it doesn't vote.",
    ...thresholds,
    !isSample && escaped(describeSoftSource(snapshot, lf).join(" ")),
    ...describeSharing(lf, snapshot),
    // Hints are repeated here, since the editor shows diagnostics below this long hover, out of sight.
    ...hints.map(({ kind, to }) => `It looks as if it ${VERBS[kind]} **${escaped(to)}**. A quick fix declares that.`),
    figures.map(([name, value, meaning]) => `- ${name} **${isSample ? "≈ " : ""}${value}**: ${meaning}`).join("\n"),
    !isSample && describeEachClass(lf, snapshot),
    !isSample && describeWideInterval(lf, config.useGold, words.claim),
    examples.length > 0 && fenced(examples),
    `Label model: ${labelModel.summary}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** An LF may be good for one class of a list and bad for another, which its figures in all would hide. */
function describeEachClass(lf: LfFigures, snapshot: Snapshot): string | undefined {
  const { task } = snapshot;
  const all = [...lfFiguresByClass(snapshot, lf)].sort(([, a], [, b]) => b.claims - a.claims);
  if (all.length < 2) return undefined;
  const { class: noun, claim } = wordsOf(task);
  const lines = all.slice(0, MOST_CLASSES).map(([index, { claims, learnedAccuracy, goldAccuracy }]) => {
    const learned = learnedAccuracy ? describeEstimate(learnedAccuracy) : "unknown";
    const gold = goldAccuracy ? describeGold(goldAccuracy) : "none";
    return `| ${escaped(excerpt(task.classes[index], 40))} | ${formatCount(claims)} | ${learned} | ${gold} |`;
  });
  const more = all.length > lines.length ? `\n\n"lflens stats --json" has the other ${all.length - lines.length}.` : "";
  return `| ${noun} | ${claim}s | learned accuracy | gold accuracy |\n|:-|-:|-:|-:|\n${lines.join("\n")}${more}`;
}

function meaningOfGold({ column, softVotes }: LfFigures, { config, dataset, gold, task }: Snapshot): string {
  const those = task.lists ? "those rows" : "them";
  const among = (rows: { size: number; has(row: number): boolean }): number =>
    rows.size > 0 ? column.rows.filter((row) => gold.classes[row] >= 0 && rows.has(row)).length : 0;
  const [picked, hidden] = [among(gold.picked), config.useGold ? among(dataset.alsoInTest) : 0];
  return [
    `right ${wordsOf(task).claim ?? "vote"}s on rows with gold${config.useGold ? "" : ", which the models don't see"}`,
    softVotes && config.useGold && "Each of those votes is by a model that hasn't seen the row",
    picked > 0 && `The queue or a list picked ${formatCount(picked)} of ${those}, so they are no fair sample`,
    hidden > 0 && `The test set has ${formatCount(hidden)} of ${those} too, so the models don't see those`,
  ]
    .filter(Boolean)
    .join(". ");
}

/** Says what an LF's code has in common with other LFs', and whether the votes show that it matters. */
function describeSharing({ name }: LfFigures, { shared, canonicalLfs, problems }: Snapshot): string[] {
  const own = canonicalLfs.findIndex((lf) => lf.name === name);
  const groups = shared.filter(({ lfs }) => lfs.includes(own));
  if (groups.length === 0) return [];
  const sentences = groups.slice(0, MOST_SHARED).map(({ resource, lfs }) => {
    const others = lfs.filter((lf) => lf !== own).map((lf) => canonicalLfs[lf].name);
    const called = canonicalLfs[own].uses?.find(({ key }) => key === resource.key) ?? resource;
    return `It shares the ${resource.kind} **${escaped(excerpt(called.name, 40))}** with ${escaped(quotedList(others.sort(), 3))}.`;
  });
  const sharers = new Set(groups.flatMap(({ lfs }) => lfs.map((lf) => canonicalLfs[lf].name)));
  const isConfirmed = problems.some(
    ({ code, lfs }) =>
      (code === "dependent" || code === "duplicate") && lfs.includes(name) && lfs.every((lf) => sharers.has(lf)),
  );
  const conclusion = isConfirmed
    ? "The votes show that they go together."
    : "That could make them err together. A hint will appear if the votes show it.";
  return [[...sentences, conclusion].join(" ")];
}

function describeGroup(lfs: LfFigures[], task: Task): string {
  const listed = lfs.slice(0, MOST_LFS_LISTED).map((lf) => `- **${escaped(lf.name)}**: ${describeFigures(lf, task)}`);
  const more = lfs.length > listed.length ? `, and ${formatCount(lfs.length - listed.length)} more` : "";
  return `${listed.join("\n")}\n\nClick the lens to see each one's rows${more}.`;
}
