import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { listOfSpans, spansOfList } from "../../../engine/analysis/lists/spans.ts";
import { endModelKinds } from "../../../engine/end-model/kinds.ts";
import { settingsSchema } from "../../../engine/end-model/settings.ts";
import { pickOne } from "../../support/random.ts";

const settings = settingsSchema.parse({});
const context = { classCount: 2, settings };
const MARKED = /\[(.*?)\]|\{(.*?)\}/gu;

/** In a marked text, [this] is of class 0 and {this} of class 1. */
function unmarked(marked) {
  const spans = [...marked.matchAll(MARKED)].map(({ 0: whole, index }, before) => {
    const start = [...marked.slice(0, index)].length - 2 * before;
    return { start, end: start + [...whole].length - 2, code: Number(whole[0] === "{") };
  });
  return { text: marked.replace(MARKED, "$1$2"), spans };
}

async function trainOn(weak, gold = []) {
  const rows = [...weak, ...gold].map(unmarked);
  const targets = rows.map(({ spans }, row) => {
    if (row < weak.length && spans.length === 0) return null;
    const source = row < weak.length ? "votes" : "gold";
    return { label: null, list: listOfSpans(spans), candidates: spans, probabilities: spans.map(() => 0.9), source };
  });
  const trainingSet = { ...context, shape: "spans", prior: [], inputs: rows.map(({ text }) => ({ text })), targets };
  const trained = await endModelKinds.spans.fit(trainingSet, {});
  const classify = endModelKinds.spans.load(JSON.parse(JSON.stringify(trained.saved)), context);
  const finds = async (marked) => {
    const { text, spans } = unmarked(marked);
    expect(spansOfList((await classify([{ text }], {}))[0].list)).toEqual(spans);
  };
  return { ...trained, classify, finds };
}

const random = seedrandom("tagger");
const wordOf = (letters, length) => Array.from({ length }, () => pickOne([...letters], random)).join("");
const name = () => wordOf("bcdfgklmnprstvaeiou", 7);
const texts = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const FILLERS = ["We slept well that night.", "The ward was quiet and warm.", "Nobody came to visit her."];
const NOTES = texts(90, (at) => `${FILLERS[at % 3]} She took [${name()}] for {acute ${name()}itis} today.`);

test("it finds new names by their context and spelling, and says which features tell most", async () => {
  const { finds, classify, strongest } = await trainOn(NOTES);
  await finds("She took [zyxomab] for {acute wheezitis} today.");
  await finds("The ward was quiet and warm.");
  expect(strongest[0].map((feature) => feature.name)).toContain("after took");
  const [blank, { candidates, probabilities }] = await classify(
    [{ text: " \n" }, { text: "She took zyxomab for it." }],
    {},
  );
  expect(blank).toMatchObject({ hasEvidence: false, candidates: [] });
  expect(
    probabilities[candidates.findIndex(({ start, end, code }) => [start, end, code].join() === "9,16,0")],
  ).toBeGreaterThan(0.5);
});

test("names without a vote are not learned as outside, even where they are most", async () => {
  const rows = texts(200, (at) => `${FILLERS[at % 3]} She took ${at % 5 < 2 ? `[${name()}]` : name()} today.`);
  const { finds } = await trainOn(rows);
  await finds("She took [zyxomab] today.");
  await finds(rows[2].replace(/took (\w+)/, "took [$1]"));
});

test("gold teaches a class that no LF votes for, and works without any vote", async () => {
  const sentence = (ill) => `She took [${name()}] for ${ill} today.`;
  const gold = texts(12, () => sentence(`{${name()}}`));
  for (const weak of [texts(300, () => sentence(name())), texts(300, () => unmarked(sentence(name())).text)])
    await (await trainOn(weak, gold)).finds("She took [zyxomab] for {wheezes} today.");
});

test("offsets count code points, and a span never cuts an emoji or an accent", async () => {
  const han = () => wordOf("阿司匹林布洛芬青霉素头孢", 3);
  const { finds } = await trainOn([
    ...texts(40, (at) => `${"👩‍⚕️𠮷".repeat(at % 3)}他服用了[${han()}]以后好了。`),
    ...texts(
      40,
      () => `🇫🇷 She took [${name()}q\u0303${name()}] and felt {${pickOne(["👍🏽", "👩‍⚕️", "🤢"], random)}} today.`,
    ),
  ]);
  await finds("𠮷👩‍⚕️他服用了[泰诺林]以后好了。");
  await finds("🇫🇷 She took [zyq\u0303mab] and felt {👨‍👩‍👧} today.\r\n");
});

test("one long document is enough to learn from, and a longer one can be tagged", async () => {
  const { classify } = await trainOn([NOTES.join(" ")]);
  const [{ list }] = await classify(
    [{ text: "We slept well that night. She took zyxomab for acute wheezitis today. ".repeat(3000) }],
    {},
  );
  expect(spansOfList(list)).toHaveLength(6000);
});

test("an abbreviation takes after its long form", async () => {
  const defined = (long, mark) => {
    const short = long.slice(0, 3).toUpperCase();
    return `See ${mark(long)} (${mark(short)}). Then came ${mark(short)}.`;
  };
  const [drug, ill] = [(text) => `[${text}]`, (text) => `{${text}}`];
  const { finds } = await trainOn(
    texts(80, (at) => (at % 2 ? defined(`${name()}mycin`, drug) : defined(`${name()}itis`, ill))),
  );
  await finds(defined("wyzomycin", drug));
  await finds(defined("wyzitis", ill));
});

test("training gives the same model twice, and a model that doesn't fit the classes is refused", async () => {
  const [{ saved }, again] = [await trainOn(NOTES.slice(0, 10)), await trainOn(NOTES.slice(0, 10))];
  expect(again.saved).toEqual(saved);
  expect(() => endModelKinds.spans.load(saved, { ...context, classCount: 3 })).toThrow();
  expect(() => endModelKinds.one.load(saved, context)).toThrow();
});

test("labels without any span are refused", async () => {
  await expect(trainOn(FILLERS, FILLERS)).rejects.toThrow("no row's label has a span");
});

test("a word that marks one class is not among another's strongest features", async () => {
  const [places, people] = [
    ["Peru", "Chad", "Mali"],
    ["Ann", "Bob", "Eve"],
  ];
  const { strongest } = await trainOn(
    [],
    texts(90, (at) => `${FILLERS[at % 3]} We like ${at % 2 ? `[${places[at % 3]}]` : `{${people[at % 3]}}`} a lot.`),
  );
  const [ofPlaces, ofPeople] = strongest.map((features) => features.map((feature) => feature.name));
  expect(ofPlaces).toContain("peru");
  expect(ofPeople).toContain("ann");
  expect(ofPeople.filter((feature) => ofPlaces.includes(feature))).toEqual([]);
});
