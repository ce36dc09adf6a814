/** The engine's folders, from the top down. Each may import only those below it, types included. */
const LAYERS = [
  "project",
  "sources",
  "model-runner",
  "tasks",
  "data",
  "encoder",
  "pictures",
  "execution",
  "storage",
  "end-model",
  "label-model",
  "analysis",
  "core",
];
const folders = (names) => `^engine/(${names.join("|")})/`;
const PURE = folders(["tasks", ...LAYERS.slice(LAYERS.indexOf("end-model"))]);

module.exports = {
  forbidden: [
    { name: "no-cycles", from: {}, to: { circular: true } },
    ...LAYERS.map((layer, at) => ({
      name: `${layer}-imports-only-downwards`,
      from: { path: folders([layer]) },
      to: { path: "^engine/", pathNot: folders(LAYERS.slice(at)) },
    })),
    {
      name: "every-folder-is-a-layer",
      from: { path: "^engine/(index|light)\\.ts$" },
      to: { path: "^engine/", pathNot: folders(LAYERS) },
    },
    {
      name: "models-are-pure",
      from: { path: PURE },
      to: { path: "^(fs|child_process|net|https?|worker_threads)" },
    },
    {
      name: "engine-knows-no-front-end",
      from: { path: "^engine/" },
      to: { path: "^(client|server|scripts)/|vscode|commander" },
    },
    {
      name: "server-uses-only-the-public-api",
      from: { path: "^server/" },
      to: {
        path: "^(client|scripts)/|^engine/|^vscode$|@types/vscode",
        // The last is the LFs' helpers, which the package's entry passes on.
        pathNot: "^engine/(index|light|sources/typescript/sdk/index)\\.ts$",
      },
    },
    {
      name: "the-library-stays-light",
      from: { path: "^server/api/[^/]+$" },
      to: { path: "^engine/index\\.ts$|^server/api/process/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "only-lsp-knows-lsp",
      from: { path: "^server/", pathNot: "^server/lsp/" },
      to: { path: "vscode-languageserver" },
    },
    {
      name: "client-knows-only-messages",
      from: { path: "^client/" },
      to: {
        path: "^(engine|server|scripts)/",
        pathNot: ["^server/lsp/messages\\.ts$", "^engine/(core/wording|sources/typescript/sdk/types-path)\\.ts$"],
      },
    },
    {
      name: "messages-bring-no-engine-code",
      from: { path: "^server/lsp/messages\\.ts$" },
      to: { path: "^engine/", dependencyTypesNot: ["type-only"] },
    },
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
