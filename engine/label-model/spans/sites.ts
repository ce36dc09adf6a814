// Splits a row's votes into sites. A site is a stretch of text whose proposed spans overlap each other, and no others.
import { type AnswerSpace, classesAllowedBy, codeAgainst } from "../../analysis/answers.ts";
import type { Lists } from "../../analysis/lists/lists.ts";
import { compareSpans, overlappingPairs, SPAN_WIDTH, type Span } from "../../analysis/lists/spans.ts";
import type { Pattern } from "../../analysis/patterns.ts";

/** One span of one LF. */
export interface Claim extends Span {
  lf: number;
}

/**
 * What an LF says of a candidate. Its span has the same offsets, lies inside the candidate, or reaches beyond it. To
 * each of those `OTHER_CLASS` is added where it has another class. Or the LF denies the candidate, or has no span there.
 */
export const [SAME, INSIDE, BEYOND, OTHER_CLASS, DENIES, SILENT, RELATIONS] = [0, 1, 2, 3, 6, 7, 8];

/** A claim that bears on a candidate. */
export interface Link {
  claim: Claim;
  relation: number;
}

/** A span that some LF proposes. A claim for a group proposes one for each of the group's classes. */
export interface Candidate extends Span {
  /** In the order of the LFs, and for each LF the closest agreement first. */
  links: Link[];
}

export interface Site {
  candidates: Candidate[];
}

export class SiteReader {
  private readonly firstDenial: number;
  private readonly allowed: number[][] = [];
  private last?: { pattern: Pattern; sites: Site[] };

  constructor(
    private readonly answers: AnswerSpace,
    private readonly lists: Lists,
  ) {
    this.firstDenial = codeAgainst(answers, 0);
  }

  isDenial(code: number): boolean {
    return code >= this.firstDenial;
  }

  classesOf(code: number): number[] {
    this.allowed[code] ??= classesAllowedBy(this.answers, code);
    return this.allowed[code];
  }

  /** In the order of the text, and then of the LFs. */
  claimsOf({ lfs, classes: votes }: Pattern): Claim[] {
    const claims: Claim[] = [];
    for (let vote = 0; vote < lfs.length; vote++) {
      const list = this.lists.at(votes[vote]);
      for (let at = 0; at < list.length; at += SPAN_WIDTH)
        claims.push({ start: list[at], end: list[at + 1], code: list[at + 2], lf: lfs[vote] });
    }
    return claims.sort(compareSpans);
  }

  /** The last answer is kept, since a row's candidates, probabilities and label are asked for in turn. */
  sitesIn(pattern: Pattern): Site[] {
    if (this.last?.pattern !== pattern) this.last = { pattern, sites: this.sitesOf(this.claimsOf(pattern)) };
    return this.last.sites;
  }

  /** Without their links, so that they can be kept or sent. */
  spansIn(pattern: Pattern): Span[] {
    return this.candidatesOf(pattern).map(({ start, end, code }) => ({ start, end, code }));
  }

  candidatesOf(pattern: Pattern): Candidate[] {
    return candidatesIn(this.sitesIn(pattern));
  }

  /** Denials join no sites, since a long one would join some that have nothing in common. */
  sitesOf(claims: Claim[]): Site[] {
    const groups: Claim[][] = [];
    const denials: Claim[] = [];
    let reach = 0;
    for (const claim of claims) {
      if (this.isDenial(claim.code)) denials.push(claim);
      else {
        if (claim.start >= reach) groups.push([]);
        groups[groups.length - 1].push(claim);
        reach = Math.max(reach, claim.end);
      }
    }
    const sites = groups.map((own) => ({ candidates: this.proposedBy(own) }));
    if (denials.length > 0)
      for (const [candidate, claim] of overlappingPairs(candidatesIn(sites), denials))
        if (!this.allows(claim, candidate)) candidate.links.push({ claim, relation: DENIES });
    for (const { candidates } of sites) for (const { links } of candidates) links.sort(byLf);
    return sites;
  }

  allows(claim: Span, { code }: Span): boolean {
    return claim.code === code || this.classesOf(claim.code).includes(code);
  }

  private proposedBy(claims: Claim[]): Candidate[] {
    const proposed: Candidate[] = [];
    for (const { start, end, code: answer } of claims)
      for (const code of this.classesOf(answer)) proposed.push({ start, end, code, links: [] });
    const candidates = proposed
      .sort(compareSpans)
      .filter((span, at) => at === 0 || compareSpans(span, proposed[at - 1]) !== 0);
    for (const [candidate, claim] of overlappingPairs(candidates, claims)) {
      const relation = boundaryOf(claim, candidate) + (this.allows(claim, candidate) ? 0 : OTHER_CLASS);
      candidate.links.push({ claim, relation });
    }
    return candidates;
  }
}

export function candidatesIn(sites: Site[]): Candidate[] {
  const all: Candidate[] = [];
  for (const { candidates } of sites) for (const candidate of candidates) all.push(candidate);
  return all;
}

const byLf = (a: Link, b: Link): number => a.claim.lf - b.claim.lf || a.relation - b.relation;

function boundaryOf(claim: Span, { start, end }: Span): number {
  if (claim.start < start || claim.end > end) return BEYOND;
  return claim.start === start && claim.end === end ? SAME : INSIDE;
}
