// A data file may have a URL, such as s3a://bucket/rows.csv, in place of a path. Only a run on Spark can read those.
import { AsyncLocalStorage } from "node:async_hooks";
import path from "node:path";
import type { UrlReader } from "../../execution/spark/url-reader.ts";
import { relativePath } from "../../storage/files.ts";

const readers = new AsyncLocalStorage<UrlReader>();

/** A scheme has two letters or more, so that a Windows drive is none. */
export function isUrl(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(text);
}

/** Makes a path absolute, and leaves a URL as it is. */
export function pathOrUrl(text: string): string {
  return isUrl(text) ? text : path.resolve(text);
}

/** Lets all that `work` starts read URLs. */
export function withUrlReader<Result>(reader: UrlReader, work: () => Result): Result {
  return readers.run(reader, work);
}

/** The reader for a URL. A path has none. */
export function readerOf(file: string): UrlReader | undefined {
  return isUrl(file) ? readers.getStore() : undefined;
}

/** A data file's name in messages and ids. */
export function nameOf(root: string, file: string): string {
  return isUrl(file) ? file : relativePath(root, file);
}

/** Says why a URL can't be used without Spark. It doesn't repeat the URL, which may hold a password. */
export function needsSpark(url: string, where: string): string {
  return (
    whyUnusable(url, where) ??
    `${where} has an address that starts with ${schemeOf(url)}://, which only Spark can reach. Run "lflens stats", "label" or "predict" with --spark, or name a path on this machine.`
  );
}

/** Says why not even Spark takes a URL, if that is so. */
export function whyUnusable(url: string, where: string): string | undefined {
  const scheme = schemeOf(url);
  if (scheme === "file") return `${where} has a file:// address. Write it as a path.`;
  if (/^(?:https?|ftp)$/.test(scheme)) return `${where} has a web address. Download the data, and name its path.`;
  if (/^[^/]+\/\/[^/@:]*:(?!\d*(?:\/|$)).*@/.test(url))
    return `${where} has an address with a password in it. Leave that out, and give Spark the credentials in its settings or its environment.`;
  return undefined;
}

function schemeOf(url: string): string {
  return url.slice(0, url.indexOf(":")).toLowerCase();
}
