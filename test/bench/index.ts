// `npm run bench` makes both comparisons. To make one, name it:
//
//   npm run bench -- snorkel [ROWS]
//   npm run bench -- sklearn [--classes 2,20] [--rows 50000] [--repeats 3]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PEERS = ["snorkel", "sklearn"];
const [named, ...args] = process.argv.slice(2);
if (named && !PEERS.includes(named)) throw new Error(`Name one of ${PEERS.join(" and ")}, or nothing for both.`);

for (const peer of named ? [named] : PEERS) {
  const script = fileURLToPath(new URL(`beside-${peer}.ts`, import.meta.url));
  execFileSync(process.execPath, [...process.execArgv, script, ...args], { stdio: "inherit" });
}
