// The row panel's page. What it takes to label a row depends on the task, and is a `LabelEditor` in row/.
import type { RowDetail } from "../../server/lsp/messages.ts";
import type { Pages } from "./messages.ts";
import { button, buttonRow, type Child, definitions, element, header, redraw, startPage } from "./page.ts";
import { pictureDrawer } from "./pictures/picture.ts";
import { ClassEditor } from "./row/classes.ts";
import { keyOfDraft } from "./row/draft.ts";
import type { LabelEditor, RowActions } from "./row/editor.ts";
import { ACTION_KEYS, keyButton, listenForKeys } from "./row/keys.ts";
import { SpanEditor } from "./row/spans/editor.ts";
import { TagEditor } from "./row/tags.ts";
import { drawCell } from "./row/text.ts";

const PICTURE_SIDE = 1280;
/** More empty columns than this share one line. */
const MOST_EMPTY_LINES = 2;

/** It outlives a redraw of the same row, so that new figures don't wipe what is being typed or marked. */
let open: { key: string; editor: LabelEditor } | undefined;
/** Undo keeps its key once the rows have run out. */
let keys = ACTION_KEYS.letters;

const send = startPage<"row">(draw, ({ detail }) => detail?.row);
const drawPicture = pictureDrawer(PICTURE_SIDE, send);
const actions: RowActions = {
  send,
  leave(message) {
    open?.editor.draft?.forgetSteps();
    document.body.classList.add("busy");
    send(message);
  },
};

listenForKeys(() => open?.editor);
window.addEventListener("message", ({ data }) => {
  if ("thumbnails" in data) return;
  document.body.classList.remove("busy");
  // New figures leave the focus on a control that the user has moved to.
  if (document.hasFocus() && document.activeElement === document.body) open?.editor.focus();
});
// The second click of a double click must not label the next row unread.
let firstClicked: typeof open;
window.addEventListener(
  "click",
  (event) => {
    if (event.detail === 1) firstClicked = open;
    if (event.detail === 2 && firstClicked !== open) event.stopPropagation();
  },
  true,
);
window.addEventListener("focus", () => open?.editor.focus());
window.addEventListener("mouseup", (event) => open?.editor.takeSelection?.(event));
window.addEventListener("resize", () => open?.editor.takeSelection && redraw());

function editorFor(detail: RowDetail): LabelEditor {
  const key = keyOfDraft(detail);
  if (open?.key !== key) {
    const Editor = detail.spans ? SpanEditor : detail.tags ? TagEditor : ClassEditor;
    open = { key, editor: new Editor(detail, actions) };
  }
  open.editor.detail = detail;
  return open.editor;
}

function draw({ title, reason, detail, matched, note, canUndo, nextStep }: Pages["row"]["to"]): Child[] {
  if (!detail) open = undefined;
  const editor = detail && editorFor(detail);
  keys = editor?.keys ?? keys;
  const top = header(
    title,
    reason,
    buttonRow(
      "",
      "Actions",
      ...(editor
        ? drawActions(editor)
        : [nextStep && button("", () => send({ act: "next-step" }), `Next: ${nextStep}`)]),
      drawUndo(editor, canUndo),
    ),
    editor?.drawTools?.(),
    element("p", `note spoken ${note?.isFailure ? "wrong" : "quiet"}`, note?.text),
  );
  if (!editor) return [top];
  const { id, row, cells, picture, caveats, verdict, gains } = editor.detail;
  const text = cells.find(({ column }) => column === "text");
  const others = cells.filter((cell) => cell !== text);
  const empty = others.filter((cell) => cell.text.trim() === "");
  const folded = empty.length > MOST_EMPTY_LINES ? empty : [];
  const columns = [
    { column: "id", text: id },
    ...(picture?.place ? [{ column: "file", text: picture.place }] : []),
    ...others.filter((cell) => !folded.includes(cell)),
  ];
  const drawnColumns = definitions(
    "scrolls",
    columns.map((cell) => [cell.column, ...drawCell(cell, matched, editor.detail)]),
  );
  if (folded.length > 0)
    drawnColumns.append(
      element("dt", "", "empty"),
      element("dd", "quiet", folded.map(({ column }) => column).join(", ")),
    );
  // The keyboard must be able to scroll it.
  drawnColumns.tabIndex = 0;
  return [
    top,
    ...caveats.map((caveat) => element("p", "caveat", caveat)),
    picture && drawPicture(picture.digest, picture.summary),
    ...(text ? editor.drawText(text, matched) : [!picture && drawnColumns]),
    ...editor.drawChoices(),
    gains.length > 0 && element("p", "gains quiet", gains.join(" ")),
    (text || picture) && drawnColumns,
    element(
      "p",
      "verdict",
      verdict,
      " ",
      (text || picture?.digest) &&
        button("link", () => send({ act: "more-like-this", row: { row, id } }), "More Like This"),
    ),
    ...editor.drawExplanation(matched),
  ];
}

function drawActions(editor: LabelEditor): Child[] {
  const { id, canBeLabelled, explanation } = editor.detail;
  const clear = (): void => actions.leave({ act: "label", id, label: null });
  return [
    ...editor.drawButtons(),
    explanation.gold !== null &&
      keyButton(keys.clear, [editor.draft ? "Not labelled" : "No label"], clear, canBeLabelled),
    keyButton(keys.skip, ["Skip"], () => actions.leave({ act: "skip", id })),
  ];
}

/** Changes to this row are undone before the labels of earlier rows. */
function drawUndo(editor: LabelEditor | undefined, canUndo: boolean): HTMLElement {
  const draft = editor?.draft;
  if (!draft?.hasSteps) return keyButton(keys.undo, ["Undo"], () => actions.leave({ act: "undo" }), canUndo);
  return keyButton(keys.undo, ["Undo"], () => {
    draft.undo();
    redraw();
    editor?.focus();
  });
}
