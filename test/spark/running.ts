import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { globSync } from "tinyglobby";
import { expect, inject, onTestFinished } from "vitest";
import { CLI } from "../../scripts/paths.ts";
import { javaHome, SPARK_PYTHON, sparkJars } from "../../scripts/spark-env.ts";
import { makeFolder } from "../support/folders.ts";
import { PARTITION_BYTES } from "./project.ts";
import { NO_METADATA } from "./stores.ts";

export const TWO_EXECUTORS = "local-cluster[2,1,1024]";

/** With a provider, an endpoint and a region given, AWS's library has no reason to look for them elsewhere. */
export const SETTINGS = {
  "spark.sql.files.maxPartitionBytes": PARTITION_BYTES,
  "spark.locality.wait": 0,
  "spark.hadoop.fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
  "spark.hadoop.fs.s3a.endpoint": inject("s3").endpoint,
  "spark.hadoop.fs.s3a.endpoint.region": "us-east-1",
  "spark.hadoop.fs.s3a.path.style.access": true,
};
Object.assign(process.env, NO_METADATA);

/** A setting that is `undefined` is left out. */
export function flagsOf(settings) {
  return Object.entries(settings).flatMap((pair) => (pair[1] === undefined ? [] : ["--spark-conf", pair.join("=")]));
}

export function sparkFlags(master) {
  return ["--spark", master, ...flagsOf(SETTINGS)];
}

/** A local cluster writes under Spark's home, so each run has one of its own. */
export function sparkVariables() {
  const home = makeFolder();
  for (const name of ["bin", "jars", "python"])
    fs.symlinkSync(path.join(sparkJars(), "..", name), path.join(home, name));
  return {
    // Spark would put a developer's own keys in place of those that a test leaves out.
    ...{ AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined, AWS_SESSION_TOKEN: undefined },
    JAVA_HOME: javaHome(),
    // Short runs end before the optimising compiler pays off.
    JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1",
    PYSPARK_DRIVER_PYTHON: "",
    PYSPARK_PYTHON: SPARK_PYTHON,
    SPARK_HOME: home,
    SPARK_LOCAL_IP: "127.0.0.1",
  };
}

/** Starts the built command on Spark. A setting in `args` wins over the usual ones. */
export function startOnSpark(root, master, args, env = {}, cli = CLI) {
  const variables = sparkVariables();
  const home = variables.SPARK_HOME;
  const child = spawn(process.execPath, [cli, args[0], ...sparkFlags(master), ...args.slice(1)], {
    cwd: root,
    env: { ...process.env, ...variables, ...env },
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  const ended = new Promise<{ status: number; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (status) => resolve({ status, ...printed })),
  );
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  /** Once the LF "held" waits: its process, that one's parent, and so on up to the command. */
  async function heldChain() {
    const logs = () => globSync("work/*/*/stderr", { cwd: home, absolute: true }).map((log) => fs.readFileSync(log));
    const held = () =>
      /held in (\d+) now/.exec(
        logs()
          .join()
          .replace(/\p{Cc}\[\d+m/gu, ""),
      )?.[1];
    await expect.poll(() => held() ?? child.exitCode ?? undefined).toBeDefined();
    expect(child.exitCode, printed.stderr).toBeNull();
    const all = processes();
    const chain = [all.get(Number(held()))];
    while (chain.at(-1).pid !== child.pid) chain.push(all.get(chain.at(-1).parent));
    return chain;
  }
  return { child, ended, heldChain, home };
}

/** The rows of a folder of labels. It is given as a path, or as its files' bytes by their names. */
export async function readLabels(folder) {
  const isPath = typeof folder === "string";
  const parts = (isPath ? fs.readdirSync(folder) : Object.keys(folder)).filter((name) => name.endsWith(".parquet"));
  const read = (name) => new Uint8Array(isPath ? fs.readFileSync(path.join(folder, name)) : folder[name]).buffer;
  return (await Promise.all(parts.sort().map((name) => parquetReadObjects({ file: read(name), compressors })))).flat();
}

/** Those that are alive, by id. */
export function processes() {
  const listed = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const all = [...listed.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)/gm)];
  return new Map(
    all.map(([, pid, parent, command]) => [Number(pid), { pid: Number(pid), parent: Number(parent), command }]),
  );
}

export function descendantsOf(pid, all = [...processes().values()]) {
  return all.filter(({ parent }) => parent === pid).flatMap((each) => [each, ...descendantsOf(each.pid, all)]);
}
