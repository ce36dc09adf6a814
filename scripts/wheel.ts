// Builds the Python wheel into the repository's root, as `pip wheel --no-deps .` does by itself.
import which from "which";
import { ROOT } from "./paths.ts";
import { run } from "./python-env.ts";

// On Windows, "python3" is often only a link to the Microsoft Store.
const names = process.platform === "win32" ? ["py", "python"] : ["python3", "python"];
const python = names.find((name) => which.sync(name, { nothrow: true }));
if (!python) throw new Error("Building the wheel needs Python 3.9 or later on PATH.");
run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", ROOT, ROOT);
