// Whether a new project can start from its class names, and what that takes.
import { tellingNames } from "../../core/described-class.ts";
import { quotedList } from "../../core/wording.ts";
import { encoderFor } from "../../encoder/language.ts";
import { DEFAULT_ENCODER, downloadOf, type EncoderDownload } from "../../encoder/source.ts";
import { loadPlan, type Plan } from "./create.ts";
import type { InitHost } from "./read-corpus.ts";
import { sampleOf } from "./starter/write.ts";

export interface MeaningOffer {
  /** What to add to the plan, if the user accepts. */
  settings: Pick<Plan, "meaning" | "endModel">;
  /** Set if the encoder is not on this machine. */
  download?: EncoderDownload;
  /** Set if some of the class names are placeholders. It is a sentence for the user. */
  caveat?: string;
}

const SAMPLE_ROWS = 600;

/** There is no offer for pairs, spans or pictures, or for a table without text. This doesn't use the network. */
export async function offerMeaning(root: string, plan: Plan, host: InitHost): Promise<MeaningOffer | undefined> {
  if (plan.text === undefined || plan.image || plan.candidates || plan.task === "spans") return undefined;
  const { dataset } = await loadPlan(root, plan, host);
  if (dataset?.schema.hasPairs) return undefined;
  const texts = dataset ? sampleOf(dataset.rows.length, SAMPLE_ROWS).map((at) => dataset.rows.at(at).text) : [];
  const encoder = await encoderFor(texts);
  const names = tellingNames(plan.classes);
  const placeholders = plan.classes.filter((_, at) => names[at] === undefined);
  return {
    settings: { meaning: true, ...(encoder !== DEFAULT_ENCODER && { endModel: { encoder } }) },
    download: downloadOf(root, encoder),
    caveat:
      placeholders.length > 0
        ? `Meaning needs real names or descriptions: it learns nothing from ${quotedList(placeholders, 3)}.`
        : undefined,
  };
}
