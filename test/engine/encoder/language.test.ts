import { expect, test } from "vitest";
import { encoderFor, isOtherThanEnglish } from "../../../engine/encoder/language.ts";
import { DEFAULT_ENCODER, MULTILINGUAL_ENCODER } from "../../../engine/encoder/source.ts";

const ENGLISH = ["My card has still not arrived", "I want my money back", "How can I change my PIN?"];
const GERMAN = [
  "Meine Karte ist immer noch nicht angekommen",
  "Ich möchte mein Geld zurück",
  "Wie ändere ich die PIN?",
];
const numbered = (texts, length) => Array.from({ length }, (_, row) => `${texts[row % texts.length]} ${row}`);

test.each([
  ["English", ENGLISH, false],
  ["English with links", ENGLISH.map((text) => `${text} https://beispiel.example/karte/nicht/angekommen`), false],
  ["German", GERMAN, true],
  ["German that repeats itself", numbered(GERMAN, 500), true],
  ["Chinese", ["我的卡还没有到", "我要退款"], true],
  ["Hebrew", ["הכרטיס שלי עדיין לא הגיע"], true],
  ["too little to tell", ["Danke", "12 34"], false],
  ["nothing", [], false],
])("%s", async (_, texts, expected) => {
  expect(await isOtherThanEnglish(texts)).toBe(expected);
});

test("the encoder is chosen by the texts", async () => {
  expect([await encoderFor(ENGLISH), await encoderFor(GERMAN)]).toEqual([DEFAULT_ENCODER, MULTILINGUAL_ENCODER]);
});
