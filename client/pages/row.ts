import { excerpt, percent } from "../../engine/core/wording.ts";
import type { LikelyClass, Matched, RowDetail } from "../../server/lsp/messages.ts";
import { ClassPicker, DIGITS } from "./class-picker.ts";
import type { Pages } from "./messages.ts";
import { badge, barCell, button, type Child, definitions, element, header, lfLink, startPage } from "./page.ts";
import { drawCell, drawText } from "./row-text.ts";

const MATCH_LENGTH = 30;
const LEAST_CONTRIBUTION = 0.005;

/** With many classes the letters are for finding one, so the actions have other keys. */
const KEYS = {
  few: { skip: "S", clear: "X", undo: "U" },
  many: { skip: "→", clear: "Delete", undo: navigator.userAgent.includes("Mac") ? "⌘Z" : "Ctrl+Z" },
};
let keys = KEYS.few;
/** It outlives a redraw of the same row, so that new figures don't wipe what is being typed. */
let picker: { id: string; of: ClassPicker } | undefined;
/** VS Code's own chords, such as Ctrl+K S, end in a plain key, which must not label or skip a row. */
let isInChord = false;

const send = startPage<"row">(draw, ({ detail }) => detail?.row);

window.addEventListener("message", () => {
  document.body.classList.remove("busy");
  if (document.hasFocus()) picker?.of.focus();
});
window.addEventListener("focus", () => picker?.of.focus());
window.addEventListener("keydown", (event) => {
  if (["Control", "Meta", "Alt", "Shift"].includes(event.key)) return;
  const endsChord = isInChord;
  isInChord = (event.ctrlKey || event.metaKey) && event.code === "KeyK";
  if (endsChord) return;
  const key = picker?.of.isTyping ? undefined : keyOf(event);
  const pressed = Array.from(document.querySelectorAll("button")).find(({ dataset }) => key && dataset.key === key);
  if (!pressed) return picker?.of.takeKey(event);
  event.preventDefault();
  // A key that is held down must not label rows unread.
  if (!event.repeat) pressed.click();
});

/** The key as a button names it. */
function keyOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string | undefined {
  if (ctrlKey || metaKey || altKey) return key.toUpperCase() === "Z" && !shiftKey && !altKey ? keys.undo : undefined;
  if (key === "ArrowRight") return "→";
  // Some layouts have no digits without Shift.
  return /^Digit(\d)$/.exec(code)?.[1] ?? (key.length === 1 ? key.toUpperCase() : key);
}

function draw({ title, reason, detail, matched, note, canUndo }: Pages["row"]["to"]): Child[] {
  const hasMany = detail !== undefined && detail.classes.length > DIGITS.length;
  if (detail) keys = hasMany ? KEYS.many : KEYS.few;
  if (!hasMany) picker = undefined;
  else if (picker?.id !== detail.id) picker = { id: detail.id, of: new ClassPicker() };
  const top = header(
    title,
    reason,
    element("nav", "", ...(detail ? drawKeys(detail) : []), keyButton(keys.undo, ["Undo"], { act: "undo" }, canUndo)),
    Object.assign(element("p", `note ${note?.isFailure ? "wrong" : "quiet"}`, note?.text), { role: "status" }),
  );
  if (!detail) return [top];
  const { id, row, cells, caveats, verdict, labelModel, likeliest, gains } = detail;
  const text = cells.find(({ column }) => column === "text");
  const columns = [{ column: "id", text: id }, ...cells.filter((cell) => cell !== text)];
  const drawnColumns = definitions(
    "scrolls",
    columns.map((cell) => [cell.column, ...drawCell(cell, matched, detail)]),
  );
  return [
    top,
    ...caveats.map((caveat) => element("p", "caveat", caveat)),
    ...(text ? drawText(text, matched, detail) : [drawnColumns]),
    picker?.of.draw(likeliest, (offer, key) => classButton(detail, offer, key)),
    gains.length > 0 && element("p", "gains quiet", gains.join(" ")),
    text && drawnColumns,
    element(
      "p",
      "verdict",
      verdict,
      " ",
      text && button("link", () => send({ act: "more-like-this", row: { row, id } }), "More Like This"),
    ),
    drawContributions(detail, matched),
    element(
      "p",
      "quiet",
      `Each number adds to the log odds of its class, and together they give the probabilities. Label model: ${labelModel}`,
    ),
  ];
}

