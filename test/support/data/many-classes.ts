import seedrandom from "seedrandom";
import { toJsonLines } from "../folders.ts";
import { pickOne } from "../random.ts";

const THINGS = ["card", "transfer", "balance", "cash_withdrawal", "direct_debit", "exchange_rate", "beneficiary"];
const TROUBLES = ["lost", "declined", "pending", "charged_twice", "not_recognised", "wrong_amount", "reverted"];
TROUBLES.push("about_to_expire", "limit", "not_updated_after_cheque_deposit", "fee");

/**
 * A project with long names, of up to 77 classes. Rule n looks for the word `wn`, and a row has two words of its own
 * class and two at random, so that many rules disagree. Some test rows have the wrong gold, so that a run has mistakes.
 */
export function manyClasses(classCount: number, lfCount: number) {
  const random = seedrandom("many classes");
  const classes = TROUBLES.flatMap((trouble) => THINGS.map((thing) => `${thing}_${trouble}`)).slice(0, classCount);
  const lfs = Array.from({ length: lfCount }, (_, n) => ({ word: `w${n}`, label: classes[n % classCount] }));
  const rows = (name: string, count: number) =>
    Array.from({ length: count }, (_, n) => {
      const label = classes[n % classCount];
      const own = lfs.filter((lf) => lf.label === label);
      const words = [own, own, lfs, lfs].map((among) => pickOne(among, random).word);
      return { id: `${name}${n}`, text: `Please help with ${words.join(" and ")}, ${name} ${n}.`, label };
    });
  const empty = { title: "", subject: "", sender: "" };
  return {
    "lflens.json": { corpus: "rows.jsonl", test: "test.jsonl", classes },
    "rows.jsonl": toJsonLines(
      rows("row", 600).map((row, n) => ({ ...row, ...empty, label: n % 5 ? null : row.label })),
    ),
    "test.jsonl": toJsonLines(
      rows("test", 231).map((row, n) => ({ ...row, ...empty, label: n % 20 ? row.label : classes[1] })),
    ),
    "lfs/rules.lfr": lfs.map(({ word, label }) => `rule ${label}_${word}: ${label} if text has "${word}"\n`).join(""),
  };
}
