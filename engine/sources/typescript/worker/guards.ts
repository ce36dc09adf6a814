// Keeps LFs from writing, connecting and ending their process. This guards against accidents, not against an attacker.
import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";
import threads from "node:worker_threads";
import { realPathOf, tryOnDisk } from "../../../storage/files.ts";

const ON_DEMAND =
  '. To call a service, do so inside an LF whose file "onDemand" names in lflens.json. That runs only when you ask';

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Has each of the named methods call `before` first. */
export function wrap(owner: object, names: string[], before: (...args: unknown[]) => void): void {
  const methods = owner as Record<string, Method | undefined>;
  for (const name of names) {
    const original = methods[name];
    if (typeof original !== "function") continue;
    const wrapper: Method = function (...args) {
      before(...args);
      return original.apply(this, args);
    };
    // The wrapper takes over properties such as `realpath.native`.
    methods[name] = Object.assign(wrapper, original);
  }
  syncBuiltinESMExports();
}

function refusal(action: string, advice = ""): () => never {
  return () => {
    throw new Error(`An LF may not ${action}: it runs on every row at every edit${advice}`);
  };
}

export function guardProcess(): void {
  wrap(process, ["exit", "abort", "kill", "chdir", "disconnect"], refusal("end or change its process"));
  wrap(
    childProcess,
    ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"],
    refusal("start a program"),
  );
  wrap(childProcess.ChildProcess.prototype, ["spawn"], refusal("start a program"));
  wrap(threads, ["Worker"], refusal("start a thread"));
  wrap(process, ["dlopen"], refusal("load a native addon"));
  process.send = undefined;
}

export function guardNetwork(isOpen: () => boolean, onUse: () => void): void {
  const refuse = (): void => (isOpen() ? unreported(onUse) : refusal("open a network connection", ON_DEMAND)());
  wrap(globalThis, ["fetch"], refuse);
  wrap(net.Socket.prototype, ["connect"], refuse);
  wrap(net.Server.prototype, ["listen"], refuse);
  wrap(dgram.Socket.prototype, ["bind", "connect", "send"], refuse);
  const lookups = Object.keys(dns).filter((name) => /^(lookup|resolve|reverse)/.test(name));
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype])
    wrap(owner, lookups, refuse);
}

const WRITES =
  `appendFile chmod chown copyFile cp createWriteStream fchmod fchown futimes lchmod lchown link lutimes mkdir
  mkdtemp mkdtempDisposable rename rm rmdir symlink truncate unlink utimes writeFile`.split(/\s+/);
const READS = "access createReadStream exists lstat open openAsBlob opendir readFile readdir stat".split(" ");

function opensForWriting(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  if (typeof flags === "number") return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
  return typeof flags === "string" && /[wa+]/.test(flags);
}

/** Lists the folders that a recursive read visits, since Node walks them without the functions that are wrapped here. */
function foldersUnder(top: string): string[] {
  const folders = new Map([[realPathOf(top), top]]);
  // If a folder can't be read, the LF's own call reports that.
  for (const folder of folders.values())
    for (const entry of tryOnDisk(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      const inner = path.join(folder, entry.name);
      if (!entry.isDirectory() && !entry.isSymbolicLink()) continue;
      const real = realPathOf(inner);
      if (!folders.has(real)) folders.set(real, inner);
    }
  return [...folders.values()];
}

let isOurs = false;

/** What the worker reads for its own ends is not reported. */
function unreported<Result>(work: () => Result): Result {
  const wasOurs = isOurs;
  isOurs = true;
  try {
    return work();
  } finally {
    isOurs = wasOurs;
  }
}

/**
 * Reports the files that code reads, since its votes depend on them. Node's permission flag forbids writes. They are
 * refused here as well for a clearer message, and so that they stay forbidden in an Electron that ignores the flag.
 */
export function guardFiles(onRead: (file: string) => void): void {
  const refuseWrite = refusal("write or delete files");
  const bothForms = (names: string[]): string[] => names.flatMap((name) => [name, `${name}Sync`]);
  for (const owner of [fs, fs.promises]) {
    wrap(owner, bothForms(WRITES), refuseWrite);
    wrap(owner, bothForms(["open"]), (_file, flags) => opensForWriting(flags) && refuseWrite());
    wrap(owner, bothForms(["readFile"]), (_file, options) => opensForWriting(Object(options).flag) && refuseWrite());
    wrap(owner, bothForms(READS), (target, options) => {
      if (typeof target === "number" || isOurs) return;
      const file = target instanceof URL ? fileURLToPath(target) : path.resolve(String(target));
      unreported(() => {
        for (const each of Object(options).recursive ? foldersUnder(file) : [file]) onRead(each);
      });
    });
  }
}
