import path from "node:path";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { classPathOf } from "../../scripts/spark-env.ts";
import { comments, ROWS } from "../support/comments.ts";
import { makeFolder } from "../support/folders.ts";
import { open } from "../support/library.ts";
import { readLabels, SETTINGS, sparkVariables } from "./running.ts";
import { bucketAt, SECRET } from "./stores.ts";

test("a Node program gets from Spark what it gets without, also in a bucket", async () => {
  for (const [name, value] of Object.entries(sparkVariables())) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const sparkConf = {
    ...SETTINGS,
    "spark.hadoop.fs.s3a.access.key": "tests",
    "spark.hadoop.fs.s3a.secret.key": SECRET,
    "spark.driver.extraClassPath": classPathOf("s3"),
  };
  const [onSpark, s3] = [{ spark: "local[1]", sparkConf }, bucketAt(inject("s3").filer)];
  const root = makeFolder(comments());
  const project = await open(root);
  expect(await project.stats(onSpark)).toEqual(await project.stats());

  await project.label({ ...onSpark, out: "s3a://bucket/library/labels" });
  expect(await readLabels(await s3.read("library/labels"))).toEqual((await project.label()).rows);

  await project.train();
  await s3.write("library", { "new.csv": ROWS });
  const out = path.join(root, "predicted");
  await project.predict({ ...onSpark, input: "s3a://bucket/library/new.csv", out });
  expect(await readLabels(out)).toEqual((await project.predict({ input: path.join(root, "rows.csv") })).rows);
});
