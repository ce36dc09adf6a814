import * as vscode from "vscode";
import { MatchedRequest, type RowName, RowRequest, type RowSource, RowsRequest } from "../../server/lsp/messages.ts";
import { goToLf } from "../commands/lfs.ts";
import type { Server } from "../connection/server.ts";
import type { Pages } from "../pages/messages.ts";
import type { NextStepLine } from "../sidebar/next-step.ts";
import { Labelling } from "./labelling.ts";
import { type Content, Panel } from "./panel.ts";
import { thumbnailsFor } from "./thumbnails.ts";

type RowData = Pages["row"]["to"];

/** Shows one row and why it has its label, and takes the keys that label it by hand. */
export class RowPanel implements Content<"row"> {
  private readonly panel: Panel<"row">;
  private readonly labelling: Labelling;
  private shown?: RowData;
  /** Keys take effect one at a time, in their order. */
  private keys: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly server: Server,
    private readonly nextStep: NextStepLine,
  ) {
    this.panel = new Panel("row", server, (project: string, source: RowSource, row?: RowName) =>
      this.show(project, source, row, false),
    );
    this.labelling = new Labelling(server);
  }

  get project(): string | undefined {
    return this.labelling.place?.project;
  }

  /** Without a row, it starts at the first row of the source. */
  show(project: string, source: RowSource, row?: RowName, takesFocus = true): Promise<unknown> {
    return this.inTurn(async () => {
      await this.labelling.start(project, source, row);
      void this.panel.show("Row", this, takesFocus);
    });
  }

  async fill(post: (data: RowData | null) => void, token: vscode.CancellationToken): Promise<void> {
    await this.inTurn(() => this.labelling.resume());
    const { place, note, canUndo } = this.labelling;
    if (!place) return;
    const { project, source, row } = place;
    this.panel.remember(project, source, row);
    const [list, detail, next] = await Promise.all([
      source.kind === "queue"
        ? undefined
        : this.server.ask(RowsRequest, { project, set: source, offset: 0, limit: 0, contentLength: 0 }, token),
      row && this.server.ask(RowRequest, { project, name: row }, token),
      row === null ? this.nextStep.stepOf(project) : undefined,
    ]);
    if (token.isCancellationRequested) return;
    if (row === undefined || (row && !detail)) return post(null);
    const end = list
      ? "That was the last row of this list."
      : "No row is left to label: each has gold, or was skipped.";
    const show = (matched: RowData["matched"]): void => {
      if (token.isCancellationRequested) return;
      this.shown = {
        title: [list?.title ?? "Rows worth labelling", this.server.nameOf(project)].filter(Boolean).join(" · "),
        reason: row ? (row.reason ?? list?.about ?? "") : end,
        detail: detail ?? undefined,
        matched,
        note,
        canUndo,
        nextStep: next?.title,
      };
      post(this.shown);
    };
    // Highlights take another run of the LFs, and the row doesn't wait for that.
    show(row && this.shown?.detail?.row === row.row ? this.shown.matched : []);
    if (row) show((await this.server.ask(MatchedRequest, { project, name: row }, token)) ?? []);
  }

  receive(message: Pages["row"]["from"]): unknown {
    const { labelling } = this;
    if ("thumbnails" in message)
      return thumbnailsFor(this.server, labelling.place?.project, message).then((each) =>
        this.panel.postThumbnails(each),
      );
    if ("goTo" in message) return labelling.place && goToLf(this.server, labelling.place.project, message.goTo);
    if (message.act === "next-step") return this.startNextStep();
    if (message.act === "more-like-this")
      return vscode.commands.executeCommand("lflens.moreLikeThis", {
        project: labelling.place?.project,
        row: message.row,
      });
    const { tags, spans } = this.shown?.detail ?? {};
    return this.inTurn(async () => {
      if (message.act === "undo") await labelling.undo();
      // A key that was pressed before the next row showed is not meant for that row.
      else if (message.id !== labelling.place?.row?.id) return;
      else if (message.act === "skip") await labelling.skip();
      else await labelling.label(message.label, message.isFirstOffer, spans ? "span" : tags && "tag");
      void this.panel.update();
    });
  }

  onClose(): void {
    void this.inTurn(async () => this.labelling.end());
  }

  private async startNextStep(): Promise<void> {
    const next = this.project && (await this.nextStep.stepOf(this.project));
    if (next) await vscode.commands.executeCommand("lflens.startStep", this.project, next);
  }

  private inTurn(work: () => Promise<void>): Promise<unknown> {
    const done = this.keys.then(work);
    this.keys = done.catch(() => {});
    return done;
  }
}
