// Makes the types of the package's library from its source. They must need no other package, and the engine's own
// types lead to zod's and Node's, so each is spelled out as plain data.
import path from "node:path";
import ts from "typescript";
import { ROOT } from "./paths.ts";

const [SHAPES, DECLARED] = ["shapes.ts", "declared.ts"].map((name) => path.join(ROOT, "server/api", name));

export function libraryDeclarations(): string {
  const { config } = ts.readConfigFile(path.join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(
    { ...config.compilerOptions, lib: ["ES2023"], types: [] },
    ROOT,
  );
  const program = ts.createProgram([SHAPES, DECLARED], options, hostWithOnlyZod(options));
  const [shapes, declared] = [SHAPES, DECLARED].map((file) => program.getSourceFile(file) as ts.SourceFile);
  const copied = declared.statements
    .filter((each) => !ts.isImportDeclaration(each))
    .map((each) => each.getFullText(declared));
  return `${copied.join("").trim()}\n\n${spellOutExports(shapes, program.getTypeChecker())}`;
}

/** No other package has a part in these types, and reading them all would take seconds of every build. */
function hostWithOnlyZod(options: ts.CompilerOptions): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  const cache = ts.createModuleResolutionCache(ROOT, host.getCanonicalFileName, options);
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) =>
      /^(\.|zod$)/.test(text) ? ts.resolveModuleName(text, file, options, host, cache) : { resolvedModule: undefined },
    );
  return host;
}

function spellOutExports(file: ts.SourceFile, checker: ts.TypeChecker): string {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(file) as ts.Symbol);
  const names = new Map(symbols.map((symbol) => [checker.getDeclaredTypeOfSymbol(symbol), symbol.name]));

  const commentOf = (symbol: ts.Symbol, indent: string): string => {
    const text = ts.displayPartsToString(symbol.getDocumentationComment(checker)).replaceAll("\n", " ");
    return text && `${indent}/** ${text} */\n`;
  };
  const spellMember = (symbol: ts.Symbol, indent: string): string => {
    const type = spell(checker.getTypeOfSymbol(symbol), indent);
    // JSON has no key for a value that is undefined.
    const isOptional = symbol.flags & ts.SymbolFlags.Optional || /(^|\| )undefined$/.test(type);
    return `${commentOf(symbol, indent)}${indent}${symbol.name}${isOptional ? "?" : ""}: ${type};\n`;
  };
  const spell = (type: ts.Type, indent: string): string => names.get(type) ?? spellOut(type, indent);
  const spellOut = (type: ts.Type, indent: string): string => {
    if (type.flags & ts.TypeFlags.Any || type.getCallSignatures().length > 0)
      throw new Error(`The library's types must be plain data, which ${checker.typeToString(type)} is not.`);
    if (type.isUnion()) {
      const parts = [...new Set(type.types.map((part) => spell(part, indent)))];
      const rank = (part: string): number => ["null", "undefined"].indexOf(part);
      return parts
        .sort((a, b) => rank(a) - rank(b))
        .join(" | ")
        .replace("false | true", "boolean");
    }
    if (checker.isArrayType(type) || checker.isTupleType(type)) {
      const elements = checker.getTypeArguments(type as ts.TypeReference);
      const spelled = elements.map((element) => spell(element, indent)).join(", ");
      if (checker.isTupleType(type)) return `[${spelled}]`;
      return elements[0].isUnion() ? `(${spelled})[]` : `${spelled}[]`;
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type);
    const inner = `${indent}  `;
    const members = checker.getPropertiesOfType(type).map((member) => spellMember(member, inner));
    const indexed = type.getStringIndexType();
    return `{\n${members.join("")}${indexed ? `${inner}[key: string]: ${spell(indexed, inner)};\n` : ""}${indent}}`;
  };

  return symbols
    .map(
      (symbol) =>
        `${commentOf(symbol, "")}export type ${symbol.name} = ${spellOut(checker.getDeclaredTypeOfSymbol(symbol), "")};\n`,
    )
    .join("\n");
}
