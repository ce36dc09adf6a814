// The part of model.json that a run and an exported model have in common.
import * as z from "zod";
import { readings } from "../../data/columns/column-types.ts";
import { dateOrders } from "../../data/notation/dates.ts";
import { dateForms, numericDateUnits } from "../../data/notation/notation.ts";
import { pairings } from "../../data/row-kinds/index.ts";
import { type SavedModel, savedSchema } from "../../end-model/saved.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import { type TaskName, tasks } from "../../tasks/index.ts";

export interface StoredModel {
  task: TaskName;
  classes: string[];
  inputs: InputColumn[];
  saved: SavedModel;
}

const notation = z.union([
  z.object({ kind: z.literal("numbers"), mark: z.enum([".", ","]), unit: z.string(), areShares: z.boolean() }),
  z.object({
    kind: z.literal("dates"),
    order: z.enum([...dateOrders, ...numericDateUnits]).optional(),
    orders: z.record(z.string(), z.enum(dateOrders)).optional(),
    form: z.enum(dateForms),
  }),
]);

export const storedModelSchema = z.object({
  task: z.enum(Object.keys(tasks) as TaskName[]).default("single-label"),
  classes: z.array(z.string()).min(1),
  inputs: z.array(
    z.object({
      name: z.string(),
      key: z.string(),
      reading: z.enum(readings),
      notation: notation.optional(),
      pairing: z.enum(pairings).optional(),
      types: z.array(z.string()).optional(),
      isStructured: z.boolean().optional(),
      holds: z.enum(["numbers", "lists"]).optional(),
      isMeasure: z.boolean().optional(),
    }),
  ),
  saved: savedSchema,
});
