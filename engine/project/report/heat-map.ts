import * as Plot from "@observablehq/plot";
import { clamp } from "../../analysis/math/arithmetic.ts";
import { describeConflict, formatCount, shortNames, widestInEms } from "../../core/wording.ts";
import type { ConflictingPair, ConflictMap } from "../explorer/conflicts.ts";
import { BLUE, FONT_SIZE, PLOT_STYLE, widthOf } from "./look.ts";

/** The range of a cell's opacity. Within it, both dark and light text can be read on the blue. */
const OPACITIES = [0.14, 0.7];
/** Cells shrink to keep the matrix within this many pixels. */
const SIDE = 720;
const [SMALLEST_CELL, LARGEST_CELL] = [FONT_SIZE + 3, 48];

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

interface Cell {
  x: number;
  y: number;
  pair: ConflictingPair;
  description: string;
}

/** A symmetric matrix of the rows on which each two LFs disagree. */
export function drawHeatMap(map: ConflictMap, document: Document): Element {
  // The axes hold places, since Plot would merge equal labels and has its own ideas about numbers and dates.
  const places = [...map.lfs.keys()];
  const placeOf = new Map(map.lfs.map((name, place) => [name, place]));
  const cells = map.pairs
    .flatMap((pair): Cell[] => {
      const [a, b] = [pair.a, pair.b].map((name) => placeOf.get(name) as number);
      const description = describeConflict(pair);
      return [
        { x: b, y: a, pair, description },
        { x: a, y: b, pair, description },
      ];
    })
    .sort((first, second) => first.y - second.y || first.x - second.x);

  const size = clamp(Math.floor(SIDE / places.length), SMALLEST_CELL, LARGEST_CELL);
  const counts = [...new Set(map.pairs.map(({ rows }) => rows))];
  const formatThatFits = [formatCount, compact.format].find(
    (format) => FONT_SIZE * widestInEms(counts.map((rows) => format(rows))) < size - 2,
  );
  const names = shortNames(map.lfs);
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

  return Plot.plot({
    document,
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
      Plot.gridX({ dx: size / 2 }),
      Plot.gridY({ dy: size / 2 }),
      Plot.frame({ strokeOpacity: 0.1 }),
      Plot.cell(places, { x: Plot.identity, y: Plot.identity, fillOpacity: 0.06, ariaHidden: "true" }),
      Plot.cell(cells, {
        x: "x",
        y: "y",
        fill: BLUE,
        // Unless the scale is named, Plot takes counts that are all 1 for opacities.
        fillOpacity: { value: ({ pair }: Cell) => pair.rows, scale: "opacity" },
        inset: 0.5,
        title: "description",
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
}
