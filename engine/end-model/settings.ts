import * as z from "zod";

/** The values of `endModel.model` and of `train --model`. */
export const endModelNames = ["auto", "logistic", "lstm", "embedding"] as const;
export type EndModelName = (typeof endModelNames)[number];

/** How a bag's class follows from the classes of its rows. */
export const poolings = ["any-row", "weighted-mean"] as const;
export type Pooling = (typeof poolings)[number];

/** The `endModel` key of lflens.json. */
export const settingsSchema = z.strictObject({
  model: z
    .enum(endModelNames)
    .default("auto")
    .describe("The kind of end model. `auto` is `logistic`, or `embedding` with `meaning` or pictures."),

  inputs: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe(
      "The columns to learn from. By default the picture, or else the text, or else all but the id, gold, votes and bag.",
    ),

  l2: z.number().positive().optional().describe("The strength of the L2 penalty. Higher gives a smoother model."),

  encoder: z
    .string()
    .min(1)
    .default("Xenova/all-MiniLM-L6-v2")
    .describe(
      "For `embedding` and all that goes by meaning: a sentence encoder in ONNX, as a name on the Hugging Face hub or a folder. Where rows have pictures, it is the [image encoder](image-encoder.md), by default `Xenova/dinov2-small`.",
    ),

  textEncoder: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The sentence encoder, where `encoder` is taken by the image encoder. By default the same as without pictures.",
    ),

  encoderPrefix: z
    .string()
    .optional()
    .describe("What goes before each text for the encoder, such as `query: ` for E5. By default its default prompt."),

  loss: z
    .enum(["noise-aware", "normalised", "positive-unlabelled"])
    .default("noise-aware")
    .describe("`normalised` withstands wrong labels. `positive-unlabelled` learns from labels for one class only."),

  unlabelled: z
    .enum(["auto", "none", "em", "propagation", "entropy", "co-training"])
    .default("auto")
    .describe("How to learn from rows with neither a vote nor gold. `auto` does so only where it can show a gain."),

  views: z
    .array(z.array(z.string().min(1)).min(1))
    .length(2)
    .optional()
    .describe("For co-training, two lists of input columns. By default, two random halves of the features."),

  pooling: z
    .enum(["auto", ...poolings])
    .default("auto")
    .describe(
      "How a [bag](end-models/bags.md)'s class follows from its rows: one positive row is enough, or most rows decide. `auto` chooses on held-out bags.",
    ),

  landmarks: z
    .int()
    .min(0)
    .max(5000)
    .optional()
    .describe(
      "For `logistic` on numbers: nearness to this many rows is added as features. By default 500 with bags, else 0.",
    ),

  goldVoter: z
    .boolean()
    .default(false)
    .describe("Whether a model trained on the gold rows votes as one more source, named `goldModel`."),

  seed: z.int().default(0).describe("The seed of every random draw in training."),
});

export type EndModelSettings = z.output<typeof settingsSchema>;
