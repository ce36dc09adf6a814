import path from "node:path";
import { Command } from "commander";
import { Project } from "../../engine/project/project.ts";
import type { Task } from "../../engine/task.ts";
import { PrintLimiter } from "../print-limiter.ts";
import { clearProgress, showProgress, tell } from "./terminal.ts";

export function projectCommand(name: string, description: string): Command {
  return new Command(name).description(description).argument("[dir]", "the project's folder", ".");
}

export async function inProject<Result>(
  dir: string,
  work: (project: Project, task: Task) => Promise<Result>,
): Promise<Result> {
  const prints = new PrintLimiter(tell);
  const project = new Project(path.resolve(dir), { trusted: true, log: (text) => prints.add(text) });
  try {
    return await work(project, { report: showProgress });
  } finally {
    project.close();
    clearProgress();
  }
}
