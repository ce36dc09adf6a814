import { withRoom } from "../../../core/arrays.ts";

/** A growing list of 32-bit integers. Unlike an array, it keeps its room when it is emptied. */
export class IntList {
  items = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.items = withRoom(this.items, this.length + 1);
    this.items[this.length++] = value;
  }
}
