// What front ends use of slices.
export { type SliceTable, sliceTableOf } from "../runs/slice-table.ts";
export { hasFigures, type SliceFigures, sliceFigures } from "./figures.ts";
export { describeSlice, describeSliceScores, describeSlices } from "./words.ts";
