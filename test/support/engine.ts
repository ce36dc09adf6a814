import { onTestFinished } from "vitest";
import { Project } from "../../engine/project/project.ts";
import { makeFolder } from "./folders.ts";

/** A project in a new folder. `printed()` gives all that its LFs have printed. */
export function openProject(files, { trusted = true } = {}) {
  const root = typeof files === "string" ? files : makeFolder(files);
  let printed = "";
  const project = new Project(root, {
    trusted,
    log: (text) => {
      printed += text;
    },
  });
  onTestFinished(() => project.close());
  return { root, project, printed: () => printed };
}

/** The figures that an editor ends up with, once it is idle. */
export async function confirmed(project) {
  const guessed = await project.refresh();
  return (await project.confirm()) ? project.refresh() : guessed;
}

export const snapshotOf = (files) => openProject(files).project.refresh();

/** Each LF's votes as a string with a character for each row: a class index, or "-". */
export function votesOf({ lfs, dataset }) {
  return Object.fromEntries(
    lfs.map(({ name, column }) => {
      const votes = Array.from(dataset.rows, () => "-");
      for (const [index, row] of column.rows.entries()) votes[row] = column.classes[index];
      return [name, votes.join("")];
    }),
  );
}

export const problemsOf = ({ problems }, code) => problems.filter((problem) => problem.code === code);

export const errorsOf = ({ problems }) => problems.filter(({ severity }) => severity === "error");
