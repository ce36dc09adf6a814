#!/usr/bin/env node
// The command's entry. It checks Node's version before it loads anything that an older Node would fail on.
import { engines } from "../package.json";

const oldest = engines.node.replace(">=", "");

if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) >= 0) await import("./cli/main.ts");
else {
  console.error(
    `error: LF Lens needs Node ${oldest} or later, and this is ${process.versions.node}. Install a newer one from nodejs.org.`,
  );
  process.exitCode = 2;
}
