import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findInterpreter } from "../../../../engine/sources/python/interpreter.ts";
import { PYTHON } from "../../../../scripts/python-env.ts";
import { makeFolder } from "../../../support/folders.ts";

test("an alias from the Microsoft Store is found, although only lstat can see it", async () => {
  const root = makeFolder();
  const alias = path.join(root, "python");
  fs.symlinkSync(PYTHON, alias);
  const { existsSync, statSync } = fs;
  vi.spyOn(fs, "existsSync").mockImplementation((file) => file !== alias && existsSync(file));
  vi.spyOn(fs, "statSync").mockImplementation((file, options) => {
    if (file === alias) throw Object.assign(new Error("permission denied"), { code: "EACCES" });
    return statSync(file, options);
  });
  onTestFinished(() => void vi.restoreAllMocks());
  const { outcome } = await findInterpreter({ root, python: { configured: alias }, explain: () => {} });
  expect(outcome).toMatchObject({ executable: alias });
});
