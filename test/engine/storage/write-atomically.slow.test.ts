import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeFileError } from "../../../engine/storage/files.ts";
import { writeAtomically } from "../../../engine/storage/write-atomically.ts";
import { makeFolder, readText } from "../../support/folders.ts";

/** A folder whose labels.csv is open in another program, for that many attempts to replace it. */
function heldOnWindows(attempts) {
  const { rename } = fs.promises;
  const refusal = Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM", syscall: "rename" });
  vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  vi.spyOn(fs.promises, "rename").mockImplementation((...args) =>
    attempts-- > 0 ? Promise.reject(refusal) : rename(...args),
  );
  const root = makeFolder({ "labels.csv": "earlier" });
  onTestFinished(() => void vi.restoreAllMocks());
  return root;
}

test("a write waits for a file that a virus scanner has open", async () => {
  const root = heldOnWindows(2);
  await writeAtomically(path.join(root, "labels.csv"), ["new"]);
  expect(readText(root, "labels.csv")).toBe("new");
});

test("a file that Excel has open stays as it is, and the message says to close it", async () => {
  const root = heldOnWindows(Infinity);
  const reason = await writeAtomically(path.join(root, "labels.csv"), ["new"]).catch(describeFileError);
  expect(reason).toMatch(/another program has it open.*Excel/);
  expect([fs.readdirSync(root), readText(root, "labels.csv")]).toEqual([["labels.csv"], "earlier"]);
});
