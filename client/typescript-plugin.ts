// Loaded by VS Code's TypeScript server. It makes "lflens" mean the types of the project around the importing file.
import fs from "node:fs";
import path from "node:path";
import type ts from "typescript";
import { TYPES_PATH } from "../engine/sdk/types-path.ts";

function typesFor(file: string): string | undefined {
  const folder = path.dirname(file);
  if (folder === file) return undefined;
  return fs.existsSync(path.join(folder, "lflens.json")) ? path.posix.join(folder, TYPES_PATH) : typesFor(folder);
}

function create({ languageService, languageServiceHost: host }: ts.server.PluginCreateInfo): ts.LanguageService {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (!resolve) return languageService;
  // Through `paths`, TypeScript itself watches for the types where they are not written yet.
  host.resolveModuleNameLiterals = (literals, file, reference, options, ...rest) => {
    const types = literals.some(({ text }) => text === "lflens") ? typesFor(file) : undefined;
    return resolve(
      literals,
      file,
      reference,
      types ? { ...options, paths: { ...options.paths, lflens: [types] } } : options,
      ...rest,
    );
  };
  return languageService;
}

export default function plugin(): ts.server.PluginModule {
  return { create };
}
