// Whether `init` turns on `meaning`. It downloads nothing itself: the key in the config is the consent.

import { InputError } from "../../../core/problem.ts";
import type { Plan } from "../../init/create.ts";
import { type MeaningOffer, offerMeaning } from "../../init/offer-meaning.ts";
import type { InitHost } from "../../init/read-corpus.ts";
import type { FrontEnd } from "../front-end.ts";

/** `wanted` is what the options say. The result has what to add to the plan, and what to tell the user afterwards. */
export async function chooseMeaning(
  root: string,
  plan: Plan,
  wanted: boolean | undefined,
  { choose, spell }: FrontEnd,
  host: InitHost,
): Promise<{ settings?: MeaningOffer["settings"]; notes: string[] }> {
  // A Snorkel script brings its own LFs.
  if (wanted === false || (plan.lfs && !wanted)) return { notes: [] };
  const offer = await offerMeaning(root, plan, host);
  if (!offer && wanted)
    throw new InputError(
      `${spell("meaning")} gives each text a class, so it can't be used on ${plan.task === "spans" ? "spans" : "pairs or on a table without text"}.`,
    );
  if (!offer) return { notes: [] };

  const { settings, download, caveat } = offer;
  const caveats = caveat ? [caveat] : [];
  if (!wanted && !choose) {
    const encoder = settings.endModel ? `, with "endModel": ${JSON.stringify(settings.endModel)},` : "";
    const mention = `For a first model from the class names alone, add "meaning": true${encoder} to lflens.json, as ${spell("meaning")} does. Commands then download a sentence encoder, once.`;
    return { notes: [mention, ...caveats] };
  }
  if (!wanted && choose && !(await agrees(offer, choose))) return { notes: [] };
  return {
    settings,
    notes: [...caveats, ...(download ? [`The next command downloads ${download.description}.`] : [])],
  };
}

async function agrees(
  { download, caveat = "" }: MeaningOffer,
  choose: NonNullable<FrontEnd["choose"]>,
): Promise<boolean> {
  const cost = download ? `downloads ${download.description}` : "the encoder is on this machine already";
  const question = `Get a first model from the meaning of the class names? No row leaves this machine. ${caveat}`;
  const choices = [
    { agrees: true, label: "Yes", detail: cost },
    { agrees: false, label: "No: start from LFs alone" },
  ];
  return (await choose(question.trim(), choices)).agrees;
}
