/** Which rows to ask an LF about. `project/rows-to-ask.ts` finds them. */
export const ROW_CHOICES = ["all", "uncovered", "uncertain"] as const;

export type RowChoice = (typeof ROW_CHOICES)[number];

/** A choice that goes by the other LFs' votes, so that the rows are no random sample. */
export type RowLimit = Exclude<RowChoice, "all">;
