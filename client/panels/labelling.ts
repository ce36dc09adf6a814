import { isDeepStrictEqual } from "node:util";
import { counted, formatCount, quoted } from "../../engine/core/wording.ts";
import {
  type HandLabel,
  LabelRequest,
  NextRowRequest,
  type OfferedRow,
  PositionRequest,
  type RowName,
  type RowSource,
  type Undo,
  UndoRequest,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";

interface Place {
  project: string;
  source: RowSource;
  /** The row is null once the source's rows have run out, and missing while the project has no figures. */
  row?: OfferedRow | null;
  /** Where the row last stood in its list, which a label or an edit may take it out of. */
  position?: number;
}

/** A row that was skipped, or labelled. */
interface Step extends Place {
  row: OfferedRow;
  undo?: Undo;
  isTakenBack?: boolean;
  isFirstOffer?: boolean;
}

/** Tracks which row the user is labelling, and the steps that led there, so that each can be undone. */
export class Labelling {
  place?: Place;
  note?: { text: string; isFailure: boolean };
  private steps: Step[] = [];

  constructor(private readonly server: Server) {}

  get canUndo(): boolean {
    return this.steps.length > 0;
  }

  async start(project: string, source: RowSource, row?: RowName): Promise<void> {
    if (this.place?.project !== project || !isDeepStrictEqual(this.place.source, source)) this.end();
    this.note = undefined;
    this.place = { project, source, row: row && { picked: source.kind, ...row } };
    await this.resume();
  }

  /** Undo must not change a label in a list that the user has left. */
  end(): void {
    this.steps = [];
    this.place = undefined;
  }

  /** Finds a first row, if there is none yet, and notes where the row stands now. */
  resume(): Promise<void> {
    return this.attempt(async () => {
      if (this.place?.row === undefined) await this.advance();
      const { place } = this;
      if (!place?.row || place.source.kind === "queue") return;
      const params = { project: place.project, set: place.source, name: place.row };
      place.position = (await this.server.ask(PositionRequest, params)) ?? place.position;
    });
  }

  /** `entry` is what the project's labels are lists of, if they are. */
  label(label: HandLabel["label"], isFirstOffer?: boolean, entry?: "tag" | "span"): Promise<void> {
    return this.leave(async (step) => {
      const { project, row } = step;
      const undo = saved(
        await this.server.ask(LabelRequest, { project, name: row, label: { label, picked: row.picked } }),
      );
      this.steps.push({ ...step, undo, isTakenBack: label === null, isFirstOffer });
      const did = label === null ? "Took back the label" : `Saved ${describe(label, entry)}`;
      const labelled = this.labelled();
      const offered = formatCount(labelled.filter((each) => each.isFirstOffer).length);
      return `${did} in gold.jsonl. ${counted(labelled.length, "label")} so far, ${offered} ${entry ? "as proposed" : "for the likeliest class"}.`;
    });
  }

  skip(): Promise<void> {
    return this.leave(async (step) => {
      this.steps.push(step);
      return "Skipped a row.";
    });
  }

  undo(): Promise<void> {
    return this.attempt(async () => {
      const step = this.steps.at(-1);
      if (!step) return;
      const { undo, isFirstOffer: _, isTakenBack: __, ...place } = step;
      const { isUndone } = undo
        ? saved(await this.server.ask(UndoRequest, { project: step.project, id: step.row.id, undo }))
        : { isUndone: true };
      this.steps.pop();
      this.place = place;
      const done = undo ? "Undid the label of this row." : "Back at the row that you skipped.";
      this.note = {
        text: isUndone ? done : "This row has been given another label since, which was kept.",
        isFailure: !isUndone,
      };
    });
  }

  /** The steps whose labels still stand. A row that was labelled twice counts once. */
  private labelled(): Step[] {
    const latest = new Map(this.steps.filter(({ undo }) => undo).map((step) => [step.row.id, step]));
    return [...latest.values()].filter(({ isTakenBack }) => !isTakenBack);
  }

  /** Does something to the present row, and moves on only if that succeeds. `act` returns the note to show. */
  private leave(act: (step: Step) => Promise<string>): Promise<void> {
    return this.attempt(async () => {
      if (!this.place?.row) return;
      this.note = { text: await act({ ...this.place, row: this.place.row }), isFailure: false };
      await this.advance();
    });
  }

  private async advance(): Promise<void> {
    if (!this.place) return;
    const { project, source, row, position } = this.place;
    const seen = this.steps.filter((step) => step.source === source).map((step) => step.row.id);
    const next = await this.server.ask(NextRowRequest, { project, source, after: row?.row, position, seen });
    if (this.place.source === source) this.place = { project, source, row: next?.row, position };
  }

  private attempt(work: () => Promise<void>): Promise<void> {
    return work().catch(({ message }: Error) => {
      this.note = { text: message, isFailure: true };
    });
  }
}

function describe(label: NonNullable<HandLabel["label"]>, entry = "tag"): string {
  if (typeof label === "string") return quoted(label);
  return label.length > 0 ? counted(label.length, entry) : quoted(entry === "tag" ? "none of these" : "no spans");
}

function saved<Answer>(answer: Answer | null): Answer {
  if (answer === null) throw new Error("Nothing was saved, since the project is not loaded. Try again in a moment.");
  return answer;
}
