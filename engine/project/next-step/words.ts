import path from "node:path";
import { counted, excerpt, percent, quoted } from "../../core/wording.ts";
import type { RecommendedStep } from "./steps.ts";

export interface StepWords {
  /** What to do, short enough for one line of a sidebar. */
  title: string;
  why: string;
}

const NAME_LENGTH = 30;

export function describeStep(step: RecommendedStep): StepWords {
  const lf = "lf" in step ? excerpt(step.lf, NAME_LENGTH) : "";
  switch (step.kind) {
    case "fix":
      return { title: `Fix the error in ${path.basename(step.place.file)}`, why: step.message };
    case "trust":
      return { title: "Trust this workspace", why: "Some LFs are code, which runs only in a trusted workspace." };
    case "download":
      return { title: "Download the encoder", why: "Some LFs go by meaning, and can't vote without it." };
    case "write":
      return {
        title: "Write an LF that votes",
        why: "No row has a vote yet. Read some, and turn what you notice into an LF.",
      };
    case "ask":
      return {
        title: `Ask ${lf}`,
        why: "It runs on demand, and has no answers yet. You will see the number of calls first.",
      };
    case "check":
      return { title: `Check ${lf}`, why: step.message };
    case "balance":
      return {
        title: `Write an LF for ${excerpt(step.className, NAME_LENGTH)}`,
        why: `No LF votes for ${quoted(step.className)}. Search for a word that is typical of it, and make an LF of the search.`,
      };
    case "cover":
      return {
        title: `Cover ${counted(step.rows, "row")} without a vote`,
        why: `No LF votes on ${percent(step.share, 0)} of the rows. Read some, and write an LF for what they share, or accept a suggestion.`,
      };
    case "settle":
      return {
        title: `Label ${counted(step.rows, "row")} to settle ${lf}`,
        why: `Its accuracy may be anywhere from ${percent(step.low, 0)} to ${percent(step.high, 0)}. Gold on some of its rows shows how far to trust it.`,
      };
    case "label":
      return {
        title: `Label ${counted(step.rows, "row")} for a better model`,
        why: "Meaning learns from each label, and the queue picks the rows that teach it most.",
      };
    case "train":
      return step.run === undefined
        ? { title: "Train a model", why: "The end model learns from the votes, and also labels rows that have none." }
        : {
            title: "Train again",
            why: `The votes, the gold, the rows or lflens.json have changed since run ${step.run}.`,
          };
    case "test":
      return {
        title: "Add a test set",
        why: "Only labelled rows that the model has never seen can show how good it is.",
      };
    case "export":
      return {
        title: `Export the model of run ${step.run}`,
        why: "It is up to date. An exported model needs nothing of the project.",
      };
    case "predict":
      return { title: "Classify a file of new rows", why: `The model of run ${step.run} is up to date.` };
  }
}
