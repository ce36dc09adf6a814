import { counted, describeConflict } from "../../engine/core/wording.ts";
import { drawMatrix, type MatrixCell } from "./matrix/matrix.ts";
import type { Pages } from "./messages.ts";
import { type Child, element, header, startPage } from "./page.ts";

const PLAIN_WORDS = { disagree: "vote for different classes", meet: "LFs for different classes meet on a row" };

const send = startPage<"heat-map">(draw, () => "map");

function draw(map: Pages["heat-map"]["to"]): Child[] {
  const { disagree, meet } = map.words ?? PLAIN_WORDS;
  if (map.pairs.length === 0)
    return [header("Conflicts"), element("p", "", `No two LFs disagree. Conflicts show once ${meet}.`)];
  // The pairs come with the most rows first, so the corner that shows before any scrolling has the worst.
  const lfs = [...new Set(map.pairs.flatMap(({ a, b }) => [a, b]))];
  const placeOf = new Map(lfs.map((name, place) => [name, place]));
  const cells = map.pairs.flatMap((pair): MatrixCell[] => {
    const { a, b, rows } = pair;
    const [first, second] = [a, b].map((name) => placeOf.get(name) as number);
    const description = describeConflict(pair);
    const cell = { count: rows, share: rows / map.pairs[0].rows, description, open: () => send({ a, b }) };
    return [
      { ...cell, line: first, column: second },
      { ...cell, line: second, column: first },
    ];
  });
  const leftOut = map.leftOut > 0 ? ` ${counted(map.leftOut, "LF")} with fewer conflicts are left out.` : "";
  const about = `Rows on which two LFs ${disagree}. The LFs with the largest conflicts come first.${leftOut}`;
  const hint = "Click a cell to read its rows, or move to it with Tab and the arrow keys, and press Enter.";
  return [
    header("Conflicts", about),
    drawMatrix({ title: "Conflicts between LFs", corner: "LF", lines: lfs, columns: lfs, cells, hint }),
  ];
}
