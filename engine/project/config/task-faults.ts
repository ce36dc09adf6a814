// The keys of lflens.json that don't go with its task.
import { foldName, quoted } from "../../core/wording.ts";
import type { EndModelSettings } from "../../end-model/settings.ts";
import { unfitForTagger } from "../../end-model/tagger/settings.ts";
import type { TaskConfig } from "../../tasks/index.ts";

interface Settings extends TaskConfig {
  fields: { bag?: string; spans?: unknown };
  endModel: EndModelSettings;
  meaning: boolean;
  candidates?: unknown;
  unrelated?: string;
}

type Fault = [key: string[], message: string];

export function taskFaults(config: Settings): Fault[] {
  const { task, classes, fields, endModel } = config;
  if (task === "single-label") {
    const advice =
      "A row needs two classes or more to choose from. For one tag that a row may have, add one for the other rows";
    return classes.length < 2 ? [[["classes"], advice]] : groupFaults(config);
  }
  const given: Record<string, unknown> = {
    positive: config.positive,
    unrelated: config.unrelated,
    candidates: config.candidates,
    "fields.bag": fields.bag,
    "fields.spans": fields.spans,
    "endModel.goldVoter": endModel.goldVoter,
    ...(task === "spans"
      ? { classBalance: config.classBalance, meaning: config.meaning, ...unfitForTagger(endModel) }
      : { classGroups: config.classGroups }),
  };
  const unfit = Object.keys(given).filter((key) => given[key]);
  return [
    ...unfit.map((key): Fault => [key.split("."), `The task ${quoted(task)} has no use for this key. Leave it out`]),
    ...groupFaults(config),
  ];
}

function groupFaults({ task, classes, classGroups = {} }: Settings): Fault[] {
  const taken = new Set(classes.map(foldName));
  return Object.entries(classGroups).flatMap(([name, members]): Fault[] => {
    const key = ["classGroups", name];
    if (taken.has(foldName(name)))
      return [[key, `${quoted(name)} already names a class or a group, letter case aside`]];
    taken.add(foldName(name));
    // A span of any class still says where an entity is.
    return task === "single-label" && new Set(members.map(foldName)).size === classes.length
      ? [[key, `${quoted(name)} has every class, so a vote for it would say nothing`]]
      : [];
  });
}
