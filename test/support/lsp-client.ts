import { spawn } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver-protocol/node";
import { CLI } from "../../scripts/paths.ts";

/** A plain LSP client, as any editor would be. Files are named relative to `root`. */
export class LspClient {
  diagnostics = new Map();
  status = [];
  log = [];
  messages = [];
  version = 0;
  onDiagnostics = () => {};

  constructor(root) {
    this.root = root;
    this.server = spawn(process.execPath, [CLI, "lsp"], { stdio: ["pipe", "pipe", "inherit"] });
    this.connection = createMessageConnection(
      new StreamMessageReader(this.server.stdout),
      new StreamMessageWriter(this.server.stdin),
    );
    this.connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      this.diagnostics.set(uri, diagnostics);
      this.onDiagnostics();
    });
    this.connection.onNotification("lflens/status", ({ projects }) => {
      this.status = projects;
    });
    this.connection.onNotification("window/logMessage", ({ message }) => this.log.push(message));
    this.connection.onNotification("window/showMessage", ({ message }) => this.messages.push(message));
    this.connection.listen();
  }

  uri = (name = "") => pathToFileURL(path.join(this.root, name)).href;
  request = (...args) => this.connection.sendRequest(...args);
  notify = (...args) => this.connection.sendNotification(...args);

  async initialize(params = {}) {
    await this.request("initialize", { processId: null, rootUri: this.uri(), capabilities: {}, ...params });
    await this.notify("initialized", {});
    return this;
  }

  open(name, text) {
    return this.notify("textDocument/didOpen", {
      textDocument: { uri: this.uri(name), languageId: "typescript", version: ++this.version, text },
    });
  }

  type(name, text) {
    return this.notify("textDocument/didChange", {
      textDocument: { uri: this.uri(name), version: ++this.version },
      contentChanges: [{ text }],
    });
  }

  lenses(name) {
    return this.request("textDocument/codeLens", { textDocument: { uri: this.uri(name) } });
  }

  /** Each as "line: title", with lines starting at 1. */
  async lensTitles(name) {
    return (await this.lenses(name)).map(({ range, command }) => `${range.start.line + 1}: ${command.title}`);
  }

  diagnosed(name, code) {
    return (this.diagnostics.get(this.uri(name)) ?? []).filter((diagnostic) => diagnostic.code === code);
  }

  close() {
    this.connection.dispose();
    this.server.kill("SIGKILL");
  }
}
