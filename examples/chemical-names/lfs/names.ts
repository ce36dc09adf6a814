import { dictionarySpans, lf, NO_ENTITY, patternSpans } from "lflens";

const names = dictionarySpans("data/dictionary.tsv", {
  ignoreCase: true,
});

// Without regard to case, the elements H and Co would match "24 h"
// and "co-administered".
export const dictionary = lf((row) =>
  names(row).filter(
    ({ start, end }) =>
      !/^[a-z]{1,2}$/.test(row.text.slice(start, end)),
  ),
);

// A chemical is known by what it does, or by its dose.
export const inducer = patternSpans(
  /(?<![\w-])(?!drug)(?<span>\w+)-induced/i,
  "Chemical",
);
export const dosed = patternSpans(
  /(?<![\w-])(?<span>[a-z]{3,}\w*) \(\d[\d.]* ?(mg|micrograms?)\b/i,
  "Chemical",
);

// The corpus doesn't count proteins as chemicals, but the dictionary
// does.
export const proteins = patternSpans(
  /\b(growth|natriuretic) (factor|hormone|peptide)\b|\b\w{4,}(in|id|at|en)ase\b/i,
  NO_ENTITY,
);

// The dictionary often has only the head of a name, such as
// "toxicity" for "renal toxicity".
const SITE =
  /\b(renal|hepatic|liver|cardiac|myocardial|cerebral|brain|pulmonary|lung|muscle|ocular|retinal|gastric|tubular|ventricular|atrial) $/i;
export const withSite = lf((row) =>
  names(row).flatMap(({ start, end, label }) => {
    const site =
      label === "Disease" &&
      SITE.exec(row.text.slice(Math.max(0, start - 15), start));
    return site ? [{ start: start - site[0].length, end, label }] : [];
  }),
);
