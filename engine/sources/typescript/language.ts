import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { hashOf } from "../../core/hash.ts";
import type { Location } from "../../core/location.ts";
import { type InputError, messageOf, type Problem, problem } from "../../core/problem.ts";
import { tryParseJson } from "../../data/cells.ts";
import { type Launched, launchNode } from "../../execution/guest-process.ts";
import { relativePath } from "../../storage/files.ts";
import type { GuestLanguage } from "../guest/language.ts";
import type { Reply, Request } from "../guest/protocol.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import { compile } from "./compile.ts";
import { filesOfPackage } from "./installed.ts";
import { BundledProgram } from "./program.ts";
import { QUESTIONS_FD, WITH_NETWORK } from "./protocol.ts";

const uncompiled = (reason: string, location: Location): Problem =>
  problem("lf-error", `This code doesn't compile: ${reason}`, location);

/** Runs LFs in TypeScript and JavaScript. */
export function typeScriptLanguage({ root, notations = {} }: RunnerContext): GuestLanguage {
  return {
    causesOfInstability:
      "a shared regular expression with the g or y flag, Math.random, or a variable that the LF changes",
    bytesPerCell: 50,
    filesOfPackage,
    hidesClockOfPackages: false,
    canInspect: false,
    canLaunch: async () => true,

    async compile(file, unsaved) {
      const { outcome, ...seen } = await compile(root, file, unsaved);
      const build = (): BundledProgram | Problem => {
        if ("error" in outcome) return uncompiled(outcome.error, outcome.location);
        try {
          return new BundledProgram(root, seen.sources, outcome, seen.packageInputs.files, notations);
        } catch (error) {
          const { reason = messageOf(error), location } = error as Partial<InputError>;
          return uncompiled(reason, location ?? { file: relativePath(root, file), line: 1 });
        }
      };
      return { ...seen, key: JSON.stringify(outcome), digest: hashOf("code" in outcome && outcome.code), build };
    },

    launch({ mayUseNetwork, megabytes }) {
      const permission = process.allowedNodeEnvironmentFlags.has("--permission")
        ? "--permission"
        : "--experimental-permission";
      // Newer versions of Node close the network too, unless told otherwise.
      const network = mayUseNetwork && process.allowedNodeEnvironmentFlags.has("--allow-net") ? ["--allow-net"] : [];
      // The watchdog sees the memory limit passed before V8 would abort. A young generation of this size holds a part's
      // rows, so they are collected cheaply.
      const heap = [`--max-old-space-size=${megabytes}`, "--max-semi-space-size=12"];
      const args = [String(process.pid), ...(mayUseNetwork ? [WITH_NETWORK] : [])];
      // The watchdog needs a thread, and a pipe of its own at STALL_FD.
      const flags = [permission, "--allow-fs-read=*", "--allow-worker", "--no-warnings", ...heap, ...network];
      const entry = createRequire(import.meta.url).resolve("#lf-worker");
      return withQuestions(
        launchNode([...flags, entry, ...args], { cwd: root, stdio: ["ignore", "pipe", "pipe", "ipc", "pipe", "pipe"] }),
      );
    },
  };
}

/** Questions about meaning have a pipe of their own, since the worker can't wait for a message without yielding. */
function withQuestions(launched: Launched<Request, Reply>): Launched<Request, Reply> {
  // A process that couldn't start may have no pipes.
  const pipe = launched.child.stdio?.at(QUESTIONS_FD) as Duplex | undefined;
  if (!pipe) return launched;
  // The pipe fails only when the process has ended, which "close" reports with the cause.
  const lines = createInterface({ input: pipe.on("error", () => {}) }).on("error", () => {});
  return {
    ...launched,
    send: (request) =>
      request.type === "compared" ? pipe.write(`${JSON.stringify(request)}\n`) : launched.send(request),
    onReply(listener) {
      launched.onReply(listener);
      lines.on("line", (line) => {
        // A process that is killed may leave half a line.
        const question: unknown = tryParseJson(line);
        if (question) listener(question as Reply);
      });
    },
  };
}
