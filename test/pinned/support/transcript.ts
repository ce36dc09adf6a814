// Records what the built command and the language server say, as text that is the same on any machine.
import { createHash } from "node:crypto";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { lflens } from "../../support/cli.ts";
import { readText } from "../../support/folders.ts";

const WIDTH = 160;
/** A longer file is shown by its first lines and a digest of the whole. */
const MOST_LINES = 12;

/** These differ from run to run, or are hashes that tell a reader nothing. */
const UNSTABLE_KEYS = new Set(["finishedAt", "seconds", "revision", "digest"]);

const roundFloats = (text) =>
  text.replace(/\d+\.\d{7,}(e-\d+)?|\b\d(\.\d+)?e-\d+\b/g, (number) => String(Number(Number(number).toFixed(6))));

/** Formats JSON with sorted keys, and with each value on one line where it fits. */
function formatJson(value, indent = "") {
  if (value === null || typeof value !== "object") return roundFloats(JSON.stringify(value ?? null));
  const inner = `${indent}  `;
  const keys = Object.keys(value).filter((key) => !UNSTABLE_KEYS.has(key));
  const [open, close, items] = Array.isArray(value)
    ? ["[", "]", value.map((item) => formatJson(item, inner))]
    : ["{", "}", keys.sort().map((key) => `${key}: ${formatJson(value[key], inner)}`)];
  const line = open + items.join(", ") + close;
  const isFlatList = Array.isArray(value) && value.every((item) => typeof item === "number");
  if (isFlatList || (line.length <= WIDTH && !line.includes("\n"))) return line;
  return `${open}\n${items.map((item) => inner + item).join(",\n")}\n${indent}${close}`;
}

export class Transcript {
  entries = [];

  constructor(root) {
    this.root = root;
  }

  /** Adds a text or a JSON value under a title, and returns it. */
  add(title, value) {
    // The folder's path goes first, or its length would decide where lines of JSON break.
    const shown = JSON.parse(this.withoutRoot(JSON.stringify(value ?? null)));
    const text = typeof shown === "string" ? roundFloats(shown) : formatJson(shown);
    this.entries.push(`=== ${this.withoutRoot(title)}\n${text}`.trimEnd());
    return value;
  }

  withoutRoot(text) {
    return text.replaceAll(pathToFileURL(this.root).href, "ROOT").replaceAll(this.root, "ROOT");
  }

  /** Runs a command such as "stats --json", and adds its exit status and what it prints. */
  async run(command) {
    const { status, stdout, stderr } = await lflens(this.root, ...command.split(" "));
    const printed = command.includes("--json") && stdout ? JSON.parse(stdout) : stdout;
    this.add(`lflens ${command} (exit ${status})`, printed);
    if (stderr) this.add("standard error", stderr);
    return printed;
  }

  /** Runs a command with `--out`, and adds the file that it writes. */
  async write(command, out) {
    await this.run(`${command} --out ${out}`);
    this.addFile(out);
  }

  addFile(name) {
    const text = roundFloats(readText(this.root, name));
    const lines = text.trimEnd().split("\n");
    if (lines.length <= MOST_LINES) return this.add(name, text);
    const digest = createHash("sha256").update(text).digest("hex").slice(0, 16);
    const head = lines.slice(0, MOST_LINES).map((line) => line.slice(0, 2 * WIDTH));
    this.add(`${name} (${lines.length} lines, SHA-256 ${digest})`, `${head.join("\n")}\n…`);
  }

  /** Adds the page's words, and leaves out its markup, its folder's name and the day on which it was written. */
  async writeReport() {
    await this.run("report --out report.html");
    const words = readText(this.root, "report.html")
      .replaceAll(path.basename(this.root), "PROJECT")
      .replaceAll("<wbr>", "")
      .replace(/<(style|script|title)>.*?<\/\1>/gs, "")
      .replace(/<\/(p|h\d|tr|li|svg|figure|caption)>/g, "\n")
      .replace(/<[^>]*>/g, " ")
      .replace(/\d{4}-\d\d-\d\d/g, "DATE");
    this.add("report.html", words.replace(/ +/g, " ").replace(/ ?\n\s*/g, "\n"));
  }

  /** Trains the first run. Its stored figures are added here, and the command's wording has a snapshot of its own. */
  async train(topic, command = "train") {
    const wording = new Transcript(this.root);
    await wording.run(command);
    await wording.expectToMatch(`train-wording/${topic}`);
    for (const name of ["run.json", "report.json"])
      this.add(name, JSON.parse(readText(this.root, `.lflens/runs/0001/${name}`)));
  }

  /** Sends one of the extension's own requests, and adds the answer. */
  async ask(client, name, params = {}) {
    return this.add(`lflens/${name} ${JSON.stringify(params)}`, await client.ask(name, params));
  }

  expectToMatch(name) {
    const text = `${this.entries.join("\n\n")}\n`
      .replace(/(Python LFs run with|Running the statements .*, with) .*/g, "$1 PYTHON")
      .replace(/- time per row .*/g, "- time per row TIME");
    return expect.soft(text).toMatchFileSnapshot(`snapshots/${name}.txt`);
  }
}
