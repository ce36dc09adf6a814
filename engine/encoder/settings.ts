// How an encoder turns a text into a vector, as the config files of sentence-transformers state it.
import * as z from "zod";
import { quoted } from "../core/wording.ts";
import { POOLINGS, type PoolingMode } from "./pooling.ts";

/** Longer texts are cut, since time grows faster than length. Few encoders that state no length are trained on more. */
const TOKENS = { usual: 256, most: 512 };

export interface EncodingSettings {
  mostTokens: number;
  /** Several modes' vectors are joined end to end. */
  pooling: PoolingMode[];
  /** Goes before every text. */
  prefix: string;
  poolsPrefix: boolean;
  lowercases: boolean;
  /** Set where only the first numbers of a vector are used. */
  width?: number;
}

/** The files' contents. An encoder may lack any of them. */
export interface Configs {
  tokenizerConfig?: { model_max_length?: unknown };
  pooling?: Record<string, unknown>;
  modules?: unknown;
  transformer?: unknown;
  prompts?: unknown;
}

const KNOWN_MODULES = ["Transformer", "Pooling", "Normalize"];

/** Older files have a flag for each mode, and join the modes in this order. */
const FLAGS: Record<string, PoolingMode> = {
  pooling_mode_cls_token: "cls",
  pooling_mode_max_tokens: "max",
  pooling_mode_mean_tokens: "mean",
  pooling_mode_mean_sqrt_len_tokens: "mean_sqrt_len_tokens",
  pooling_mode_weightedmean_tokens: "weightedmean",
  pooling_mode_lasttoken: "lasttoken",
};

const count = z.int().positive().nullish();
const schema = z.object({
  modules: z.array(z.object({ type: z.string() })).default([]),
  transformer: z.object({ max_seq_length: count, do_lower_case: z.boolean().nullish() }).default({}),
  prompts: z
    .object({
      prompts: z.record(z.string(), z.string().nullable()).nullish(),
      default_prompt_name: z.string().nullish(),
      truncate_dim: count,
    })
    .default({}),
});

/** All that LF Lens 0.2 read of the files. The models that it saved need their vectors made this way. */
export function basicSettings({ tokenizerConfig, pooling }: Configs): EncodingSettings {
  return {
    mostTokens: Math.min(TOKENS.usual, Number(tokenizerConfig?.model_max_length) || TOKENS.usual),
    pooling: [pooling?.pooling_mode_cls_token === true ? "cls" : "mean"],
    prefix: "",
    poolsPrefix: true,
    lowercases: false,
  };
}

/** Throws the reason where the files ask for something that LF Lens can't do. The user's prefix wins over the files'. */
export function statedSettings(configs: Configs, givenPrefix?: string): EncodingSettings {
  const { data, error } = schema.safeParse(configs);
  if (error) throw new Error(`its configs have an unusable ${quoted(String(error.issues[0].path.at(-1)))}`);
  const { modules, transformer, prompts } = data;
  const unknown = modules.map(({ type }) => type.replace(/.*\./, "")).find((type) => !KNOWN_MODULES.includes(type));
  if (unknown) throw new Error(`it has a ${quoted(unknown)} module, which LF Lens can't run`);
  const promptName = prompts.default_prompt_name;
  const prefix = givenPrefix ?? (promptName ? prompts.prompts?.[promptName] : "");
  if (prefix === undefined)
    throw new Error(`its default prompt ${quoted(String(promptName))} is not among its prompts`);
  const stated = transformer.max_seq_length;
  return {
    mostTokens: stated ? Math.min(TOKENS.most, stated) : basicSettings(configs).mostTokens,
    pooling: poolingModes(configs.pooling ?? {}),
    prefix: prefix ?? "",
    poolsPrefix: !prefix || configs.pooling?.include_prompt !== false,
    lowercases: transformer.do_lower_case ?? false,
    width: prompts.truncate_dim ?? undefined,
  };
}

function poolingModes(config: Record<string, unknown>): PoolingMode[] {
  const flagged = Object.keys(FLAGS).flatMap((flag) => (config[flag] === true ? [FLAGS[flag]] : []));
  const modes = [config.pooling_mode ?? flagged].flat().map(String);
  const unknown = modes.find((mode) => !Object.hasOwn(POOLINGS, mode));
  if (unknown !== undefined) throw new Error(`it pools its tokens by ${quoted(unknown)}, which LF Lens doesn't know`);
  return modes.length > 0 ? (modes as PoolingMode[]) : ["mean"];
}
