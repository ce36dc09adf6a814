// The spans in Prodigy's answers.
import { foldName } from "../../../core/wording.ts";
import { cellText, isEmpty, isObject } from "../../cells.ts";
import { parsedList } from "../../printed-list.ts";
import type { Cell, JsonObject } from "../../table.ts";
import { agreedList } from "./agreed-lists.ts";
import { type AgreedLabel, INCOMPLETE } from "./annotated-rows.ts";

/** The interfaces in which a person marks every span of a text. */
const MANUAL_VIEW = /_manual$|^(?:blocks|review|relations|pages)$/;

/** A yes or no to one proposed span, as in `ner.teach`, says nothing of the rest of the text, and so is no gold. */
export function spansOfAnswers(answers: JsonObject[]): AgreedLabel {
  const accepted = answers.filter(({ answer }) => foldName(cellText(answer)) === "accept");
  const whole = accepted.filter(
    ({ _view_id: view, _is_binary: isBinary }) =>
      !/^true$/i.test(cellText(isBinary)) && (isEmpty(view) || MANUAL_VIEW.test(cellText(view))),
  );
  if (whole.length === 0 && accepted.length > 0) return INCOMPLETE;
  // Prodigy leaves out the key if nothing was marked.
  return agreedList(whole.map(({ spans }) => (isEmpty(spans) ? [] : [parsedList(spans)].flat().filter(isAccepted))));
}

function isAccepted(span: Cell): boolean {
  return !isObject(span) || (span.answer ?? "accept") === "accept";
}