function keyButton(
  key: string | undefined,
  label: Child[],
  message: Pages["row"]["from"],
  isEnabled = true,
): HTMLElement {
  const act = (): void => {
    document.body.classList.add("busy");
    send(message);
  };
  const made = button("", act, key && element("kbd", "", key), ...label);
  if (key) made.dataset.key = key;
  return Object.assign(made, { disabled: !isEnabled, ariaKeyShortcuts: key ?? null });
}

function classButton(detail: RowDetail, { label, probability }: LikelyClass, key?: string): HTMLElement {
  const { id, likeliest, canBeLabelled, explanation } = detail;
  // On a tie, no class is the likeliest.
  const isFirstOffer = label === likeliest[0].label && probability > likeliest[1].probability;
  const name = element("span", "grows", label === explanation.gold ? `${label} ✓` : label);
  const share = element("span", "probability", percent(probability, 0));
  return keyButton(key, [name, share], { act: "label", id, label, isFirstOffer }, canBeLabelled);
}

/** A class keeps its digit wherever its button stands, and two classes keep their places too, so a habit stays safe. */
function drawKeys(detail: RowDetail): Child[] {
  const { id, classes, likeliest, canBeLabelled, explanation } = detail;
  const placeOf = ({ label }: LikelyClass): number => classes.indexOf(label);
  const offers = classes.length === 2 ? likeliest.toSorted((a, b) => placeOf(a) - placeOf(b)) : likeliest;
  return [
    ...(picker ? [] : offers).map((offer) =>
      Object.assign(classButton(detail, offer, DIGITS[placeOf(offer)]), { className: "primary" }),
    ),
    explanation.gold !== null && keyButton(keys.clear, ["No label"], { act: "label", id, label: null }, canBeLabelled),
    keyButton(keys.skip, ["Skip"], { act: "skip", id }),
  ];
}

function drawContributions({ explanation, classes, shownClasses, cells }: RowDetail, matched: Matched[]): HTMLElement {
  const { prior, other, votes, probabilities } = explanation;
  const sizes = [prior, other, ...votes.map(({ contribution }) => contribution)].flatMap((part) =>
    shownClasses.map((index) => part[index]),
  );
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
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
      element("td", "", name),
      element("td", "", vote),
      ...shownClasses.map((index) =>
        cell(index, part[index] < LEAST_CONTRIBUTION ? "" : `+${part[index].toFixed(2)}`, part[index] / largest),
      ),
    );
  return element(
    "table",
    "parts",
    element(
      "tr",
      "",
      element("th", "", "from"),
      element("th", "", "vote"),
      ...shownClasses.map((index) => element("th", "number", ...breakable(classes[index]))),
    ),
    line("class balance", "", prior),
    ...votes.map(({ lf, vote, reason, contribution }) =>
      line(
        lfLink(lf, element("span", "quiet", reason ?? wordsOf(lf)), send),
        badge(vote, shownClasses.indexOf(classes.indexOf(vote))),
        contribution,
      ),
    ),
    shownClasses.some((index) => other[index] >= LEAST_CONTRIBUTION) && line("abstentions and the rest", "", other),
    element(
      "tr",
      "total",
      element("td", "", "probability"),
      element("td", ""),
      ...shownClasses.map((index) => cell(index, percent(probabilities[index]), probabilities[index])),
    ),
  );
}

/** Lets a name such as `card_payment_fee` wrap between its words. */
function breakable(name: string): Child[] {
  return name.split(/(?<=_)/).flatMap((word) => [word, element("wbr", "")]);
}
