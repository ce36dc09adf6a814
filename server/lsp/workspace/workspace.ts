import fs from "node:fs";
import path from "node:path";
import { glob } from "tinyglobby";
import {
  CONFIG_FILE,
  describeDownloaded,
  downloadEncoder,
  isInside,
  type Job,
  type ScriptHost,
} from "../../../engine/index.ts";
import { PrintLimiter } from "../../print-limiter.ts";
import { Documents } from "./documents.ts";
import { type Editor, LiveProject } from "./live-project.ts";

/** Deeper projects are found when one of their files is opened. */
const SEARCH_DEPTH = 4;

/** The projects that the editor can see, and the text of its open files. */
export class Workspace {
  private readonly byRoot = new Map<string, LiveProject>();
  private readonly folders = new Set<string>();
  readonly documents = new Documents((file, text) => {
    for (const project of this.projects) project.setUnsavedText(file, text);
  });

  constructor(private readonly editor: Editor) {}

  get projects(): LiveProject[] {
    return [...this.byRoot.values()];
  }

  async addFolder(folder: string): Promise<void> {
    this.folders.add(folder);
    const configs = await glob(`**/${CONFIG_FILE}`, {
      cwd: folder,
      deep: SEARCH_DEPTH,
      ignore: ["**/node_modules/**"],
      followSymbolicLinks: false,
    });
    for (const config of configs) this.projectAt(path.resolve(folder, path.dirname(config)));
  }

  removeFolder(folder: string): void {
    this.folders.delete(folder);
    this.closeWhere((root) => ![...this.folders].some((top) => isInside(top, root)));
  }

  find(root: string): LiveProject | undefined {
    return this.byRoot.get(root);
  }

  /** Opens the project if it is not open yet. */
  projectAt(root: string): LiveProject {
    let project = this.byRoot.get(root);
    if (!project) {
      project = new LiveProject(root, this.editor);
      this.byRoot.set(root, project);
      for (const [file, text] of this.documents.texts) project.setUnsavedText(file, text);
    }
    return project;
  }

  /** What it takes to run a script in a folder that is not a project yet. */
  hostAt(root: string): ScriptHost {
    const { trusted, log, askForPython } = this.editor;
    const askEditor = async (): Promise<string | undefined> => (await askForPython?.(root)) ?? undefined;
    return { root, trusted, log: new PrintLimiter(log).add, python: { askEditor } };
  }

  /** Call it only on the user's command. Every project that waits for the encoder then gets its figures. */
  async downloadEncoder(root: string, encoder: string | undefined, job: Job): Promise<string> {
    const ofPictures = this.projects.find((project) => project.root === root)?.snapshot?.pictures?.options.encoder;
    const reads = encoder === ofPictures ? "pictures" : undefined;
    const summary = describeDownloaded(
      await downloadEncoder(root, { encoder, reads, trusted: this.editor.trusted }, job),
    );
    this.checkDisk();
    return summary;
  }

  /** Opens the project that a file belongs to. Trust is given to folders, so no project outside them runs. */
  discoverFrom(file: string): void {
    const isVisible = (folder: string): boolean =>
      this.folders.size === 0 || [...this.folders].some((top) => isInside(top, folder));
    for (let folder = path.dirname(file); isVisible(folder); folder = path.dirname(folder)) {
      if (fs.existsSync(path.join(folder, CONFIG_FILE))) {
        this.projectAt(folder);
        return;
      }
      if (folder === path.dirname(folder)) return;
    }
  }

  textOf(file: string): string | undefined {
    return this.documents.textOf(file);
  }

  checkDisk(): void {
    this.closeWhere((root) => !fs.existsSync(path.join(root, CONFIG_FILE)));
    for (const project of this.projects) project.checkDisk();
  }

  close(): void {
    for (const project of this.projects) project.close();
  }

  private closeWhere(isGone: (root: string) => boolean): void {
    for (const project of this.projects.filter(({ root }) => isGone(root))) {
      project.close();
      this.byRoot.delete(project.root);
      this.editor.onFigures();
    }
  }
}
