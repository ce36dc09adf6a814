// Shows what each vote adds to each class of a single-label row.
import { excerpt, formatTerm, percent, shortNames } from "../../../engine/core/wording.ts";
import type { Matched, RowDetail } from "../../../server/lsp/messages.ts";
import { badge, barCell, type Child, colourOf, element, lfLink } from "../page.ts";
import type { RowActions } from "./editor.ts";

const MATCH_LENGTH = 30;
const GROUP_LENGTH = 60;
const LONGEST_ABOVE_A_COLUMN = 8;

export function drawContributions(detail: RowDetail, matched: Matched[], send: RowActions["send"]): Child[] {
  const about = "Each number adds to the log odds of its class, and together they give the probabilities.";
  return [drawTable(detail, matched, send), element("p", "quiet", `${about} Label model: ${detail.labelModel}`)];
}

/** A coarse vote also names the classes that it leaves. */
function drawVote(name: HTMLElement, classes: string[] | undefined): HTMLElement {
  if (!classes) return name;
  const allowed = classes.join(" or ");
  return Object.assign(element("span", "", name, " ", element("span", "quiet", excerpt(allowed, GROUP_LENGTH))), {
    title: allowed,
  });
}

function drawTable(
  { explanation, classes, shownClasses, cells }: RowDetail,
  matched: Matched[],
  send: RowActions["send"],
): HTMLElement {
  const { prior, other, picture, votes, probabilities } = explanation;
  const sizes = [prior, other, ...votes.map(({ contribution }) => contribution)].flatMap((part) =>
    shownClasses.map((index) => part[index]),
  );
  const largest = sizes.reduce((most, size) => Math.max(most, Math.abs(size)), 1);
  const cell = (index: number, text: string, share: number): HTMLElement =>
    barCell(text, shownClasses.indexOf(index), share);
  // The matched words are repeated beside each LF, since in a long text the highlights may be out of sight.
  const wordsOf = (lf: string): string => {
    const own = matched.filter((match) => match.lf === lf);
    const words = own.map(
      ({ column, start, end }) => cells.find((each) => each.column === column)?.text.slice(start, end) ?? "",
    );
    return words.length > 0 ? `“${excerpt([...new Set(words)].join("”, “"), MATCH_LENGTH)}”` : "";
  };
  const line = (name: Child, vote: Child, part: number[]): HTMLElement =>
    element(
      "tr",
      "",
      Object.assign(element("th", "", name, " ", vote), { scope: "row" }),
      ...shownClasses.map((index) => cell(index, formatTerm(part[index]), Math.abs(part[index]) / largest)),
    );
  return element(
    "table",
    "parts",
    drawHead(shownClasses.map((index) => classes[index])),
    line("class balance", "", prior),
    ...votes.map(({ lf, vote, reason, contribution, classes: allowed }) =>
      line(
        lfLink(lf, element("span", "quiet", reason ?? wordsOf(lf)), send),
        drawVote(badge(vote, shownClasses.indexOf(classes.indexOf(vote))), allowed),
        contribution,
      ),
    ),
    shownClasses.some((index) => formatTerm(other[index])) &&
      line(picture ? "the picture, and the rest" : "abstentions and the rest", "", other),
    element(
      "tr",
      "total",
      Object.assign(element("th", "", "probability"), { scope: "row" }),
      ...shownClasses.map((index) => cell(index, percent(probabilities[index]), probabilities[index])),
    ),
  );
}

/** Long names would be cut to scraps above columns of numbers, so each gets a line of its own, as steps of a stair. */
function drawHead(names: string[]): HTMLElement {
  const short = shortNames(names);
  const headings = names.map((name, step) => {
    const heading = element("th", `number ${colourOf(step)}`, element("span", "", short[step]));
    heading.style.setProperty("--step", String(step + 1));
    return Object.assign(heading, { scope: "col", title: name, ariaLabel: name });
  });
  const isStair = names.some((name) => name.length > LONGEST_ABOVE_A_COLUMN);
  return element("tr", isStair ? "stair" : "", element("th", "", "from, and its vote"), ...headings);
}
