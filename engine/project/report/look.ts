// What the page and its plots look like.
import { widestInEms } from "../../core/wording.ts";

/** Both stand out on white and on near black, and differ for colour-blind readers. */
export const BLUE = "#3b82f6";
export const ORANGE = "#d97706";

export const PAGE_WIDTH = 920;
/** This many fit on a printed page. */
export const MOST_LFS_IN_A_PLOT = 50;
export const FONT_SIZE = 11;
const MONOSPACE = "ui-monospace, Menlo, Consolas, monospace";

export const PLOT_STYLE = { fontFamily: MONOSPACE, fontSize: `${FONT_SIZE}px` };

/** The width of the widest text in a plot's font, in pixels. */
export function widthOf(texts: readonly string[]): number {
  return Math.ceil(FONT_SIZE * widestInEms(texts));
}

export const STYLE_SHEET = `
:root { --text: #1f2328; --quiet: #59636e; --line: #d1d9e0; --paper: #fff; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --text: #e6edf3; --quiet: #9da7b3; --line: #363d47; --paper: #14181e; }
}
@media (prefers-contrast: more) {
  :root { --quiet: var(--text); --line: var(--text); }
}
body {
  max-width: ${PAGE_WIDTH}px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--paper);
}
h1 { margin-bottom: 0; font-size: 1.6rem; }
h2 { margin: 2.5rem 0 0.25rem; font-size: 1.15rem; break-after: avoid; }
h3 { margin: 1rem 0 0.25rem; font-size: 1rem; break-after: avoid; }
p { margin: 0.25rem 0 0.75rem; }
h1 + p, section > p, dt, thead { color: var(--quiet); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.25rem 1.5rem; }
dd { margin: 0; }
ul { margin: 0; padding-left: 1.25rem; }
figure { margin: 0; overflow-x: auto; }
svg { display: block; max-width: ${PAGE_WIDTH}px; height: auto; overflow: visible; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.5rem; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; }
th { font-weight: normal; }
tr > :nth-child(-n + 2) { min-width: 5rem; text-align: left; white-space: normal; overflow-wrap: break-word; }
tbody th { font-family: ${MONOSPACE}; }
@media print {
  body { margin: 0; padding: 0; font-size: 12px; }
  section:has(svg), tr { break-inside: avoid; }
  figure { overflow: visible; }
  svg { max-width: 100%; }
  table { font-size: 10px; }
}
`;
