// The conditions under which an LF's stored answers still count: its code, its packages, and the files and environment
// variables that it reads. API keys and the addresses of services are left out, since new ones change no answer.

import fs from "node:fs";
import path from "node:path";
import { valueNotation } from "../../data/notation/notation.ts";
import { tryOnDisk } from "../../storage/files.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import type { Basis } from "../result.ts";
import { digestOf } from "./keys.ts";

/** Matches the names of secrets and addresses, such as OPENAI_API_KEY or token.json, but not KEY_WORDS. */
const ACCESS =
  /(?:^|[^a-z])(?:(?:api|access|secret)?(?:keys?|tokens?)|secrets?|passw(?:or)?d|credentials?|auth|netrc|pem|ur[il]|endpoint|host|port|proxy)(?:[_-](?:id|file|path|name|\d+))?(?:\.\w+)?$/i;
/** Matches the other names that passwords go by, such as PGPASSWORD and DB_PASS. */
const PASSWORD_NAME = /passw(?:or)?d|passphrase|secret|(?:^|_)(?:pass|pwd?|pin|dsn|salt)(?:_\d+)?$/i;
/** Matches a database's address with a password in it. */
const PASSWORD_IN_VALUE = /:\/\/[^/@\s]*:[^@\s]+@|\b(?:password|pwd)\s*=/i;
/** The part of a web address that chooses a model. */
const MODEL_IN_ADDRESS = /^\W*https?:\/\/[^?]*\/(?:models|deployments|engines)\/([^/?'"]+)/;
/** Matches names such as MAX_TOKENS, which look like those of secrets but are settings. */
const LIMIT = /(?:max|min|num)\w*tokens/i;
/** These differ between an editor and a terminal, and between people. */
const AMBIENT = /^(?:HOME|PATH|PWD|USER|SHELL|TERM|TMPDIR|TE?MP|USERPROFILE)$/i;

export type Variable = [name: string, value: string];

export interface Conditions {
  lf: string;
  /** A digest of the LF's fingerprint and the classes. */
  code: string;
  /** What `code` stands for, in a message that it has changed. */
  codeInWords: string;
  /** What version 1 of the format may have in place of `code`. */
  codesOfVersion1: string[];
  /** A digest of the code that runs as its file loads, the environment variables that it names, and `notation`. */
  setup: string;
  /** What earlier releases stored in place of `setup`. That of version 2 depends on passwords too, so git must never see it. */
  formerSetups?: string[];
  packages: Record<string, string>;
  /** The files that it is known to depend on before it is asked, as absolute paths. */
  files: string[];
}

/** For a source that runs no code of the user's. Its answers count while `basis`, which is any JSON, stays the same. */
export function plainConditions(lf: string, basis: unknown, codeInWords = "its model, prompt or classes"): Conditions {
  return { lf, code: digestOf(basis), codeInWords, codesOfVersion1: [], setup: "", packages: {}, files: [] };
}

export function conditionsOf(lf: string, basis: Basis, { root, answers, notations = {} }: RunnerContext): Conditions {
  const { classes } = answers;
  const { fingerprint, setup, formerSetup = setup, words, reads, packages } = basis;
  const readsEnvironment = words.some((word) => /^(?:env|environ|getenv)$/.test(word));
  const variables = (readsEnvironment ? words.toSorted() : []).flatMap((name) => {
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    return value === undefined || AMBIENT.test(name) ? [] : relevantPartOf(name, value);
  });
  const named = words.filter((word) => /^[^\n\0]*\.\w+$/.test(word)).map((word) => path.resolve(root, word));
  const files = [...reads, ...named.filter((file) => kindOf(file) === "file")];
  // The same row is another date once "notation" says day-first in place of month-first.
  const settings = Object.entries(notations).flatMap(([key, notation]) => {
    const { setting } = valueNotation(notation) ?? {};
    return setting ? [[key, setting]] : [];
  });
  return {
    lf,
    packages,
    files,
    // Groups are left out, since answers hold them by name.
    code: digestOf([fingerprint, classes, ...(answers.shape === "one" ? [] : [answers.shape])]),
    codeInWords: "its code, a value that it uses or the classes",
    codesOfVersion1: (answers.shape === "one" ? basis.formerFingerprints : []).map((former) =>
      digestOf([former, classes]),
    ),
    setup: digestOf([setup, withoutPasswords(variables), ...settings]),
    formerSetups: [variables, withoutPasswords(variables)].map((each) => digestOf([formerSetup, each, ...settings])),
  };
}

/** The part of a variable's value that can change an answer. For a secret or a plain address, there is none. */
export function relevantPartOf(name: string, value: string): Variable[] {
  const bearing = givesAccess(name, value) ? MODEL_IN_ADDRESS.exec(value)?.[1] : value;
  return bearing === undefined ? [] : [[name, bearing]];
}

/** A password can be guessed from its hash, and changes no answer. */
export function withoutPasswords(variables: Variable[]): Variable[] {
  return variables.filter(([name, value]) => !PASSWORD_NAME.test(name) && !PASSWORD_IN_VALUE.test(value));
}

export function givesAccess(name: string, value = ""): boolean {
  return (ACCESS.test(name) && !LIMIT.test(name)) || /^\W*https?:\/\//.test(value);
}

export function kindOf(file: string): "file" | "folder" | undefined {
  const stats = tryOnDisk(() => fs.statSync(file));
  return stats?.isDirectory() ? "folder" : stats?.isFile() ? "file" : undefined;
}
