import { counted } from "../../engine/core/wording.ts";
import { drawHeatMap } from "../../engine/project/report/heat-map.ts";
import type { Pages } from "./messages.ts";
import { type Child, element, header, startPage } from "./page.ts";

const ROOM_FOR_NAMES = 230;
const PLAIN_WORDS = { disagree: "vote for different classes", meet: "LFs for different classes meet on a row" };

const send = startPage<"heat-map">(draw, () => "map");

function draw(map: Pages["heat-map"]["to"]): Child[] {
  const { disagree, meet } = map.words ?? PLAIN_WORDS;
  if (map.pairs.length === 0)
    return [header("Conflicts"), element("p", "", `No two LFs disagree. Conflicts show once ${meet}.`)];
  const indexOf = new Map(map.pairs.map((pair, index) => [pair, index]));
  const figure = element(
    "figure",
    "",
    drawHeatMap(map, {
      document,
      side: Math.min(window.innerWidth, window.innerHeight) - ROOM_FOR_NAMES,
      hrefOf: (pair) => `#${indexOf.get(pair)}`,
    }),
  );
  figure.onclick = (event) => {
    const href = (event.target as Element).closest("a")?.getAttribute("href");
    if (!href) return;
    // Otherwise VS Code would follow the link too.
    event.preventDefault();
    event.stopPropagation();
    const { a, b } = map.pairs[Number(href.slice(1))];
    send({ a, b });
  };
  const leftOut = map.leftOut > 0 ? ` ${counted(map.leftOut, "LF")} with fewer conflicts are left out.` : "";
  const about = `Rows on which two LFs ${disagree}. Hover over a cell for its LFs, and click it to read its rows.${leftOut}`;
  return [header("Conflicts", about), figure];
}
