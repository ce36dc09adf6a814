// Which of a script's variables are its corpus, its dev set and its test set.
import path from "node:path";
import { foldName } from "../../wording.ts";
import type { Application, Survey } from "./protocol.ts";

export interface LikelyFrames {
  /** Where the corpus is given to the applier. */
  main: Application;
  dev?: string;
  test?: string;
  /** The columns that have other names in the frame than in its files. */
  renamed: { from: string; to: string }[];
  /** Whether the rows are strings. */
  isBare: boolean;
}

export function readsFile({ files }: Application, dataPaths: string[]): boolean {
  const nameOf = (file: string): string => path.win32.basename(file).replace(/#.*/, "").toLowerCase();
  return files.some((file) => dataPaths.some((each) => nameOf(each) === nameOf(file)));
}

/** `files` are those that the project reads so far. Nothing for a script that applies no LFs. */
export function likelyFrames(
  { applications, heldOut }: Survey,
  files: Partial<Record<"corpus" | "dev" | "test", string[]>> = {},
): LikelyFrames | undefined {
  const isHeldOut = ({ variable }: Application): boolean => [...heldOut.dev, ...heldOut.test].includes(variable);
  const likely = applications.filter((each) => !isHeldOut(each));
  const main =
    likely.find((each) => readsFile(each, files.corpus ?? [])) ??
    likely.find(({ variable }) => /train/i.test(variable)) ??
    likely[0] ??
    applications[0];
  if (!main) return undefined;
  const isBare = main.changes.some(({ kind, after }) => kind === "cells" && after.length <= 1);
  const frameOf = (split: "dev" | "test"): string | undefined => {
    const own = applications.find(
      (each) => readsFile(each, files[split] ?? []) && !readsFile(main, files[split] ?? []),
    );
    return isBare ? undefined : (own?.variable ?? heldOut[split].find((name) => name !== main.variable));
  };
  const renamed = main.changes.flatMap(({ kind, former, column }) =>
    kind === "renames" && typeof former === "string" && column !== null ? [{ from: former, to: column }] : [],
  );
  return { main, dev: frameOf("dev"), test: frameOf("test"), renamed, isBare };
}

export function nameInFrame(name: string, renamed: LikelyFrames["renamed"]): string {
  return renamed.reduce((latest, { from, to }) => (foldName(from) === foldName(latest) ? to : latest), name);
}
