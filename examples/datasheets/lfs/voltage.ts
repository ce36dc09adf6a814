import { columnHeader, lf } from "lflens";
import {
  isCollectorEmitterLimit,
  isCondition,
  isNoTransistor,
  isOnlyRecommended,
  isOwner,
  label,
  owners,
} from "../clues.ts";

const YES = "HIGHEST_VCE";
const NO = "NONE";

export const limitOfThisPart = lf((row) =>
  isCollectorEmitterLimit(row) && isOwner(row) ? YES : null,
);

export const limitOfWholeSheet = lf((row) =>
  isCollectorEmitterLimit(row) &&
  owners(row).length === 0 &&
  !isOnlyRecommended(row) &&
  !isNoTransistor(row)
    ? YES
    : null,
);

export const ofOtherPart = lf((row) =>
  owners(row).length > 0 && !isOwner(row) ? NO : null,
);

export const otherQuantity = lf((row) =>
  /CEO|collector\W*(to\W*)?emitter/i.test(label(row)) ? null : NO,
);

export const otherSymbol = lf((row) =>
  /CE[SRVX]|CBO|EBO|sat|cut/i.test(label(row)) &&
  !/V\W*(BR\W*)?CEO/.test(label(row))
    ? NO
    : null,
);

export const condition = lf((row) =>
  isCondition(row) || /condition/i.test(columnHeader(row, "b"))
    ? NO
    : null,
);

export const recommendedPart = lf((row) =>
  isOnlyRecommended(row) ? NO : null,
);

export const noTransistor = lf((row) =>
  isNoTransistor(row) ? NO : null,
);
