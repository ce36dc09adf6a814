import * as z from "zod";
import { messageOf } from "../../core/problem.ts";
import { foldName, quoted } from "../../core/wording.ts";

const name = z.string("Expected a text in quotes").min(1);
const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item).min(1)], { error: "Expected a text in quotes, or a list of them" });

const LETTER = String.raw`\p{L}\p{M}\p{N}_`;
const EDGE = `(?:(?<![${LETTER}])(?=[${LETTER}])|(?<=[${LETTER}])(?![${LETTER}]))`;

/** `/…/i` has flags, and any other text is the expression itself. `\w` and `\b` know the letters of every script. */
export function compilePattern(pattern: string): RegExp {
  const [, source = pattern, flags = ""] = /^\/(.+)\/([imsu]*)$/s.exec(pattern) ?? [];
  let isInSet = false;
  const widened = source.replace(/\\.|[[\]]/gs, (token) => {
    if (token.length === 1) isInSet = token === "[";
    if (token === "\\w") return isInSet ? LETTER : `[${LETTER}]`;
    if (token === "\\b" && !isInSet) return EDGE;
    // The u flag refuses escapes that aren't needed.
    return /^\\[ !"#%&',:;<=>@_`~-]/.test(token) ? `\\x${token.charCodeAt(1).toString(16)}` : token;
  });
  return new RegExp(widened, [...new Set(`${flags}gu`)].join(""));
}

/** The `candidates` key of lflens.json. */
export const candidatesSchema = z
  .strictObject({
    pair: z
      .tuple([name, name], 'Expected two types of entity, such as ["Chemical", "Disease"]')
      .describe("The types of `row.a` and `row.b`."),
    within: z
      .enum(["sentence", "document"])
      .default("sentence")
      .describe(
        "`sentence` makes a row for each two mentions in a sentence, and `document` for each two concepts in a document.",
      ),
    relations: z
      .array(name)
      .optional()
      .describe("Where a file lists several types of relation: those that make a pair `positive`."),
    tagger: name
      .optional()
      .describe("The folder of an exported [tagger](spans.md), which finds the mentions in plain text."),
    entities: z
      .record(
        z.string(),
        z.strictObject({
          dictionary: oneOrMore(name).optional(),
          names: z.array(name).optional(),
          pattern: oneOrMore(name).optional(),
        }),
      )
      .default({})
      .describe(
        'How to find each type in plain text, by a `dictionary` file, a list of `names` or a `pattern`: `{ "Drug": { "dictionary": "drugs.txt" } }`.',
      ),
  })
  .superRefine(({ pair, entities }, context) => {
    const reject = (path: string[], message: string): void => context.addIssue({ code: "custom", path, message });
    for (const [type, { pattern = [] }] of Object.entries(entities)) {
      if (!pair.map(foldName).includes(foldName(type)))
        reject(["entities", type], `${quoted(type)} is not one of the types in "pair"`);
      try {
        [pattern].flat().forEach(compilePattern);
      } catch (error) {
        reject(["entities", type, "pattern"], messageOf(error));
      }
    }
  });

export type CandidateSettings = z.output<typeof candidatesSchema>;

/** The dictionary files, as the config spells their paths. */
export function dictionariesOf(settings: CandidateSettings | undefined): string[] {
  return Object.values(settings?.entities ?? {}).flatMap(({ dictionary = [] }) => dictionary);
}

/** The file of the tagger's folder that holds its model. */
export function taggerFileOf(folder: string): string {
  return `${folder}/model.json`;
}

/** Every file that mentions are found by. */
export function mentionFilesOf(settings: CandidateSettings | undefined): string[] {
  return [...dictionariesOf(settings), ...(settings?.tagger === undefined ? [] : [taggerFileOf(settings.tagger)])];
}

/** Whether the config says how to find mentions that the files don't list. */
export function findsMentions({ entities, tagger }: CandidateSettings): boolean {
  return Object.keys(entities).length > 0 || tagger !== undefined;
}
