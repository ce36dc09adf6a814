// Runs Node with the given arguments, and joins its standard streams to three connections on loopback. Wine's Node
// can't use Linux's pipes, and this way the program gets the pipes of Windows, as it does from an editor.
const { spawn } = require("node:child_process");
const net = require("node:net");

const [ports, cwd, ...args] = process.argv.slice(2);
const [input, output, errors] = ports.split(",").map((port) => net.connect(Number(port), "127.0.0.1"));
const child = spawn(process.execPath, args, { cwd });
input.pipe(child.stdin.on("error", () => {}));
child.stdout.pipe(output);
child.stderr.pipe(errors, { end: false });
// The test stops the program by hanging up.
errors.on("end", () => child.kill()).resume();
child.on("close", (status) => {
  process.exitCode = status ?? 1;
  input.destroy();
  errors.end();
});
