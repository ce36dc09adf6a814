// A row's tags or spans while they are being changed. They are kept in the webview's state, since VS Code drops a page
// that is hidden, and since Undo may come back to the row.
import type { HandLabel, RowDetail } from "../../../server/lsp/messages.ts";
import { button, type Child, element, pageState, redraw } from "../page.ts";
import type { RowActions } from "./editor.ts";
import { type ActionKeys, keyButton } from "./keys.ts";

const MOST_DRAFTS = 20;

type Drafts = [key: string, entries: unknown[]][];

const drafts = pageState<Drafts>("drafts");

/** A draft holds for as long as the row's content, its gold and the classes stay the same. */
export function keyOfDraft({ id, cells, classes, explanation, tags, spans }: RowDetail): string {
  const facts = JSON.stringify([cells, classes, !tags, !spans, explanation.goldLabels, explanation.goldSpans]);
  let hash = 0;
  for (let at = 0; at < facts.length; at++) hash = (Math.imul(hash, 31) + facts.charCodeAt(at)) | 0;
  return `${hash} ${id}`;
}

export class Draft<Entry> {
  private readonly key: string;
  /** Until the first change there is none, and the draft follows what the votes propose. */
  private changed?: Entry[];
  private steps: (Entry[] | undefined)[] = [];

  constructor(
    detail: RowDetail,
    private readonly start: () => Entry[],
  ) {
    this.key = keyOfDraft(detail);
    this.changed = stored().find(([key]) => key === this.key)?.[1] as Entry[] | undefined;
  }

  get entries(): Entry[] {
    return this.changed ?? this.start();
  }

  get isChanged(): boolean {
    const sorted = (entries: Entry[]): string => String(entries.map((entry) => JSON.stringify(entry)).sort());
    return this.changed !== undefined && sorted(this.changed) !== sorted(this.start());
  }

  get hasSteps(): boolean {
    return this.steps.length > 0;
  }

  /** Without entries, it starts again. */
  set(entries: Entry[] | undefined): void {
    this.steps.push(this.changed);
    this.keep(entries);
  }

  undo(): void {
    this.keep(this.steps.pop());
  }

  forgetSteps(): void {
    this.steps = [];
  }

  private keep(entries: Entry[] | undefined): void {
    this.changed = entries;
    const others = stored().filter(([key]) => key !== this.key);
    if (entries) others.push([this.key, entries]);
    drafts.set(others.slice(-MOST_DRAFTS));
  }
}

function stored(): Drafts {
  return drafts.get() ?? [];
}

/** `words` name what the draft has, and a label without entries. */
export function drawSaveButtons<Entry>(
  { id, canBeLabelled, explanation }: RowDetail,
  draft: Draft<Entry>,
  { leave }: RowActions,
  keys: ActionKeys,
  words: { some: string; none: string },
): Child[] {
  const { entries, isChanged } = draft;
  const save = (label: Entry[]) => (): void => {
    const isFirstOffer = explanation.gold === null && !isChanged && label.length === entries.length;
    leave({ act: "label", id, label: label as HandLabel["label"], isFirstOffer });
  };
  const name = entries.length > 0 ? `Save ${words.some}` : `Save as “${words.none.toLowerCase()}”`;
  return [
    Object.assign(keyButton("Enter", [name], save(entries), canBeLabelled), { className: "primary" }),
    keyButton(keys.none, [words.none], save([]), canBeLabelled),
  ];
}

/** Says whether the row has gold, which an empty list alone wouldn't show. */
export function drawStanding<Entry>({ explanation }: RowDetail, draft: Draft<Entry>, entries: string): HTMLElement {
  const startAgain = (): void => {
    draft.set(undefined);
    redraw();
  };
  const isEmpty = draft.entries.length === 0;
  const words: Child[] = draft.isChanged
    ? ["Changed, and not saved yet. ", button("link", startAgain, "Start Again")]
    : explanation.gold !== null
      ? [isEmpty ? `Labelled: its gold says that it has no ${entries}.` : `Labelled: these ${entries} are its gold.`]
      : [`Not labelled yet. The votes propose ${isEmpty ? "no" : "the marked"} ${entries}.`];
  return element("p", "standing spoken quiet", ...words);
}
