import { type Pattern, plurality } from "../../analysis/patterns.ts";
import type { Dependency } from "../../core/dependency.ts";
import { addToGroup } from "../../core/grouping.ts";
import type { LogLinearModel } from "../log-linear.ts";
import type { Evidence } from "../model.ts";
import { type AgreementModel, fitAgreement } from "../structure/agreement.ts";
import { DisjointSets } from "../structure/disjoint-sets.ts";
import { PairCounter } from "../structure/pairs.ts";
import type { JointVoteKind } from "../structure/precisions.ts";
import { VoteIndex } from "../vote-index.ts";

/**
 * Rewrites each row's votes so that what is left can be counted vote by vote:
 * - copies cast one vote, as the first of them;
 * - a vote that another fixes is dropped;
 * - dependent LFs cast one joint vote, for the class that most of them pick.
 * Joint and fixing votes come from new sources, numbered after the LFs, whose accuracies are learned apart.
 */
export class JointVotes {
  readonly votes: VoteIndex;
  readonly jointKinds = new Map<number, JointVoteKind>();
  private readonly lfCount: number;
  private readonly originals: Map<number, number>;
  private readonly linksFrom = new Map<number, Dependency[]>();
  private readonly families: DisjointSets;
  private readonly newSources = new Map<string, number>();

  constructor({ votes, copies, dependencies }: Pick<Evidence, "votes" | "copies" | "dependencies">) {
    this.lfCount = votes.lfs.length;
    this.originals = new Map(copies.flatMap((set) => set.map((lf) => [lf, set[0]])));
    const links = dependencies
      .map(({ kind, from, to }) => ({ kind, from: this.originals.get(from) ?? from, to: this.originals.get(to) ?? to }))
      .filter(({ from, to }) => from !== to);
    this.families = new DisjointSets(links.map(({ from, to }) => [from, to]));
    // That two LFs avoid each other changes the weight of no vote.
    for (const link of links) if (link.kind !== "exclusive") addToGroup(this.linksFrom, link.from, link);

    const groups = this.changesNothing
      ? undefined
      : votes.groups.map((group) => ({ ...group, ...this.rewrite(group) }));
    this.votes = groups ? new VoteIndex(groups, this.lfCount + this.newSources.size, votes.classCount) : votes;
  }

  /** How the sources agree in the rewritten votes, or in a part of them. Related sources are not compared. */
  agreementIn(votes: VoteIndex): AgreementModel {
    return fitAgreement(new PairCounter(votes), (a, b) => !this.areRelated(a, b));
  }

  /** Turns a model of the rewritten votes into a model of the LFs' own votes. */
  restore(model: LogLinearModel): LogLinearModel {
    if (this.changesNothing) return model;
    return {
      ...model,
      addVotes: (pattern, logits) => {
        const rewritten = this.rewrite(pattern);
        if (!logits.isItemised) return model.addVotes(rewritten, logits);
        const backers = this.backersOf(rewritten, pattern);
        model.addVotes(rewritten, {
          add(classIndex, weight, vote) {
            const sharing = vote === undefined ? [undefined] : backers[vote];
            for (const backer of sharing) logits.add(classIndex, weight / sharing.length, backer);
          },
        });
      },
    };
  }

  /** For each rewritten vote, the indexes in the pattern of the votes that it stands for. */
  private backersOf(rewritten: Pattern, { lfs, classes }: Pattern): number[][] {
    const originals = lfs.map((lf) => this.originals.get(lf) ?? lf);
    return rewritten.lfs.map((source, vote) => {
      const standsFor = (lf: number): boolean =>
        source < this.lfCount ? lf === source : this.areRelated(lf, source) && !rewritten.lfs.includes(lf);
      return [...lfs.keys()].filter((at) => classes[at] === rewritten.classes[vote] && standsFor(originals[at]));
    });
  }

  /** Whether two sources are tied by dependencies. */
  private areRelated(a: number, b: number): boolean {
    return this.families.rootOf(a) === this.families.rootOf(b);
  }

  private get changesNothing(): boolean {
    return this.originals.size === 0 && this.linksFrom.size === 0;
  }

  private rewrite(pattern: Pattern): Pattern {
    const cast = this.mergeCopies(pattern);
    if (this.linksFrom.size > 0) this.applyDependencies(cast);
    return { lfs: [...cast.keys()], classes: [...cast.values()], count: pattern.count };
  }

  private mergeCopies({ lfs, classes }: Pattern): Map<number, number> {
    const cast = new Map<number, number>();
    const byCopies = new Map<number, number[]>();
    for (const [at, lf] of lfs.entries()) {
      const original = this.originals.get(lf);
      if (original === undefined) cast.set(lf, classes[at]);
      else addToGroup(byCopies, original, classes[at]);
    }
    for (const [original, voted] of byCopies) {
      const { winner, isTie } = plurality(voted);
      if (!isTie) cast.set(original, winner);
    }
    return cast;
  }

  private applyDependencies(cast: Map<number, number>): void {
    const bothVote = ({ from, to }: Dependency): boolean => cast.has(from) && cast.has(to);
    const agree = ({ from, to }: Dependency): boolean => cast.get(from) === cast.get(to);
    const active = [...cast.keys()].flatMap((lf) => this.linksFrom.get(lf) ?? []).filter(bothVote);
    const fixes = active.filter((link) => link.kind === "fixing" && !agree(link));
    for (const { to } of fixes) cast.delete(to);

    const remaining = active.filter(bothVote);
    const reinforcements = remaining.filter((link) => link.kind === "reinforcing" && agree(link));
    const trusted = new Set([...fixes, ...reinforcements].map(({ from }) => from).filter((lf) => cast.has(lf)));
    const blocs = new DisjointSets(remaining.map(({ from, to }) => [from, to])).sets();
    const loneFixers = [...trusted].filter((lf) => !blocs.some((bloc) => bloc.includes(lf)));
    for (const bloc of [...blocs, ...loneFixers.map((lf) => [lf])]) {
      const { winner, isTie } = plurality(bloc.map((lf) => cast.get(lf) as number));
      const backers = bloc.filter((lf) => cast.get(lf) === winner);
      const jointKind = isTie ? "tied" : backers.some((lf) => trusted.has(lf)) ? "trusted" : undefined;
      for (const lf of bloc) cast.delete(lf);
      cast.set(this.sourceFor(backers, bloc.length - backers.length, jointKind), winner);
    }
  }

  /** A large family has too many subsets to learn each one, so blocs of three or more are told apart only by size. */
  private sourceFor(backers: number[], opponents: number, jointKind: JointVoteKind | undefined): number {
    const key = [jointKind, opponents, backers.length, backers[0], backers.length === 2 && backers[1]].join();
    let source = this.newSources.get(key);
    if (source === undefined) {
      source = this.lfCount + this.newSources.size;
      this.newSources.set(key, source);
      this.families.join(source, backers[0]);
      if (jointKind) this.jointKinds.set(source, jointKind);
    }
    return source;
  }
}
