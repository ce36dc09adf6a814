import fc from "fast-check";
import { expect, test } from "vitest";
import { EMPTY_LIST, Lists } from "../../../engine/analysis/lists/lists.ts";

const someLists = fc.array(fc.array(fc.nat(4), { maxLength: 4 }), { maxLength: 200, size: "max" });

test("equal lists get one number and others another, and a packed copy keeps them", () => {
  fc.assert(
    fc.property(someLists, someLists, (first, second) => {
      const [lists, other] = [new Lists(), new Lists()];
      const numbers = first.map((list) => lists.numberOf(list));
      expect(numbers.map((number) => lists.at(number))).toEqual(first);
      expect(new Set(numbers).size).toBe(new Set(first.map(String)).size);
      expect(first.map((list) => new Lists(lists.pack()).numberOf(list))).toEqual(numbers);

      for (const list of second) other.numberOf(list);
      const renumbered = other.addAll(lists.pack());
      expect(numbers.map((number) => other.at(renumbered[number]))).toEqual(first);
      expect(numbers.map((number) => other.keyOf(renumbered[number]))).toEqual(
        numbers.map((each) => lists.keyOf(each)),
      );
      expect(other.numberOf([])).toBe(EMPTY_LIST);
    }),
    { seed: 1, numRuns: 30 },
  );
});
