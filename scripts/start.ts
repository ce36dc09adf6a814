// `npm start`: the example from figures to a trained model, and then the VSIX.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { writeExampleData } from "./example-data.ts";
import { CLI, EXAMPLE, ROOT, VSIX } from "./paths.ts";
import { packageVsix } from "./vsix.ts";

const example = path.relative(ROOT, EXAMPLE);

console.log("\nPreparing the example: real mail, to be sorted into ham and spam.");
await writeExampleData();
for (const command of ["stats", "train"]) {
  console.log(`\n$ lflens ${command} ${example}`);
  execFileSync(process.execPath, [CLI, command, example], { cwd: ROOT, stdio: "inherit" });
}

console.log("\nPackaging the extension.");
await packageVsix();
console.log(`
To open the example in the editor:

  npm run editor

Or install the extension in your own VS Code, and open the example:

  code --install-extension ${path.basename(VSIX)}
  code ${example} ${path.join(example, "lfs/mail.ts")}
`);
