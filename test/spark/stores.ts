// An S3 server and an HDFS for the tests. Both listen on 127.0.0.1 only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import getPort from "get-port";
import { classPathOf, javaHome, seaweed, sparkJars } from "../../scripts/spark-env.ts";

const HOST = "127.0.0.1";
const START_MS = 240_000;
export const SECRET = "right-secret-of-the-tests";
/** AWS's libraries would otherwise be free to ask a cloud's metadata service for credentials and a region. */
export const NO_METADATA = { AWS_EC2_METADATA_DISABLED: "true" };

async function serve(command, argsIn, isReady) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-"));
  const child = spawn(command, argsIn(folder), { cwd: folder, env: { ...process.env, ...NO_METADATA } });
  const ended = once(child, "close");
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  const stop = async () => {
    child.kill("SIGKILL");
    await ended;
    fs.rmSync(folder, { recursive: true, force: true });
  };
  for (const deadline = Date.now() + START_MS; !(await isReady(log)); await setTimeout(250))
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} didn't start:\n${log}`);
    }
  return stop;
}

/** SeaweedFS, with one bucket. Spark reaches its files at the S3 `endpoint`, and tests at the `filer`. */
export async function startS3() {
  const ports = {};
  for (const part of ["master", "volume", "filer", "s3"])
    for (const name of [`${part}.port`, `${part}.port.grpc`]) ports[name] = await getPort({ host: HOST });
  const [endpoint, filer] = ["s3", "filer"].map((part) => `http://${HOST}:${ports[`${part}.port`]}`);
  const argsIn = (folder) => {
    const user = { name: "tests", credentials: [{ accessKey: "tests", secretKey: SECRET }], actions: ["Admin"] };
    fs.writeFileSync(path.join(folder, "users.json"), JSON.stringify({ identities: [user] }));
    const flags = {
      ...{ dir: folder, ip: HOST, "ip.bind": HOST, "master.telemetry": false, "master.volumeSizeLimitMB": 64 },
      ...{ s3: true, "s3.config": "users.json", "s3.port.iceberg": 0, ...ports },
      ...{ "s3.localSocket": "s3.sock", "filer.localSocket": "filer.sock" },
    };
    return ["server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  };
  const isReady = () =>
    fetch(endpoint)
      .then(() => bucketAt(filer).write("ready", { yes: "yes" }))
      .then(
        () => true,
        () => false,
      );
  return { endpoint, filer, stop: await serve(seaweed(), argsIn, isReady) };
}

export function bucketAt(filer) {
  const addressOf = (name) => `${filer}/buckets/bucket/${name.split("/").map(encodeURIComponent).join("/")}`;
  return {
    async write(folder, files) {
      for (const [name, content] of Object.entries(files)) {
        const body = typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content);
        const reply = await fetch(addressOf(`${folder}/${name}`), { method: "PUT", body });
        if (!reply.ok) throw new Error(await reply.text());
      }
    },
    /** All the files below a folder, hidden ones too, by their paths from it. */
    async read(folder) {
      const listing = await fetch(addressOf(`${folder}/`), { headers: { accept: "application/json" } });
      const files = {};
      for (const { FullPath, Mode } of (listing.ok && (await listing.json()).Entries) || []) {
        const name = path.posix.basename(FullPath);
        if (Mode < 2 ** 31)
          files[name] = Buffer.from(await (await fetch(addressOf(`${folder}/${name}`))).arrayBuffer());
        else
          for (const [inner, bytes] of Object.entries(await this.read(`${folder}/${name}`)))
            files[`${name}/${inner}`] = bytes;
      }
      return files;
    },
  };
}

/** Hadoop's own name node and data node, in one process. */
export async function startHdfs() {
  const port = await getPort({ host: HOST });
  const classPath = [path.join(sparkJars(), "*"), classPathOf("hdfs")].join(path.delimiter);
  const source = path.join(import.meta.dirname, "Hdfs.java");
  const argsIn = (folder) => ["-XX:TieredStopAtLevel=1", "-cp", classPath, source, folder, String(port)];
  const stop = await serve(path.join(javaHome(), "bin/java"), argsIn, (log) => log.includes("HDFS is ready"));
  return { url: `hdfs://${HOST}:${port}`, stop };
}
