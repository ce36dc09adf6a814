// The package has no types of its own.
declare module "mbox-reader" {
  const library: { mboxReader(stream: import("node:stream").Readable): AsyncGenerator<{ content: Buffer }> };
  export default library;
}
