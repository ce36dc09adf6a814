// The package has no types of its own.
declare module "mbox-reader" {
  export function mboxReader(stream: import("node:stream").Readable): AsyncGenerator<{ content: Buffer }>;
}
