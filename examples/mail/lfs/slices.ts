import { slice } from "lflens";

// A slice names some rows, which get their own scores when you train. It never votes.

export const short = slice((row) => row.text.length < 400);

export const webmail = slice((row) =>
  /@(hotmail|yahoo|aol|msn)\.com$/i.test(row.from),
);
