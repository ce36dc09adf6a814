/** Names a recommended step across edits, so that it can be skipped. A step that the others depend on has no key. */
export function keyOfStep({ kind, lf, run }: { kind: string; lf?: string; run?: number }): string | undefined {
  if (kind === "ask" || kind === "check") return `${kind} ${lf}`;
  if (kind === "export") return `export ${run}`;
  // Whoever skips one class, or declines to label, doesn't want to skip fifty more.
  if (kind === "settle" || kind === "label") return "settle";
  return ["balance", "cover", "test"].includes(kind) ? kind : undefined;
}
