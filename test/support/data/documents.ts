import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../../scripts/paths.ts";
import { makeFolder, writeFiles } from "../folders.ts";

/** A PubTator document from text in which mentions are written `[name|type|id]`. */
export function pubTator(id, title, abstract, relations = []) {
  const lines = [];
  let shift = 0;
  const [plainTitle, plainAbstract] = `${title}\n${abstract}`
    .replace(/\[([^|\]]+)\|(\w+)\|([^\]]*)\]/g, (whole, name, type, concept, at, all) => {
      const start = [...all.slice(0, at)].length - shift;
      shift += [...whole].length - [...name].length;
      lines.push([id, start, start + [...name].length, name, type, concept]);
      return name;
    })
    .split("\n");
  const tabbed = [...lines, ...relations.map((pair) => [id, "CID", ...pair])].map((cells) => `${cells.join("\t")}\n`);
  return `${id}|t|${plainTitle}\n${id}|a|${plainAbstract}\n${tabbed.join("")}\n`;
}

/** Invented abstracts. In each, one drug causes one illness, is given for another, and a third drug is beside the point. */
function abstracts(from, count) {
  return Array.from({ length: count }, (_, at) => {
    const id = from + at;
    const [drug, other] = [id % 7, 7 + (id % 5)].map((number) => `[zorbin${number}|Chemical|C${number}]`);
    const [harm, illness] = [id % 6, 6 + (id % 4)].map((number) => `[malady${number}|Disease|D${number}]`);
    const title = [`${drug}-induced ${harm}.`, `A case of ${harm} caused by ${drug}.`, `${harm} after ${drug}.`][
      id % 3
    ];
    const body = `Patient ${id} took ${drug} for ${illness}. The ${harm} passed. Levels of ${other} were normal.`;
    return pubTator(id, title, body, [[`C${id % 7}`, `D${id % 6}`]]);
  }).join("");
}

export function exampleWithAbstracts() {
  const root = makeFolder();
  const filter = (name) => !/(\.lflens|data)$/.test(name);
  fs.cpSync(path.join(ROOT, "examples/chemical-disease"), root, { recursive: true, filter });
  writeFiles(root, {
    "data/CDR_TrainingSet.PubTator.txt": abstracts(0, 20),
    "data/CDR_DevelopmentSet.PubTator.txt": abstracts(20, 20),
    "data/CDR_TestSet.PubTator.txt": abstracts(40, 10).replace(/(?<=\|t\|.*)\.$/gm, "!"),
    "data/known_pairs.csv": "chemical,disease\nC0,D0\nC1,D1\nC2,D2\n",
  });
  return root;
}
