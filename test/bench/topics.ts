// A made-up corpus for timing end models. As in real text, words follow Zipf's law, so that most are rare and new ones
// keep coming. Each class favours some words, and its rules look for a few of those.
import fs from "node:fs";
import path from "node:path";
import seedrandom from "seedrandom";
import { pickOne } from "../support/random.ts";

const VOCABULARY = 200_000;
/** With this exponent, 50,000 rows have about 70,000 different words. */
const ZIPF_EXPONENT = 1.15;
const WORDS_OF_A_CLASS = 300;
const TOPICAL_SHARE = 0.2;
const RULES_OF_A_CLASS = 3;
const ONSETS = "b c d f g h j k l m n p r s t v w y br ch cl gr pl pr sh st th tr".split(" ");
const VOWELS = "a e i o u a e i o ea ou".split(" ");
const CODAS = ["", "", "", ..."n r s t l d m ng ck".split(" ")];

/** Draws a rank below `count`. */
function zipf(count, random) {
  const power = 1 - ZIPF_EXPONENT;
  return Math.floor((2 ** power + random() * ((count + 2) ** power - 2 ** power)) ** (1 / power)) - 2;
}

export function makeTopics(classCount) {
  const random = seedrandom("words");
  const syllable = () => pickOne(ONSETS, random) + pickOne(VOWELS, random) + pickOne(CODAS, random);
  const distinct = new Set();
  // Common words are short.
  while (distinct.size < VOCABULARY)
    distinct.add(Array.from({ length: 1 + random() * 0.65 * Math.log10(1 + distinct.size) }, syllable).join(""));
  const words = [...distinct];
  const classes = Array.from({ length: classCount }, (_, index) => `TOPIC_${index}`);
  const favoured = classes.map(() => Array.from({ length: WORDS_OF_A_CLASS }, () => words[200 + zipf(20_000, random)]));

  /** A row has 18 words and about 110 characters. */
  function rowOf(id, draw) {
    const label = Math.floor(draw() * classCount);
    const word = () => {
      const kind = draw();
      if (kind < 0.02) return String(zipf(100_000, draw));
      return kind < TOPICAL_SHARE ? favoured[label][zipf(WORDS_OF_A_CLASS, draw)] : words[zipf(VOCABULARY, draw)];
    };
    const punctuated = () => word() + (draw() < 0.1 ? pickOne(",,.!?", draw) : "");
    const text = Array.from({ length: 6 + draw() * 25 }, punctuated).join(" ");
    return { id, text: text[0].toUpperCase() + text.slice(1), label: classes[label] };
  }

  return {
    classes,
    rules: classes.flatMap((name, label) =>
      Array.from({ length: RULES_OF_A_CLASS }, (_, rule) => {
        const keywords = [0, 1].map((at) => favoured[label][rule + at * RULES_OF_A_CLASS]);
        return `rule topic_${label}_${rule}: ${name} if text matches /\\b(${keywords.join("|")})\\b/i\n`;
      }),
    ),
    /** Writes rows without their labels, and returns those. The file's name is their seed. */
    writeRows(file, count) {
      const { name } = path.parse(file);
      const draw = seedrandom(name);
      const rows = Array.from({ length: count }, (_, at) => rowOf(`${name}-${at}`, draw));
      fs.writeFileSync(file, rows.map(({ id, text }) => `${JSON.stringify({ id, text })}\n`).join(""));
      return rows.map(({ label }) => label);
    },
  };
}
