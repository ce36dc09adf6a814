import { Lists } from "../analysis/lists/lists.ts";
import { multiLabel } from "./multi-label/task.ts";
import { singleLabel } from "./single-label/task.ts";
import { spans } from "./spans/task.ts";
import type { Task, TaskSettings } from "./task.ts";

/** Every task, by its name under `"task"` in lflens.json. */
export const tasks = {
  "single-label": singleLabel,
  "multi-label": multiLabel,
  spans,
} satisfies Record<string, (settings: TaskSettings, lists: Lists) => Task>;

export type TaskName = keyof typeof tasks;
export const taskNames = Object.keys(tasks) as TaskName[];

/** A task as plain data, which can be sent to a thread. */
export type TaskConfig = TaskSettings & { task: TaskName };

/** Tasks that are to compare their votes and labels must share `lists`. */
export function createTask(config: TaskConfig, lists: Lists = new Lists()): Task {
  return tasks[config.task](config, lists);
}
