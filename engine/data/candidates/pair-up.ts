import type { Structure } from "../../core/documents/structure.ts";
import type { Entity, Mention, Place, Sentence } from "../../core/pairs/pair.ts";
import { noteEntitiesOfType } from "../../core/pairs/rivals.ts";
import { foldName } from "../../core/wording.ts";
import type { TaggedMention } from "./mentions.ts";
import { DocumentPlaces, type Range } from "./places.ts";
import { splitBlocks, splitSentences, withSentences } from "./sentences.ts";
import { type CandidateSettings, isByMention, typesOf } from "./settings.ts";

/** Where a candidate is a single entity, `b` is `a`. */
export interface Candidate {
  text: string;
  a: Entity;
  b: Entity;
  /** A name that is unique within the document. */
  name: string;
}

interface Document {
  text: string;
  title: string;
  tagged: TaggedMention[];
  structure?: Structure;
}

type Placed = TaggedMention & { sentence: Sentence; place?: Place };

/** A part of a document within which entities are paired. */
interface Scope extends Range {
  members: Placed[];
}

/** `offsets` tell apart the mentions of one concept, where each is an entity of its own. */
type Side = { entity: Entity; offsets: string }[];

/** Gives an upper bound on a document's candidates first, so that the caller can refuse before they are made. */
export function pairUp(document: Document, settings: CandidateSettings): { count: number; candidates(): Candidate[] } {
  const types = typesOf(settings);
  const isOneType = new Set(types.map(foldName)).size === 1;
  const scopes = scopesOf(document, settings).map((scope) => {
    const text = document.text.slice(scope.start, scope.end);
    return { text, sides: types.map((type) => entitiesIn(scope, text, type, isByMention(settings, type))) };
  });
  const countOf = ([{ length: a }, seconds]: Side[]): number =>
    !seconds ? a : isOneType ? (a * (a - 1)) / 2 : a * seconds.length;
  const candidatesOf = (text: string, [firsts, seconds]: Side[]): Candidate[] =>
    firsts.flatMap(({ entity: a, offsets }, at) => {
      if (!seconds) return { text, a, b: a, name: a.id + offsets };
      return seconds
        .slice(isOneType ? at + 1 : 0)
        .filter(({ entity }) => !isOneType || entity.id !== a.id)
        .map(({ entity: b, offsets: ofB }) => ({ text, a, b, name: `${a.id}:${b.id}${offsets}${ofB}` }));
    });
  return {
    count: scopes.reduce((total, { sides }) => total + countOf(sides), 0),
    candidates() {
      const all = scopes.flatMap(({ text, sides }) => candidatesOf(text, sides));
      // Two cells that are merged over the same rows meet in each of them.
      return settings.within === "row" ? [...new Map(all.map((each) => [each.name, each])).values()] : all;
    },
  };
}

function scopesOf({ text, title, tagged, structure }: Document, settings: CandidateSettings): Scope[] {
  const types = typesOf(settings).map(foldName);
  const wanted = tagged.filter(({ type }) => types.includes(foldName(type)));
  if (wanted.length === 0) return [];
  const sentences = structure
    ? splitBlocks(text, structure.blocks, tagged)
    : splitSentences(text, tagged, text.startsWith(title) ? title.length : 0);
  const places = structure && new DocumentPlaces({ ...structure, text });
  const members = withSentences(
    wanted.sort((a, b) => a.start - b.start || a.end - b.end),
    sentences,
  ).flatMap((mention): Placed | [] => {
    const place = places?.placeOf(mention);
    return place ? { ...mention, place } : places ? [] : mention;
  });
  const { within } = settings;
  if (within === "document") return [{ start: 0, end: text.length, members }];

  const scopes = new Map<number | string, Scope>();
  for (const member of members) {
    const { sentence, place } = member;
    const around =
      within === "sentence" ? [{ ...sentence, key: sentence.index }] : place && places?.rangesAround(place, within);
    for (const { key, start, end } of around ?? []) {
      if (!scopes.has(key)) scopes.set(key, { start, end, members: [] });
      scopes.get(key)?.members.push(member);
    }
  }
  return [...scopes.values()];
}

/** `text` is the scope's own, and the entities' offsets are into it. */
function entitiesIn({ start: shift, members }: Scope, text: string, type: string, byMention: boolean): Side {
  // A mention may begin or end with white space that its sentence leaves out.
  const inScope = (range: Range): Range => ({
    start: Math.max(0, range.start - shift),
    end: Math.min(text.length, range.end - shift),
  });
  const entities = new Map<string, { entity: Entity & { mentions: Mention[] }; offsets: string }>();
  for (const member of members.filter((each) => foldName(each.type) === foldName(type))) {
    const { sentence, ids, place } = member;
    const { start, end } = inScope(member);
    const mention: Mention = {
      ...{ start, end, text: text.slice(start, end) },
      sentence: { index: sentence.index, ...inScope(sentence) },
      ...(place && { place }),
    };
    const offsets = byMention ? `:${member.start}-${member.end}` : "";
    for (const id of ids) {
      const mentions = entities.get(id + offsets)?.entity.mentions;
      if (!mentions)
        entities.set(id + offsets, { offsets, entity: { id, type, text: mention.text, mentions: [mention] } });
      else if (mentions.at(-1)?.start !== start || mentions.at(-1)?.end !== end) mentions.push(mention);
    }
  }
  noteEntitiesOfType(Array.from(entities.values(), ({ entity }) => entity));
  return [...entities.values()];
}
