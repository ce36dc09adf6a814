// The child process that runs a project's commands for a program. The other side is ../engine-process.ts.
import { DamagedCache, failureAsJson, type Job, serveParent } from "../../../engine/index.ts";
import { LfLensError, type Problem } from "../error.ts";
import { type Command, commands } from "./commands.ts";
import { Session } from "./session.ts";

interface Call {
  root: string;
  key?: string;
  command: Command;
  options: object;
}

let session: Session | undefined;
let running: AbortController | undefined;

const operations = {
  async call(job: Job, { root, key, command, options }: Call): Promise<{ result: unknown } | { problems: Problem[] }> {
    running = new AbortController();
    session ??= new Session(root, key);
    const [own, { signal }] = [session, running];
    const attempt = (): Promise<unknown> =>
      own.during<unknown>({ ...job, signal }, () => commands[command](command, own, options));
    try {
      // A damaged cache has been deleted by the time it is reported, so one retry is safe.
      return {
        result: await attempt().catch((error) => (error instanceof DamagedCache ? attempt() : Promise.reject(error))),
      };
    } catch (error) {
      return { problems: error instanceof LfLensError ? error.problems : failureAsJson(error) };
    }
  },
  cancel: (): void => running?.abort(),
  exit(): never {
    session?.closeProject();
    return process.exit();
  },
};

export type Operations = typeof operations;

serveParent(operations);
