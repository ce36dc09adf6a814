import { createRequire } from "node:module";
import { onTestFinished } from "vitest";

/** The built package, as a user's program gets it. */
export const library = createRequire(import.meta.url)("lflens");

/** A project that is closed when the test ends. */
export async function open(root, options?) {
  const project = await library.openProject(root, options);
  onTestFinished(() => project.close());
  return project;
}

/** What a call rejects with. */
export function failureOf(call) {
  return call.then(
    () => Promise.reject(new Error("The call has succeeded.")),
    (error) => error,
  );
}
