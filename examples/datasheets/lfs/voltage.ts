import { columnHeader, lf } from "lflens";
import * as clues from "../clues.ts";

const YES = "HIGHEST_VCE";
const NO = "NONE";

export const limitOfThisPart = lf((row) =>
  clues.isCollectorEmitterLimit(row) && clues.isOwner(row) ? YES : null,
);

export const limitOfWholeSheet = lf((row) => {
  const isOwnPart =
    !clues.isOnlyRecommended(row) &&
    !clues.isNoTransistor(row) &&
    !clues.isNamedInPassing(row);
  return isOwnPart &&
    clues.isCollectorEmitterLimit(row) &&
    clues.owners(row).length === 0
    ? YES
    : null;
});

export const ofOtherPart = lf((row) =>
  clues.owners(row).length > 0 && !clues.isOwner(row) ? NO : null,
);

export const otherQuantity = lf((row) =>
  /CEO|collector\W*(to\W*)?emitter/i.test(clues.label(row)) ? null : NO,
);

export const otherSymbol = lf((row) => {
  const label = clues.label(row);
  return /CE[SRVX]|CBO|EBO|sat|cut/i.test(label) &&
    !/V\W*(BR\W*)?CEO/.test(label)
    ? NO
    : null;
});

export const condition = lf((row) =>
  clues.isCondition(row) || /condition/i.test(columnHeader(row, "b"))
    ? NO
    : null,
);

export const repeatedRating = lf((row) =>
  clues.repeatsRating(row) ? NO : null,
);

export const oneOfSeveral = lf((row) =>
  clues.isOneOfSeveral(row) ? NO : null,
);

export const recommendedPart = lf((row) =>
  clues.isOnlyRecommended(row) ? NO : null,
);

export const namedInPassing = lf((row) =>
  clues.isNamedInPassing(row) ? NO : null,
);

export const noTransistor = lf((row) =>
  clues.isNoTransistor(row) ? NO : null,
);
