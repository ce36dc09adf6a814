import * as Plot from "@observablehq/plot";
import { counted, formatCount, percent, quoted, shortNames } from "../../core/wording.ts";
import { describeRowsAsked } from "../rows-asked.ts";
import type { ReportContent, ReportedLf } from "./content.ts";
import { BLUE, MOST_LFS_IN_A_PLOT, ORANGE, PAGE_WIDTH, PLOT_STYLE, widthOf } from "./look.ts";
import { heaviest, type Section } from "./section.ts";

const LINE_HEIGHT = 20;
const AXIS_HEIGHT = 24;

export function coverageSection({ lfs }: ReportContent, document: Document): Section {
  const title = "Coverage";
  if (lfs.every(({ votes }) => votes === 0))
    return { title, sentences: ["No LF votes on any row of the corpus. Broaden one, or add another."] };
  const { shown, leftOut } = withMostVotes(lfs);
  const bar = { x: "coverage", y: byPlace };
  return {
    title,
    sentences: ["Each bar is the share of all rows on which an LF votes.", ...notesOnRowsAsked(shown), ...leftOut],
    figure: lineForEach(shown, document, { nice: true }, [
      Plot.barX(shown, {
        ...bar,
        fill: BLUE,
        insetTop: 3,
        insetBottom: 3,
        title: ({ name, votes }: ReportedLf) => `${name} votes on ${counted(votes, "row")}`,
      }),
      Plot.text(shown, { ...bar, text: ({ coverage }: ReportedLf) => percent(coverage), textAnchor: "start", dx: 4 }),
    ]),
  };
}

export function accuracySection({ lfs }: ReportContent, document: Document): Section {
  const title = "Accuracy";
  const { shown, leftOut } = withMostVotes(lfs);
  const hasGold = shown.some(({ goldAccuracy }) => goldAccuracy);
  if (!hasGold && !shown.some(({ learnedAccuracy }) => learnedAccuracy))
    return {
      title,
      sentences: [
        "Nothing shows yet how often these LFs are right. Add LFs that vote on the same rows, or give gold to rows that they vote on.",
      ],
    };
  const learned = {
    y: byPlace,
    dy: hasGold ? -3 : 0,
    title: ({ name, inWords }: ReportedLf) => `${name}: learned accuracy ${inWords.learned}`,
  };
  return {
    title,
    sentences: [
      "A blue dot is the share of an LF's votes that the label model believes are right, and its line is the 90% interval.",
      hasGold
        ? "An orange diamond is the share that are right on rows with gold; where it lies far from the line, look at that LF."
        : "Give gold to rows that the LFs vote on to see their gold accuracy beside it.",
      ...leftOut,
    ],
    figure: lineForEach(shown, document, { domain: [0, 1] }, [
      Plot.gridY({ strokeOpacity: 0.08 }),
      Plot.ruleY(shown, {
        ...learned,
        x1: (lf: ReportedLf) => lf.learnedAccuracy?.low,
        x2: (lf: ReportedLf) => lf.learnedAccuracy?.high,
        stroke: BLUE,
        strokeWidth: 2,
      }),
      Plot.dot(shown, { ...learned, x: (lf: ReportedLf) => lf.learnedAccuracy?.value, fill: BLUE, r: 3.5 }),
      Plot.dot(shown, {
        x: (lf: ReportedLf) => lf.goldAccuracy?.value,
        y: byPlace,
        dy: 3,
        fill: ORANGE,
        symbol: "diamond2",
        r: 3.5,
        title: ({ name, inWords }: ReportedLf) => `${name}: gold accuracy ${inWords.gold}`,
      }),
      Plot.text(shown, {
        filter: ({ learnedAccuracy }: ReportedLf) => !learnedAccuracy,
        y: byPlace,
        text: () => "unknown",
        frameAnchor: "left",
        dx: 8,
        fillOpacity: 0.65,
      }),
    ]),
  };
}

export function notesOnRowsAsked(lfs: ReportedLf[]): string[] {
  return lfs.flatMap(({ name, onRowsAsked }) =>
    onRowsAsked ? `${quoted(name)} ${describeRowsAsked(onRowsAsked)}` : [],
  );
}

function withMostVotes(lfs: ReportedLf[]): { shown: ReportedLf[]; leftOut: string[] } {
  const shown = heaviest(lfs, MOST_LFS_IN_A_PLOT, ({ votes }) => votes);
  const sentence = `These are the ${shown.length} LFs with the most votes; the table at the end has all ${formatCount(lfs.length)}.`;
  return { shown, leftOut: shown.length < lfs.length ? [sentence] : [] };
}

function byPlace(_: ReportedLf, place: number): number {
  return place;
}

/** A plot of shares, with a line for each LF. */
function lineForEach(lfs: ReportedLf[], document: Document, x: Plot.ScaleOptions, marks: Plot.Markish[]): Element {
  const names = shortNames(lfs.map(({ name }) => name));
  return Plot.plot({
    document,
    style: PLOT_STYLE,
    width: PAGE_WIDTH,
    height: AXIS_HEIGHT + LINE_HEIGHT * lfs.length,
    marginTop: AXIS_HEIGHT,
    marginRight: 48,
    marginBottom: 0,
    marginLeft: widthOf(names) + 16,
    x: { ...x, type: "linear", axis: "top", label: null, grid: true, ticks: 10, tickFormat: "~%" },
    y: {
      type: "band",
      domain: [...lfs.keys()],
      padding: 0,
      label: null,
      tickSize: 0,
      tickFormat: (place) => names[place],
    },
    marks,
  });
}
