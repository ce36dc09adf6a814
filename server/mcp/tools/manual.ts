import * as z from "zod";
import config from "../../../docs/config.md" with { type: "text" };
import typescript from "../../../docs/lfs.md" with { type: "text" };
import pictures from "../../../docs/pictures.md" with { type: "text" };
import pairs from "../../../docs/relations.md" with { type: "text" };
import rules from "../../../docs/rules.md" with { type: "text" };
import python from "../../../docs/snorkel.md" with { type: "text" };
import tables from "../../../docs/tables.md" with { type: "text" };
import type { AddTool } from "../tool.ts";

const PAGES = { rules, typescript, python, pairs, tables, pictures, config };

export function addManualTool(addTool: AddTool): void {
  addTool("read_manual", {
    title: "Read the manual",
    description:
      "Gives a page of the manual: the rule language with its grammar, LFs in TypeScript with the codes of problems, LFs in Python, pairs of entities, tables in documents, pictures, or the keys of lflens.json.",
    effect: "reads",
    input: { page: z.enum(Object.keys(PAGES) as (keyof typeof PAGES)[]) },
    output: { markdown: z.string() },
    // The padding that lines up tables would only cost tokens.
    run: async ({ page }) => ({ markdown: PAGES[page].replace(/ +\|/g, " |").replace(/-{4,} \|/g, "--- |") }),
  });
}
