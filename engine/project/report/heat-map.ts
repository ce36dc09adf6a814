// The editor's webview bundles this file too, so it imports no more than it must.

import * as Plot from "@observablehq/plot";
import { counted, excerpt, formatCount, shortNames, widestInEms } from "../../core/wording.ts";
import type { ConflictingPair, ConflictMap } from "../explorer/conflicts.ts";
import { BLUE, FONT_SIZE, PLOT_STYLE, widthOf } from "./look.ts";

/** The range of a cell's opacity. Within it, both dark and light text can be read on the blue. */
const OPACITIES = [0.14, 0.7];
/** Cells shrink to keep the matrix within this many pixels. Once they are lower than text, only tooltips name the LFs. */
const SIDE = 720;
const [SMALLEST_CELL, LARGEST_CELL] = [3, 48];
const LONGEST_NAME_IN_A_TOOLTIP = 200;

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

interface Cell {
  x: number;
  y: number;
  pair: ConflictingPair;
  description: string;
}

/** A symmetric matrix of the rows on which each two LFs disagree. With `hrefOf`, each cell is a link. */
export function drawHeatMap(
  map: ConflictMap,
  options: { document: Document; side?: number; hrefOf?: (pair: ConflictingPair) => string },
): Element {
  const { document, side = SIDE, hrefOf } = options;
  // The axes hold places, since Plot would merge equal labels and has its own ideas about numbers and dates.
  const places = [...map.lfs.keys()];
  const placeOf = new Map(map.lfs.map((name, place) => [name, place]));
  const cells = map.pairs
    .flatMap((pair): Cell[] => {
      const [a, b] = [pair.a, pair.b].map((name) => placeOf.get(name) as number);
      const description = describePair(pair);
      return [
        { x: b, y: a, pair, description },
        { x: a, y: b, pair, description },
      ];
    })
    .sort((first, second) => first.y - second.y || first.x - second.x);

  const size = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, Math.floor(side / places.length)));
  const counts = [...new Set(map.pairs.map(({ rows }) => rows))];
  const formatThatFits = [formatCount, compact.format].find(
    (format) => FONT_SIZE * widestInEms(counts.map((rows) => format(rows))) < size - 2,
  );
  const hasNames = size > FONT_SIZE;
  const names = hasNames ? shortNames(map.lfs) : map.lfs.map(() => "");
  const nameWidth = widthOf(names);
  const isSlanted = size >= 2 * FONT_SIZE;
  const nameHeight = isSlanted ? Math.ceil(nameWidth * Math.SQRT1_2) : nameWidth;
  const [marginLeft, marginTop, marginRight, marginBottom] = [
    nameWidth + 12,
    nameHeight + 16,
    isSlanted ? nameHeight : 4,
    4,
  ];
  const scale: Plot.ScaleOptions = { type: "band", domain: places, padding: 0 };
  const axis = { tickSize: 0, tickPadding: 6, label: null, tickFormat: (place: number) => names[place] };

  const svg = Plot.plot({
    document,
    ariaLabel: "Conflicts between LFs",
    width: marginLeft + size * places.length + marginRight,
    height: marginTop + size * places.length + marginBottom,
    marginLeft,
    marginTop,
    marginRight,
    marginBottom,
    style: { ...PLOT_STYLE, overflow: "visible" },
    x: scale,
    y: scale,
    opacity: {
      type: "sqrt",
      domain: [0, Math.max(1, ...counts)],
      range: OPACITIES,
    },
    marks: [
      Plot.axisX({ ...axis, anchor: "top", tickRotate: isSlanted ? -45 : -90 }),
      Plot.axisY(axis),
      hasNames ? [Plot.gridX({ dx: size / 2 }), Plot.gridY({ dy: size / 2 })] : [],
      Plot.frame({ strokeOpacity: 0.1 }),
      Plot.cell(places, { x: Plot.identity, y: Plot.identity, fillOpacity: 0.06, ariaHidden: "true" }),
      Plot.cell(cells, {
        x: "x",
        y: "y",
        fill: BLUE,
        // Unless the scale is named, Plot takes counts that are all 1 for opacities.
        fillOpacity: { value: ({ pair }: Cell) => pair.rows, scale: "opacity" },
        inset: hasNames ? 0.5 : 0,
        title: "description",
        render: hrefOf && asLinks(cells, hrefOf),
      }),
      formatThatFits &&
        Plot.text(cells, {
          x: "x",
          y: "y",
          text: ({ pair }: Cell) => formatThatFits(pair.rows),
          pointerEvents: "none",
          ariaHidden: "true",
        }),
    ],
  });
  // Plot's style sheet would shrink the map to its container, and a webview's CSP may forbid it.
  svg.querySelector("style")?.remove();
  return svg;
}

function describePair({ a, b, rows, gold, kinds = {} }: ConflictingPair): string {
  const [first, second] = [a, b].map((name) => excerpt(name, LONGEST_NAME_IN_A_TOOLTIP));
  const byGold = gold
    ? `Of ${formatCount(gold.rows)} with gold, ${first} is right on ${formatCount(gold.a)} and ${second} on ${formatCount(gold.b)}.`
    : "No gold says which is right.";
  const byKind = Object.entries(kinds).map(([kind, count]) => `${formatCount(count)} on ${kind}`);
  return `${first} and ${second} disagree on ${counted(rows, "row")}${byKind.length > 0 ? `: ${byKind.join(", ")}` : ""}.\n${byGold}`;
}

/** Wraps each cell in a link. Plot's own links have only an xlink:href, and no label for screen readers. */
function asLinks(cells: Cell[], hrefOf: (pair: ConflictingPair) => string): Plot.RenderFunction {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) as SVGElement;
    for (const [at, rectangle] of Array.from(group.children).entries()) {
      const { x, y, pair, description } = cells[index[at]];
      const link = context.document.createElementNS("http://www.w3.org/2000/svg", "a");
      link.setAttribute("href", hrefOf(pair));
      link.setAttribute("aria-label", description.replace("\n", " "));
      // The keyboard visits each pair once.
      if (x < y) link.setAttribute("tabindex", "-1");
      rectangle.replaceWith(link);
      link.append(rectangle);
    }
    return group;
  };
}
