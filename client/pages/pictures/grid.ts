// A list of rows as a grid, in which the arrow keys move from picture to picture.
import { element } from "../page.ts";

const tiles = (): HTMLElement[] => Array.from(document.querySelectorAll(".grid .content"));

export function drawGrid(items: HTMLElement[]): HTMLElement {
  return element("ul", "grid", ...items);
}

window.addEventListener("keydown", (event) => {
  const all = tiles();
  if (all.length === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const at = all.findIndex((tile) => tile.parentElement?.contains(document.activeElement));
  const topOf = (tile: HTMLElement): number | undefined => tile.parentElement?.offsetTop;
  const columns = all.filter((tile) => topOf(tile) === topOf(all[0])).length;
  const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  if (!Object.hasOwn(steps, event.key)) return;
  event.preventDefault();
  all[at < 0 ? 0 : at + steps[event.key]]?.focus();
});
