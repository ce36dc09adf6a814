// What web pages and mail are read as where they name no encoding, or a wrong one.
import { type Problem, problem } from "../../../core/problem.ts";

/** Browsers and mail programs fall back on this one. */
export const USUAL_ENCODING = "windows-1252";

export function assumedEncoding(): Problem {
  const message = `The document is not UTF-8 and names no encoding, so it is read as ${USUAL_ENCODING}. Confirm or change that with the "encoding" key of lflens.json.`;
  return problem("assumed-encoding", message);
}

export function lostCharacters(): Problem {
  return problem("lost-text", "Some characters are lost, since the document is not in the encoding that it names.");
}
