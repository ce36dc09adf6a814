// The environment in which the tests run Spark. It is apart from Snorkel's, which takes far longer to build.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import which from "which";
import { CACHE, ROOT } from "./paths.ts";
import { installPythonEnv, PYTHON, run } from "./python-env.ts";

const REQUIREMENTS = path.join(ROOT, "scripts/spark-requirements.txt");
/** Those that this PySpark is made for. */
const JAVA_VERSIONS = [17, 21];
/** These go with the Hadoop in this PySpark. */
const JARS = {
  s3: [
    "org.apache.hadoop:hadoop-aws:3.5.0",
    "software.amazon.awssdk:bundle:2.35.4",
    "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1",
  ],
  hdfs: ["org.apache.hadoop:hadoop-client-minicluster:3.5.0"],
};

const pins = fs.readFileSync(REQUIREMENTS, "utf8");
const FOLDER = path.join(CACHE, `spark-${digestOf(PYTHON + pins)}`);
const JAVA_FOLDER = path.join(CACHE, `java-${JAVA_VERSIONS[0]}`);
const JARS_FOLDER = path.join(CACHE, `jars-${digestOf(JSON.stringify(JARS))}`);
const MAVEN_FOLDER = path.join(CACHE, "maven");
const SEAWEED_FOLDER = path.join(CACHE, "seaweedfs");
/** Written last, so that an interrupted install starts again. */
const STAMP = "lflens-installed";

/** An interpreter with PySpark. It exists once `installSparkEnv` has run. */
export const SPARK_PYTHON = path.join(FOLDER, "bin/python");

export function installSparkEnv(): void {
  installPythonEnv();
  installOnce(FOLDER, "PySpark", () => {
    run(PYTHON, "-m", "venv", FOLDER);
    run(SPARK_PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", REQUIREMENTS);
  });
  if (!homeOfJavaOnPath()) installFromConda(JAVA_FOLDER, `openjdk=${JAVA_VERSIONS[0]}`, "Java 17 or 21");
  if (!onPath("weed")) installFromConda(SEAWEED_FOLDER, "seaweedfs=4.18", "SeaweedFS's weed");
  installOnce(JARS_FOLDER, "Hadoop's jars for S3 and HDFS", () => {
    if (!onPath("mvn")) installFromConda(MAVEN_FOLDER, "maven", "Maven");
    const maven = onPath("mvn") ?? path.join(MAVEN_FOLDER, "bin/mvn");
    process.env.JAVA_HOME ??= javaHome();
    for (const [use, artifacts] of Object.entries(JARS))
      for (const artifact of artifacts) {
        const settings = [`-Dartifact=${artifact}`, `-DoutputDirectory=${path.join(JARS_FOLDER, use)}`];
        run(maven, "--batch-mode", "--quiet", "dependency:copy", ...settings);
      }
  });
}

/** The folder of PySpark's own jars. */
export function sparkJars(): string {
  const options = { cwd: FOLDER, onlyDirectories: true, expandDirectories: false, absolute: true };
  return globSync("lib/*/site-packages/pyspark/jars", options)[0];
}

/** The jars that Spark needs for S3, or that a small HDFS needs beside Spark's. */
export function classPathOf(use: keyof typeof JARS): string {
  return path.join(JARS_FOLDER, use, "*");
}

export function seaweed(): string {
  return onPath("weed") ?? path.join(SEAWEED_FOLDER, "bin/weed");
}

function onPath(program: string): string | null {
  return which.sync(program, { nothrow: true });
}

function installFromConda(folder: string, name: string, what: string): void {
  installOnce(folder, what, () => {
    if (!onPath("micromamba")) throw new Error(`The tests of Spark need ${what}. Put that, or micromamba, on PATH.`);
    run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", name);
  });
}

export function javaHome(): string {
  return homeOfJavaOnPath() ?? path.join(JAVA_FOLDER, "lib/jvm");
}

function homeOfJavaOnPath(): string | undefined {
  const { stderr } = spawnSync("java", ["-XshowSettings:properties", "-version"], { encoding: "utf8" });
  const version = Number(/java\.specification\.version = (\S+)/.exec(stderr)?.[1]);
  return JAVA_VERSIONS.includes(version) ? /java\.home = (.+)/.exec(stderr)?.[1] : undefined;
}

function digestOf(text: string): string {
  return createHash("sha1").update(text).digest("hex").slice(0, 12);
}

function installOnce(folder: string, what: string, install: () => void): void {
  if (fs.existsSync(path.join(folder, STAMP))) return;
  console.log(`Installing ${what} into ${folder}.`);
  fs.rmSync(folder, { recursive: true, force: true });
  install();
  fs.writeFileSync(path.join(folder, STAMP), "");
}
