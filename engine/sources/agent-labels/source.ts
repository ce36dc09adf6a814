import fs from "node:fs";
import path from "node:path";
import { VoteColumnBuilder } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted } from "../../core/wording.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import { stampOf } from "../../storage/files.ts";
import type { Task } from "../../tasks/task.ts";
import type { RunResult } from "../result.ts";
import type { Source, SourceContext, SourceKind, SourceRequest } from "../source.ts";
import { AGENT_LABELS_FILE, readAgentLabels } from "./file.ts";
import { agentVoteReader } from "./vote.ts";

export const AGENT_LF = "agent_labels";
const NO_LFS: RunResult = { lfs: [], problems: [] };

/** The labels in agent-labels.jsonl, as one column of votes on the corpus. */
export const agentLabels: SourceKind = {
  name: `the labels in ${AGENT_LABELS_FILE}`,
  dependsOn: "rows",
  runs: "live",
  create(context) {
    const { ambiguousIds } = context.dataset;
    // A test row may have the id of a corpus row, and must not get its label.
    return ambiguousIds ? new AgentLabels(context, ambiguousIds) : { run: async () => {}, result: () => NO_LFS };
  },
};

class AgentLabels implements Source {
  private readonly file: string;
  private stamp?: string;
  private latest = NO_LFS;
  private idKeys?: Float64Array;

  constructor(
    private readonly context: SourceContext,
    private readonly ambiguousIds: ReadonlySet<string>,
  ) {
    this.file = path.join(context.root, AGENT_LABELS_FILE);
  }

  async run({ task }: SourceRequest): Promise<void> {
    if (this.stamp !== undefined && !this.changedOnDisk()) return;
    const stamp = stampOf(this.file);
    this.latest = fs.existsSync(this.file) ? await this.vote(task) : NO_LFS;
    this.stamp = stamp;
  }

  result(): RunResult {
    return this.latest;
  }

  inputFiles(): string[] {
    return this.latest === NO_LFS ? [] : [this.file];
  }

  changedOnDisk(): boolean {
    return this.stamp !== undefined && this.stamp !== stampOf(this.file);
  }

  private async vote(task: Task): Promise<RunResult> {
    const { root, dataset, isSample } = this.context;
    const { labels, broken } = await readAgentLabels(root);
    const read = agentVoteReader(task);
    const byKey = new Map(labels.map(({ id, label, line }) => [idKeyOf(id), { label, line }]));
    const ambiguous = new Set(Array.from(this.ambiguousIds, idKeyOf));
    const unmatched = new Set([...byKey.values()].filter(({ label }) => label !== null));
    const unknown: { line: number }[] = [];

    this.idKeys ??= Float64Array.from(dataset.rows, ({ id }) => idKeyOf(id)).subarray(0, dataset.corpusSize);
    const votes = new VoteColumnBuilder();
    for (const [row, key] of this.idKeys.entries()) {
      const found = byKey.get(key);
      if (!found || ambiguous.has(key)) continue;
      const vote = attempt(InputError, () => read(found.label, () => dataset.rows.at(row)));
      if (vote instanceof InputError) unknown.push(found);
      else votes.add(row, vote);
      unmatched.delete(found);
    }

    const linesOf = (each: Iterable<{ line: number }>): number[] =>
      Array.from(each, ({ line }) => line).sort((a, b) => a - b);
    const location = { file: AGENT_LABELS_FILE, line: 1 };
    return {
      lfs: [{ name: AGENT_LF, column: votes.build(), location, errors: 0, state: "fresh" }],
      problems: [
        ...warnOf(broken, 'is not like {"id": "z12", "label": "SPAM"}'),
        ...warnOf(linesOf(unknown), task.lists ? "has no valid list for its row" : "names no class of lflens.json"),
        ...warnOf(isSample ? [] : linesOf(unmatched), "has the id of no single row of the corpus"),
      ],
    };
  }
}

/** The message quotes nothing of the line, so that an agent may read it. */
function warnOf(lines: number[], fault: string): Problem[] {
  if (lines.length === 0) return [];
  const more = lines.length > 1 ? ` The same goes for ${counted(lines.length - 1, "other line")}.` : "";
  const message = `This line ${fault}, so it is kept but not used.${more}`;
  return [problem("unused-agent-label", message, { file: AGENT_LABELS_FILE, line: lines[0] })];
}
