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

export const scopes = ["sentence", "row", "table", "page", "document"] as const;

/** The `candidates` key of lflens.json. */
export const candidatesSchema = z
  .strictObject({
    pair: z
      .tuple([name, name], 'Expected two types of entity, such as ["Chemical", "Disease"]')
      .optional()
      .describe("The types of `row.a` and `row.b`."),
    entity: name
      .optional()
      .describe(
        "In place of `pair`: the type of `row.a`, where each candidate is [a single entity](tables.md#single-entities).",
      ),
    within: z
      .enum(scopes)
      .default("sentence")
      .describe(
        "`document` makes a row for each two concepts in a document. The others make one for each two mentions in a sentence, in a table's row, in a table or on a page.",
      ),
    byMention: z
      .array(name)
      .optional()
      .describe(
        'With `"within": "document"`: the types of which each mention gets rows of its own, as numbers should.',
      ),
    filter: name
      .optional()
      .describe(
        "A file of slices. Only the candidates that are in all of them are [kept](tables.md#pruning-candidates).",
      ),
    gold: name
      .optional()
      .describe("A CSV file of [true facts](tables.md#true-facts), which are the gold of the documents that it names."),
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
  .superRefine(({ pair, entity, entities, byMention = [] }, context) => {
    const reject = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
    if (!pair === !entity) return reject([], 'Give either "pair", with two types of entity, or "entity", with one');
    const requireKnown = (path: PropertyKey[], type: string): void => {
      if (typesOf({ pair, entity }).map(foldName).includes(foldName(type))) return;
      reject(path, `${quoted(type)} is not ${pair ? 'one of the types in "pair"' : 'the type in "entity"'}`);
    };
    for (const [at, type] of byMention.entries()) requireKnown(["byMention", at], type);
    for (const [type, { pattern = [] }] of Object.entries(entities)) {
      requireKnown(["entities", type], type);
      try {
        [pattern].flat().forEach(compilePattern);
      } catch (error) {
        reject(["entities", type, "pattern"], messageOf(error));
      }
    }
  });

export type CandidateSettings = z.output<typeof candidatesSchema>;

/** The types of `a` and `b`, or the type of a single entity. */
export function typesOf({ pair, entity }: { pair?: string[]; entity?: string }): string[] {
  return pair ?? [entity as string];
}

/** Whether each mention of a type is an entity of its own. Otherwise a concept's mentions are one entity. */
export function isByMention({ within, byMention = [] }: CandidateSettings, type: string): boolean {
  return within !== "document" || byMention.map(foldName).includes(foldName(type));
}

/** The dictionary files, as the config spells their paths. */
export function dictionariesOf(settings: CandidateSettings | undefined): string[] {
  return Object.values(settings?.entities ?? {}).flatMap(({ dictionary = [] }) => dictionary);
}

/** The file of the tagger's folder that holds its model. */
export function taggerFileOf(folder: string): string {
  return `${folder}/model.json`;
}

/** Every file that mentions are found by, and the filter. */
export function mentionFilesOf(settings: CandidateSettings | undefined): string[] {
  const tagger = settings?.tagger === undefined ? [] : taggerFileOf(settings.tagger);
  return dictionariesOf(settings).concat(tagger, settings?.filter ?? []);
}

/** Whether the config says how to find mentions that the files don't list. */
export function findsMentions({ entities, tagger }: CandidateSettings): boolean {
  return Object.keys(entities).length > 0 || tagger !== undefined;
}
