import type { AnswerShape } from "../analysis/answers.ts";
import { type EndModelKind, fitEndModel } from "./fit.ts";
import { loadClassifier } from "./saved.ts";
import { tagger } from "./tagger/index.ts";
import { tags } from "./tags/index.ts";

/** The end model for each shape of label. */
export const endModelKinds: Record<AnswerShape, EndModelKind> = {
  one: { fit: fitEndModel, load: loadClassifier },
  tags,
  spans: tagger,
};
