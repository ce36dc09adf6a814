// The benchmark's project: made-up comments, every one different, and the same ten expressions in each language.
import fs from "node:fs";
import path from "node:path";
import seedrandom from "seedrandom";
import { pickOne } from "../support/random.ts";

export const CLASSES = ["HAM", "SPAM"];
/** Each is written so that it means the same in JavaScript and Python. */
export const RULES = [
  ["check_out", "SPAM", "check.*out"],
  ["subscribe", "SPAM", "subscri(be|ption)"],
  ["link", "SPAM", "https?:\\/\\/|www\\."],
  ["please", "SPAM", "please|plz"],
  ["my_channel", "SPAM", "my (channel|page|video)"],
  ["money", "SPAM", "[0-9]+ ?(dollars|usd)|free money"],
  ["song", "HAM", "song|music"],
  ["love", "HAM", "(love|like) (this|it)"],
  ["views", "HAM", "[0-9]+ (billion|million) views"],
  ["year", "HAM", "20[01][0-9]"],
];

const CLUES = [
  ["this song", "the music", "love this", "like it", "2 billion views", "in 2015", "please", "❤"],
  ["check it out", "subscribe", "http://example.com", "plz", "my channel", "500 dollars", "free money", "song"],
];
const FILLER = `the and you that was for are with his they this have from one had word but not what all were when your
  can said there use each which she how their will other about many then them these some her would make him into time
  has look two more write see number way could people than first water been call who its now find long down day did get
  come made may part really awesome dance voice funny crazy amazing`.split(/\s+/);

/** A row has about 95 characters. */
export function writeCorpus(file, count) {
  const random = seedrandom("benchmark");
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const out = fs.openSync(file, "w");
  for (let start = 0; start < count; start += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, count - start) }, (_, at) => {
      const clues = pickOne(CLUES, random);
      const words = Array.from({ length: 4 + Math.floor(random() * 26) }, () =>
        pickOne(random() < 0.09 ? clues : FILLER, random),
      );
      return `${JSON.stringify({ id: `c${start + at}`, text: `${words.join(" ")} #${(start + at).toString(36)}` })}\n`;
    });
    fs.writeSync(out, lines.join(""));
  }
  fs.closeSync(out);
}

export const SOURCES = {
  ts: [
    'import { lf } from "lflens";',
    ...RULES.map(
      ([name, vote, source]) => `export const ${name} = lf((row) => (/${source}/i.test(row.text) ? "${vote}" : null));`,
    ),
  ],
  lfr: RULES.map(([name, vote, source]) => `rule ${name}: ${vote} if text matches /${source}/i`),
  py: [
    "import re\nfrom snorkel.labeling import labeling_function",
    ...RULES.map(
      ([name, vote, source]) =>
        `${name.toUpperCase()} = re.compile(r"${source}", re.I)\n\n@labeling_function()\ndef ${name}(x):\n    return ${CLASSES.indexOf(vote)} if ${name.toUpperCase()}.search(x.text) else -1\n`,
    ),
  ],
};

export function writeProject(root, corpus, language, config = {}) {
  fs.rmSync(root, { recursive: true, force: true });
  fs.mkdirSync(path.join(root, "lfs"), { recursive: true });
  fs.writeFileSync(path.join(root, "lflens.json"), JSON.stringify({ corpus, classes: CLASSES, ...config }));
  fs.writeFileSync(path.join(root, `lfs/spam.${language}`), `${SOURCES[language].join("\n")}\n`);
  return root;
}
