// A project whose cosines can be checked by hand.
//
//   row  text       title   cosine of the text with "tablets", and with "tune"
//   a    buy now    melody  1    0
//   b    buy song   pills   0.6  0.8
//   c    nice song          0    1
//   d    hello      song    0    0
//   e               buy     0    0
//   f    pills      hello   1    0      Its text has a Windows line end, and an accent that is not composed.
import { tinyEncoder, under } from "../models/encoders.ts";

export const MEANING_CONFIG = { corpus: "rows.csv", classes: ["HAM", "SPAM"], endModel: { encoder: "encoder" } };

export const MEANING_PROJECT = {
  "lflens.json": MEANING_CONFIG,
  "rows.csv":
    'id,text,title\na,buy now,melody\nb,buy song,pills\nc,nice song,\nd,hello,song\ne,,buy\nf,"pills\r\ncafe\u0301",hello\n',
  ...under("encoder", tinyEncoder()),
};

export const WITHOUT_ENCODER = {
  "lflens.json": { ...MEANING_CONFIG, endModel: { encoder: "nobody/no-such-encoder" } },
};
