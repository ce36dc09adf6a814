import { InputError } from "../../core/problem.ts";
import type { EndModelKind } from "../fit.ts";

const refuse = (): never => {
  throw new InputError("No end model can be trained for this task.");
};

export const tagger: EndModelKind = { fit: refuse, load: refuse };
