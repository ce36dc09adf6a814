import { parseHTML } from "linkedom";
import { formatCount, percent, shortNames } from "../../core/wording.ts";
import { conflictSection } from "./conflict-section.ts";
import { confusionSection } from "./confusion-section.ts";
import type { ReportContent } from "./content.ts";
import { accuracySection, coverageSection } from "./lf-sections.ts";
import { STYLE_SHEET } from "./look.ts";
import { element, type Section } from "./section.ts";
import { spreadSection } from "./spread-section.ts";
import { tableSection } from "./table-section.ts";

const BLANK_PAGE = `<!doctype html>
<html lang="en"><head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>${STYLE_SHEET}</style>
</head><body><main></main></body></html>`;

const MOST_CLASSES_IN_A_LIST = 8;

/** The table comes last, since it may run to many pages. */
const SECTIONS = [coverageSection, accuracySection, conflictSection, spreadSection, confusionSection, tableSection];

/** Draws one HTML page that runs nothing and loads nothing. */
export function drawPage(content: ReportContent): string {
  const { document } = parseHTML(BLANK_PAGE);
  const main = document.querySelector("main") as Element;
  const { project, date } = content;
  document.head.append(titleOf(`${project}: LF Lens report of ${date}`, document));
  main.append(
    element(document, "h1", project),
    element(document, "p", `LF Lens report of ${date}`),
    drawSummary(content, document),
    ...SECTIONS.map((each) => drawSection(each(content, document), document)),
  );
  // Plot's own style sheets would shrink the plots' text on a narrow screen.
  for (const sheet of Array.from(main.querySelectorAll("style"))) sheet.remove();
  return `${document.toString()}\n`;
}

/** linkedom writes a title's text as it is, so a name with "</title>" in it must be escaped here. */
function titleOf(text: string, document: Document): Element {
  return element(document, "title", text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
}

function drawSummary(content: ReportContent, document: Document): Element {
  const { rows, classes, answers, lfs, coverage, conflict, labelModel, labelScore, warnings } = content;
  const facts: Record<string, Node | string> = {
    Rows: formatCount(rows),
    Classes: listClasses(classes),
    LFs: formatCount(lfs.length),
    Coverage: `${percent(coverage)} of rows have a vote`,
    Conflict: `${percent(conflict)} of rows have votes ${answers.shape === "one" ? "for different classes" : "that can't all be right"}`,
    "Label model": `${labelModel.name} · ${labelModel.summary}`,
    "Label score": labelScore ?? "None, since no row outside the test set has gold.",
    Warnings:
      warnings.length > 0 ? element(document, "ul", ...warnings.map((text) => element(document, "li", text))) : "None.",
  };
  const entries = Object.entries(facts).flatMap(([term, fact]) => [
    element(document, "dt", term),
    element(document, "dd", fact),
  ]);
  return element(document, "dl", ...entries);
}

function listClasses(classes: string[]): string {
  const names = shortNames(classes.slice(0, MOST_CLASSES_IN_A_LIST));
  const more = classes.length - names.length;
  return `${names.join(", ")}${more > 0 ? ` and ${formatCount(more)} more` : ""}`;
}

function drawSection({ title, sentences, figure, largest }: Section, document: Document): Element {
  const section = element(
    document,
    "section",
    element(document, "h2", title),
    element(document, "p", sentences.join(" ")),
  );
  if (!figure) return section;
  if (figure.localName === "svg") nameMarks(figure, title);
  // A figure scrolls on a narrow screen, which the keyboard can do only where it has the focus.
  const box = element(document, "figure", figure);
  box.setAttribute("tabindex", "0");
  box.setAttribute("aria-label", title);
  section.append(box);
  if (largest) section.append(element(document, "h3", largest.title), largest.table);
  return section;
}

/** A screen reader gets each mark's tooltip, and none of the loose numbers and names on the axes. */
function nameMarks(plot: Element, title: string): void {
  plot.setAttribute("role", "group");
  plot.setAttribute("aria-label", `${title}: plot`);
  for (const group of Array.from(plot.children)) {
    const marks = Array.from(group.querySelectorAll("title"), ({ parentElement }) => parentElement);
    if (marks.length > 0) group.setAttribute("role", "group");
    else group.setAttribute("aria-hidden", "true");
    for (const mark of marks) mark?.setAttribute("role", "img");
  }
}
