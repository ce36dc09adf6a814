// The kinds of value that a new project can find in documents.

const MONTH = String.raw`\p{L}{3,9}\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;

/** The patterns go into lflens.json, where users can narrow them. One that finds too much only adds candidates. */
export const VALUE_KINDS = {
  amounts: {
    type: "Amount",
    example: "with two decimals, such as a total of 1,234.50",
    pattern: String.raw`(?<![\d.,])(?:(?<!\w)-)?(?:\d{1,3}(?:\s\d{3})+,|\d[\d.,']*[.,])\d\d(?![.,]?\d)`,
  },
  numbers: {
    type: "Number",
    example: "such as a voltage of 45",
    pattern: String.raw`(?<![\w.,])-?\d+(?:[.,]\d+)*`,
  },
  dates: {
    type: "Date",
    example: "such as a due date of 31 March 2026",
    pattern: [
      String.raw`\b(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:\d\d){1,2})(?!\d)`,
      String.raw`\b(?:${DAY}[ -]${MONTH}|${MONTH} ${DAY}),?[ -]\d{4}\b`,
    ],
  },
  codes: {
    type: "Code",
    example: "such as the order number INV-2291",
    pattern: String.raw`\b(?=[A-Z/-]*\d)(?=[\d/-]*[A-Z])[A-Z\d]+(?:[-/][A-Z\d]+)*\b`,
  },
};

export type ValueKind = keyof typeof VALUE_KINDS;
export const valueKinds = Object.keys(VALUE_KINDS) as ValueKind[];
