import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { digestOfFile, Inputs, realPathOf, relativePath, stampOf, tryOnDisk } from "../../storage/files.ts";
import type { FileRead } from "../lf-files/runner.ts";
import { givesAccess, kindOf, relevantPartOf, type Variable, withoutPasswords } from "./conditions.ts";
import { GitView } from "./git-view.ts";
import { digestOf } from "./keys.ts";

const ENV_FILE = /^\.env(?:\.|$)|\.env$/;
/** A larger file is not taken for text. */
const MOST_TEXT_BYTES = 2 ** 26;

/** Stands for a file whose content at the time isn't known. No file has this digest. */
export const UNKNOWN = "?";

interface Digests {
  stamp: string;
  /** Formats 1 and 2 have this one, and workers report it. */
  exact: string;
  /** This one is the same whatever line endings git has checked the file out with, and whatever a `.env` file's passwords. */
  portable: string;
}

/** The digests of the files that LFs read, by names that hold wherever the project is. */
export class ReadFiles {
  /** The files that have been hashed, so that a change to one is noticed. */
  inputs = new Inputs();
  private readonly digests = new Map<string, Digests>();

  constructor(private readonly root: string) {}

  /** The file's name in the store, or nothing for one that holds a secret. Workers give paths with links resolved. */
  nameOf(file: string): string | undefined {
    const names = [relativePath(this.root, file), relativePath(realPathOf(this.root), file)];
    const name = names.find((each) => !isOutside(each)) ?? names[1];
    const isHiddenOrOutside = isOutside(name) || /(?:^|\/)\./.test(name);
    return name.split("/")[0] === ".lflens" || (isHiddenOrOutside && givesAccess(path.basename(name)))
      ? undefined
      : name;
  }

  /** The way to a file outside the project and its repository would show where things are on this machine. */
  aliasOf(name: string): string | undefined {
    if (!isOutside(name) || new GitView(this.root).contains(this.pathOf(name))) return undefined;
    return aliasPrefixOf(name) + digestOf(name);
  }

  /** Whether any of these files is kept out of git. A `.env` file doesn't count, as its digest leaves out its secrets. */
  isAnyIgnored(names: Iterable<string>): boolean {
    const files = Array.from(names, (name) => this.pathOf(name));
    return new GitView(this.root).mayIgnore(files.filter((file) => !isEnvFile(file)));
  }

  /** The digest of a file as it was when a worker read it. */
  digestOfRead(name: string, { stamp, digest }: FileRead): string {
    const present = this.digestsOf(name);
    if (digest !== undefined && !ENV_FILE.test(path.basename(name)))
      return digest === present.exact ? present.portable : digest;
    return stamp === undefined || stamp === present.stamp ? present.portable : UNKNOWN;
  }

  digestOf(name: string): string {
    return this.digestsOf(name).portable;
  }

  /** Whether a file has this digest now. An alias from another machine stands for one of the `known` files. */
  has(name: string, digest: string, known: string[]): boolean {
    const candidates = isAlias(name) ? known.filter((file) => name.startsWith(aliasPrefixOf(file))) : [name];
    return candidates
      .map((each) => this.digestsOf(each))
      .some(({ exact, portable }) => digest === exact || digest === portable);
  }

  isFolder(name: string): boolean {
    return kindOf(this.pathOf(name)) === "folder";
  }

  private digestsOf(name: string): Digests {
    const file = this.pathOf(name);
    const stamp = stampOf(file);
    this.inputs.add(file, stamp);
    if (this.digests.get(name)?.stamp !== stamp) {
      const exact = digestOfContent(file);
      const portable = isEnvFile(file)
        ? digestOfSettings(withoutPasswords(settingsIn(file)))
        : digestWithLineFeeds(file);
      this.digests.set(name, { stamp, exact, portable: portable ?? exact });
    }
    return this.digests.get(name) as Digests;
  }

  private pathOf(name: string): string {
    return path.resolve(realPathOf(this.root), name);
  }
}

function isOutside(name: string): boolean {
  return name.split("/")[0] === ".." || path.isAbsolute(name);
}

export function isAlias(name: string): boolean {
  return name.startsWith("?");
}

function aliasPrefixOf(file: string): string {
  return `?${digestOf(path.basename(file))}.`;
}

/** A folder named `.env` is a Python environment. */
function isEnvFile(file: string): boolean {
  return ENV_FILE.test(path.basename(file)) && kindOf(file) !== "folder";
}

/** Gives nothing for a file that is not text, or has only line feeds. */
function digestWithLineFeeds(file: string): string | undefined {
  if (kindOf(file) !== "file") return undefined;
  const text = tryOnDisk(() => (fs.statSync(file).size <= MOST_TEXT_BYTES ? fs.readFileSync(file, "latin1") : ""));
  if (!text?.includes("\r\n") || text.includes("\0")) return undefined;
  return createHash("sha1").update(text.replaceAll("\r\n", "\n"), "latin1").digest("base64");
}

/** Hashes a file, or a folder's list of names. What is missing or can't be read gives an empty string. */
function digestOfContent(file: string): string {
  if (kindOf(file) === "folder") {
    const names = tryOnDisk(() => fs.readdirSync(file));
    return names ? digestOf(names.filter((name) => !/^(?:\.|__pycache__$)/.test(name)).sort()) : "";
  }
  return isEnvFile(file) ? digestOfSettings(settingsIn(file)) : (digestOfFile(file) ?? "");
}

function settingsIn(file: string): Variable[] {
  const text = tryOnDisk(() => fs.readFileSync(file, "utf8")) ?? "";
  return [...text.matchAll(/^\s*(?:export\s+)?(\w+)\s*=\s*(.*?)\s*$/gm)].flatMap(([, name, value]) =>
    relevantPartOf(name, value),
  );
}

function digestOfSettings(settings: Variable[]): string {
  return settings.length > 0 ? digestOf(settings) : "";
}
