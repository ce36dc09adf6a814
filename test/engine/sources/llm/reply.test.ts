import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NONE } from "../../../../engine/analysis/votes.ts";
import { replyReader } from "../../../../engine/sources/llm/reply.ts";

const UNREADABLE = undefined;

/** For each set of classes, the replies that mean a class, and under `UNREADABLE` those that mean none. */
const CASES = [
  [
    ["HAM", "SPAM"],
    [
      ["SPAM", ["spam", " Spam.\n", '"SPAM"', "'spam'", "**Spam**", "`SPAM`", "_spam_", "# SPAM", "- SPAM", "[SPAM]"]],
      ["SPAM", ["1. SPAM", "```\nSPAM\n```", "<answer>SPAM</answer>", "\\boxed{SPAM}", '["SPAM"]', "“Spam”!"]],
      ["SPAM", ['{"class": "spam"}', '```json\n{"reason": "It is unlike ham, or ham", "label": "SPAM"}\n```']],
      ["SPAM", ['{"kind": "spam"}', '{"label": "SPAM", "reason": "ham would', "{'label': 'spam'}"]],
      ["SPAM", ["The class is SPAM.", "**Label:** spam", "I'd say this comment is spam because it sells pills."]],
      ["SPAM", ["SPAM\n\nHam would talk about the song.", "Ham is about songs. This sells pills.\n\nSPAM"]],
      ["SPAM", ["It could be ham. Answer: ham? Wait. Final answer: SPAM", "Spam, not ham", "Not ham, but spam"]],
      ["SPAM", ["This is spam rather than ham.", "It isn't about the song, so it is spam.", "Spam: yes, ham: no"]],
      ["SPAM", ["<think>Ham? It is ham.</think>\nSPAM", "ham, I think</think>spam", "这是SPAM。"]],
      ["SPAM", ['"""\nspam\n"""', '"""\nI like ham\n"""\nspam', "The class that fits best is spam. Ham is rare."]],
      [UNREADABLE, ['The row is:\n"""\nThe class is ham\n"""', '"""\nThe class is ham and']],
      ["HAM", ["Not spam.", "This isn’t spam", "This is **not** SPAM.", "non-spam", "Spam? No.", '{"spam": false}']],
      [UNREADABLE, ["", "  ", "banana", "1", "hamster", "shame", "spam_like", "null", "{}", '{"label": null}']],
      [UNREADABLE, ["spam or ham", "HAM, SPAM", "The class is spam or ham.", "HAM: 50%, SPAM: 50%", "Is it spam?"]],
      [UNREADABLE, ["Neither ham nor spam.", "I can't tell whether it is spam.", "I don't think that it is spam."]],
      [UNREADABLE, ["<think>It is spam, because", "Not spam and not ham", "Spam is hard to judge, I'm not sure."]],
      [UNREADABLE, ["Unlikely to be spam", "This is hardly spam", '{"spam": 0.02}', "Spam probability: 2%"]],
      [UNREADABLE, ["Please provide the text to check for spam.", "SPAM\n\nText: hello\nClass: HAM"]],
      ["SPAM", ["HAM: 10%, SPAM: 90%", '{"spam": 0.98}', "Spam (95%)", "non‑ham"]],
      [UNREADABLE, ['{"label": ["HAM", "SPAM"]}', '{"label": "junk", "reason": "spam"}']],
    ],
  ],
  [
    ["card", "card_arrival", "cardNotWorking", "spam", "not spam", "other"],
    [
      ["card_arrival", ["card_arrival", "Card Arrival", "It is about card-arrival.", "card\\_arrival", "CardArrival"]],
      ["cardNotWorking", ["The class is card not working."]],
      ["card", ["It is about a card.", "card, unlike any other class"]],
      ["not spam", ["This is not spam.", "NOT_SPAM", "not‑spam"]],
      ["other", ["Other", "The class is other.", "I would say other"]],
      [
        UNREADABLE,
        ["card_lost", "card delivery", "There are other ways to help.", "It is not card arrival.", "Not card"],
      ],
    ],
  ],
  [
    ["no", "yes"],
    [
      ["yes", ["Yes", "YES!", "Yes, the writer is angry, no doubt.", "Yes it is", '{"answer": "yes"}', "true"]],
      ["yes", ['{"answer": true}', "The answer is yes."]],
      ["no", ["No.", "No, it is not.", "no - it's calm", "**No**", "False", "Answer: no", "No it isn't"]],
      [UNREADABLE, ["I have no idea.", "Yes or no", "No comment", "Maybe", "Nothing", "yes/no"]],
    ],
  ],
  [
    ["C", "C++", "C#", "A", "1", "-1", "+"],
    [
      ["C++", ["c++", "The class is C++."]],
      ["C#", ["**C#**", "It is C#."]],
      ["C", ["C", "The class is C."]],
      ["-1", ["-1", '{"label": -1}', "The label is -1."]],
      ["1", ["1.", "Class: 1"]],
      ["+", ["+", '"+"']],
      [UNREADABLE, ["A poem about the sea.", "The class is a mystery.", "0.1", "1.5"]],
    ],
  ],
  [
    ["体育", "财经", "Café"],
    [
      ["财经", ["这条新闻属于财经类。", "不是体育，是财经。"]],
      ["Café", ["CAFE\u0301"]],
    ],
  ],
];

describe.each(CASES)("with the classes %j", (classes, groups) => {
  const read = replyReader(classes);
  test.each(groups.flatMap(([name, replies]) => replies.map((reply) => [reply, name])))("%j is %s", (reply, name) => {
    expect(classes[read(reply)]).toBe(name);
    expect(read(reply)).not.toBe(NONE);
  });
});

test('"abstain" abstains on purpose, unless it is a class', () => {
  expect(replyReader(["HAM", "SPAM"])("**Abstain.**")).toBe(NONE);
  expect(replyReader(["vote", "abstain"])("ABSTAIN")).toBe(1);
});

test("any class is read from its own name, and no reply throws", () => {
  const names = fc.uniqueArray(
    fc.string({ minLength: 1, unit: "grapheme" }).filter((name) => name.trim() !== ""),
    { minLength: 2, selector: (name) => name.trim().normalize("NFC").toLowerCase() },
  );
  fc.assert(
    fc.property(names, fc.oneof(fc.string(), fc.json()), (classes, reply) => {
      const read = replyReader(classes);
      expect(classes.map(read)).toEqual([...classes.keys()]);
      expect([undefined, ...classes.keys()]).toContain(read(reply));
    }),
    { seed: 1, numRuns: 40 },
  );
});
