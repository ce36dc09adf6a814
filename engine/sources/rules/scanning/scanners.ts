// The two places in which rules scan parts of the rows: the main thread, and a thread of their own.
import { messageOf } from "../../../core/problem.ts";
import type { PackedRows } from "../../../data/store/packed.ts";
import { Threads } from "../../../execution/threads.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import type { Query } from "../checks/checked.ts";
import { columnsOfQuery } from "../checks/leaves.ts";
import { cellsOf } from "../evaluation/evaluate.ts";
import { type List, type PackedConditions, packConditions } from "./packed-conditions.ts";
import { PartScanner, type ScanRequest, type ScanResult, type ScanSettings } from "./part-scanner.ts";
import type { Operations } from "./worker.ts";

export interface Scanner {
  /** How many scans it should be given at a time. */
  readonly queueLength: number;
  /** Why its thread has ended, if it has. Its scans then give no results. */
  readonly failure?: string;
  /** Sets the queries of the scans that follow. `lists` are those of all rules, so that an edit finds its list ready. */
  begin(queries: Query[], lists: List[]): void;
  scan(request: ScanRequest): Promise<ScanResult[]>;
  stop(): void;
  close(): void;
}

export function mainThreadScanner(context: RunnerContext): Scanner {
  const scanner = new PartScanner(context);
  return {
    queueLength: 1,
    begin: (queries) => scanner.begin(queries),
    scan: (request) => scanner.scan(request, () => cellsOf(context.rows.rowsOf(request.index))),
    stop: () => scanner.stop(),
    close: () => scanner.stop(),
  };
}

export class ThreadScanner implements Scanner {
  /** With scans in reserve, the thread doesn't idle while the main one is busy. */
  readonly queueLength = 3;
  failure?: string;
  private readonly thread: Threads<Operations>;
  private readonly keptParts = new Set<number>();
  private conditions?: PackedConditions;
  private columnsRead = new Set<string>();

  constructor(private readonly context: RunnerContext) {
    const data: ScanSettings = { hasPairs: context.hasPairs, timeout: context.timeout };
    this.thread = new Threads("#rule-worker", { data });
  }

  begin(queries: Query[], lists: List[]): void {
    this.conditions = packConditions(queries, lists, this.conditions);
    this.columnsRead = new Set(queries.flatMap(columnsOfQuery));
    this.thread.run("begin", [this.conditions]).catch(this.fail);
  }

  async scan(request: ScanRequest): Promise<ScanResult[]> {
    const rows = this.keptParts.has(request.index) ? undefined : this.rowsFor(request);
    if (request.keeps) this.keptParts.add(request.index);
    return this.thread.run("scan", [request, rows]).catch(this.fail);
  }

  stop(): void {
    this.thread.run("stop", []).catch(this.fail);
  }

  close(): void {
    void this.thread.close();
  }

  /** A part that the thread keeps needs every column, since the next edit may read any. */
  private rowsFor({ index, keeps }: ScanRequest): PackedRows {
    const { length, keys, columns } = this.context.rows.packed(index);
    const isSent = (_: unknown, at: number): boolean => keeps || this.columnsRead.has(keys[at]);
    return { length, keys: keys.filter(isSent), columns: columns.filter(isSent) };
  }

  private readonly fail = (error: unknown): ScanResult[] => {
    this.failure ??= messageOf(error);
    return [];
  };
}
