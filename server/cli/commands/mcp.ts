import path from "node:path";
import { projectCommand } from "../options.ts";

export const mcpCommand = projectCommand("mcp", "serve the project to an agent, by the Model Context Protocol on stdio")
  .option("--untrusted", "run rules, but none of the project's code and no tried code")
  .option("--python <interpreter>", 'the interpreter for Python LFs, unless "python" in lflens.json names one')
  .action(async (dir: string, { untrusted, python }: { untrusted?: boolean; python?: string }) => {
    const { serveAgent } = await import("../../mcp/server.ts");
    await serveAgent(path.resolve(dir), { trusted: !untrusted, python });
  });
