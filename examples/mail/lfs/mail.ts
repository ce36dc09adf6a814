import { lf } from "lflens";

// Change a rule, and watch the figures above it. Click them to read its rows.

export const clickHere = lf((row) =>
  /click (here|below)/i.test(row.text) ? "SPAM" : null,
);

export const reply = lf((row) =>
  /^re:/i.test(row.subject) ? "HAM" : null,
);

export const quotes = lf((row) =>
  /^> /m.test(row.text) ? "HAM" : null,
);

export const shouts = lf((row) =>
  /!!|\$\$/.test(row.text) ? "SPAM" : null,
);

export const pitches = ["guarantee", "mortgage", "dear sir"].map(
  (phrase) =>
    lf(`says ${phrase}`, (row) =>
      row.text.toLowerCase().includes(phrase) ? "SPAM" : null,
    ),
);

export const optOut = lf((row) => {
  const offersRemoval =
    /to be removed|opt.?out|future (mailings|offers)/i.test(row.text);
  return offersRemoval ? "SPAM" : null;
});

export const sellsInSubject = lf((row) =>
  /\bfree\b|\$\d|\d%|!$/i.test(row.subject) ? "SPAM" : null,
);

export const shopTalk = lf((row) =>
  /\b(linux|perl|kernel|rpm|patch|bug)\b/i.test(row.text)
    ? "HAM"
    : null,
);

export const newsFeed = lf((row) =>
  row.from.startsWith("rssfeeds@") ? "HAM" : null,
);
