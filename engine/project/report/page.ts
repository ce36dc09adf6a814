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
<title>LF Lens report</title>
<style>${STYLE_SHEET}</style>
</head><body><main><h1>LF Lens report</h1></main></body></html>`;

const MOST_CLASSES_IN_A_LIST = 8;

/** The table comes last, since it may run to many pages. */
const SECTIONS = [coverageSection, accuracySection, conflictSection, spreadSection, confusionSection, tableSection];

/** Draws one HTML page that runs nothing and loads nothing. */
export function drawPage(content: ReportContent): string {
  const { document } = parseHTML(BLANK_PAGE);
  const main = document.querySelector("main") as Element;
  main.append(
    drawSummary(content, document),
    ...SECTIONS.map((each) => drawSection(each(content, document), document)),
  );
  // Plot's own style sheets would shrink the plots' text on a narrow screen.
  for (const sheet of Array.from(main.querySelectorAll("style"))) sheet.remove();
  return `${document.toString()}\n`;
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

function drawSection({ title, sentences, figure }: Section, document: Document): Element {
  const section = element(
    document,
    "section",
    element(document, "h2", title),
    element(document, "p", sentences.join(" ")),
  );
  if (figure) section.append(element(document, "figure", figure));
  return section;
}
