export { AGENT_LABELS_FILE } from "../../sources/agent-labels/file.ts";
export { AGENT_LF } from "../../sources/agent-labels/source.ts";
export { AgentProject } from "./agent-project.ts";
export { driftOfFile, runVisibleChecks } from "./checks.ts";
export { labelByAgent } from "./label-rows.ts";
export {
  type AgentRowSet,
  explainVisibleRow,
  listVisibleRows,
  requireLf,
  rowsToLabel,
  searchVisibleRows,
} from "./rows.ts";
export { suggestWithRules } from "./suggestions.ts";
export { examplesOfTrial, type Trial, tryLfs } from "./trial.ts";
