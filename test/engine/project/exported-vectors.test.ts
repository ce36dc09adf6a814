import { expect, test } from "vitest";
import { openModel } from "../../../engine/project/prediction/model.ts";
import { sameLines, VECTOR_MODELS, vectorsOf } from "../../support/models/vectors.ts";

// test/python/test_model.py holds the wheel to the same lines.
test.each(VECTOR_MODELS)("an export of format 1 still gives the shared vectors' lines: %s", async (name) => {
  const { folder, rows, lines } = vectorsOf(name);
  const model = await openModel({ folder }, {}, {});
  expect(await model.closingAfter(() => model.predict(rows))).toEqual(sameLines(lines));
});
