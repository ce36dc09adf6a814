import path from "node:path";
import type { Row } from "../../core/row.ts";
import { foldName } from "../../core/wording.ts";
import type { Caller, FileRead, Runner } from "../lf-files/runner.ts";
import type { Basis } from "../result.ts";
import type { Asker, Outcome } from "./calls.ts";
import type { VoteSpelling } from "./stored-answer.ts";

/**
 * Asks some LFs of code in one process. That process may remember anything that it has read, so an answer depends on
 * the files and columns of earlier calls too, unless its LF's code shows that they are another LF's.
 */
export class FileAsker implements Asker {
  private readonly caller: Caller;
  /** The LF whose call is under way. */
  private asked = "";
  /** For each LF, the files that have been read since its last answer. */
  private readonly reads = new Map<string, FileRead[]>();

  constructor(
    runner: Runner,
    private readonly lfs: Map<string, Basis>,
    private readonly spelling: VoteSpelling,
    seconds: number,
  ) {
    const onRead = (read: FileRead): void => this.noteRead(read);
    this.caller = runner.caller?.({ mayUseNetwork: true, traces: false, seconds, onRead }) as Caller;
    for (const lf of lfs.keys()) this.reads.set(lf, []);
  }

  async ask(lf: string, row: Row): Promise<Outcome> {
    this.asked = lf;
    const result = await this.caller.call(lf, row);
    if ("failure" in result) return result;
    const columns = this.columnsOf(lf, result.columns);
    // Offsets hold only for the text that they were checked against.
    const needsText = this.spelling.space.shape === "spans" && columns?.includes("text") === false;
    return {
      answer: "vote" in result ? this.spelling.write(result.vote) : { bad: result.badVote },
      columns: (needsText ? [...columns, "text"] : columns)?.toSorted(),
      reads: this.reads.get(lf)?.splice(0),
    };
  }

  close(): void {
    this.caller.close();
  }

  private noteRead(read: FileRead): void {
    const isNamedBy = ({ words, reads }: Basis): boolean =>
      reads.includes(read.file) || words.some((word) => path.basename(word) === path.basename(read.file));
    const isOwn = isNamedBy(this.lfs.get(this.asked) as Basis);
    for (const [lf, basis] of this.lfs) if (!isOwn || isNamedBy(basis)) this.reads.get(lf)?.push(read);
  }

  /** `read` is all that the process has read, or undefined if that is the whole row. */
  private columnsOf(lf: string, read: string[] | undefined): string[] | undefined {
    const { columns: readable } = this.lfs.get(lf) as Basis;
    if (!readable || !read) return read ?? readable;
    return this.lfs.size > 1 ? read.filter((name) => readable.map(foldName).includes(foldName(name))) : read;
  }
}
