import { haveSameVotes, voteChanges } from "../../analysis/vote-changes.ts";
import { NONE, type VoteColumn } from "../../analysis/votes.ts";
import { classesFromVotes } from "../labels.ts";
import { fitFigures, isCovered, type LfFigures, type Snapshot } from "../snapshot.ts";

/** The corpus rows that have gained a vote, lost one, or got one for another class. */
export interface EffectOnVotes {
  added: number;
  removed: number;
  switched: number;
}

/** What an edit has changed, in corpus rows. Labels are those from the votes alone. */
export interface Effect extends EffectOnVotes {
  /** Rows whose label has changed. */
  labels: number;
  /** Gold rows, those of `dev` too, whose label has become right, or wrong. */
  fixed: number;
  broken: number;
  /** All the rows counted: those broken, those fixed, those with another label, and the rest. */
  rows(): Uint32Array;
}

export function hasEffect(effect: EffectOnVotes & Partial<Effect>): boolean {
  const { added, removed, switched, labels = 0, fixed = 0, broken = 0 } = effect;
  return added + removed + switched + labels + fixed + broken > 0;
}

/** The LFs that one place made before an edit, and those that it makes now. */
interface Edit {
  was: LfFigures[];
  is: LfFigures[];
}

const MOST_EDITS_FITTED = 5;

/** What can happen to a row, as bits, in the order in which rows are listed. */
const CHANGES = { broken: 1, fixed: 2, labels: 4, added: 8, removed: 16, switched: 32 };

/** What differs between two snapshots of the same rows and gold. */
export class Comparison {
  private readonly earlier: Map<string, LfFigures>;
  /** LFs of `before` whose name is gone, less those that were only renamed. */
  private readonly gone: LfFigures[];
  private readonly changed: Set<string>;
  private readonly editedPlaces: number;
  private readonly isolated = new Map<string, Comparison>();
  private readonly effects = new Map<string, Effect>();
  private readonly present: Map<string, LfFigures>;
  private knownLabellings?: Labelling[];

  constructor(
    readonly before: Snapshot,
    readonly after: Snapshot,
  ) {
    const [was, is] = [before.lfs, after.lfs];
    this.present = new Map(is.map((lf) => [lf.name, lf]));
    this.earlier = new Map(was.map((lf) => [lf.name, lf]));
    this.gone = was.filter(({ name }) => !this.present.has(name));
    for (const { name, column } of is.filter((lf) => !this.earlier.has(lf.name))) {
      const renamed = this.gone.findIndex((lf) => haveSameVotes(lf.column, column));
      if (renamed >= 0) this.earlier.set(name, this.gone.splice(renamed, 1)[0]);
    }
    const hasChanged = ({ name, column }: LfFigures): boolean => {
      const earlier = this.earlier.get(name);
      return earlier ? !haveSameVotes(earlier.column, column) : column.rows.length > 0;
    };
    const changed = is.filter(hasChanged);
    this.changed = new Set(changed.map(({ name }) => name));
    this.editedPlaces = new Set(changed.map(placeOf)).size;
  }

  labelBefore(row: number): number | null {
    const label = this.labellings[0](row);
    return label === NONE ? null : label;
  }

  /** The effect of all edits together: `added` and `removed` are rows that gained their first vote or lost their last. */
  overall(): Effect | undefined {
    if (this.changed.size === 0 && this.gone.every(({ column }) => column.rows.length === 0)) return undefined;
    return this.once("", () => {
      const [had, has] = [this.before, this.after].map((snapshot) =>
        Uint8Array.from(snapshot.table.patterns, (pattern) => Number(isCovered(snapshot, pattern))),
      );
      const [was, is] = [this.before.table.ofRow, this.after.table.ofRow];
      const changes = new Uint8Array(is.length);
      for (let row = 0; row < is.length; row++)
        if (had[was[row]] !== has[is[row]]) changes[row] = has[is[row]] ? CHANGES.added : CHANGES.removed;
      return this.count(changes);
    });
  }

  /** The effect of the edit to the LFs that are made at one place, which is what undoing that edit alone would take back. */
  at(lfNames: string[]): Effect | undefined {
    const edit = this.editAt(lfNames);
    return edit && this.once(keyOf(edit), () => this.isolate(edit).count(this.changesOfVotes(edit)));
  }

  /** The same, if that is quick. Each edit takes a fit of the label model, so among many it gives only the votes' part. */
  quicklyAt(lfNames: string[]): Effect | EffectOnVotes | undefined {
    if (this.editedPlaces <= MOST_EDITS_FITTED) return this.at(lfNames);
    const edit = this.editAt(lfNames);
    if (!edit) return undefined;
    const changes = voteChanges(columnsOf(edit.was), columnsOf(edit.is));
    const inCorpus = (rows: number[]): number => rows.filter((row) => row < this.after.dataset.corpusSize).length;
    return { added: inCorpus(changes.added), removed: inCorpus(changes.removed), switched: inCorpus(changes.switched) };
  }

  /** Compares the present with itself as it would be without the edit to these LFs. */
  only(lfNames: string[]): Comparison | undefined {
    const edit = this.editAt(lfNames);
    return edit && this.isolate(edit);
  }

  private editAt(lfNames: string[]): Edit | undefined {
    const is = lfNames.flatMap((name) => this.present.get(name) ?? []);
    const kept = is.flatMap(({ name }) => this.earlier.get(name) ?? []);
    const places = new Set((kept.length > 0 ? kept : is).map(placeOf));
    const replaced = this.gone.filter((lf) => places.has(placeOf(lf)));
    const hasChanged = replaced.length > 0 || is.some(({ name }) => this.changed.has(name));
    return hasChanged ? { was: [...kept, ...replaced], is } : undefined;
  }

  private isolate(edit: Edit): Comparison {
    const { after } = this;
    const names = new Set(edit.is.map(({ name }) => name));
    if (this.gone.every((lf) => edit.was.includes(lf)) && [...this.changed].every((name) => names.has(name)))
      return this;
    const undone = (): Comparison => {
      const lfs = [...after.lfs.filter(({ name }) => !names.has(name)), ...edit.was];
      return new Comparison(fitFigures(after, { ...after.run, lfs }, []).figures, after);
    };
    const comparison = this.isolated.get(keyOf(edit)) ?? undone();
    this.isolated.set(keyOf(edit), comparison);
    return comparison;
  }

  private changesOfVotes({ was, is }: Edit): Uint8Array {
    const ofVotes = voteChanges(columnsOf(was), columnsOf(is));
    const changes = new Uint8Array(this.after.table.ofRow.length);
    for (const change of ["added", "removed", "switched"] as const)
      for (const row of ofVotes[change]) changes[row] = CHANGES[change];
    return changes;
  }

  private once(key: string, work: () => Effect): Effect {
    const effect = this.effects.get(key) ?? work();
    this.effects.set(key, effect);
    return effect;
  }

  private get labellings(): Labelling[] {
    this.knownLabellings ??= [this.before, this.after].map(classesFromVotes);
    return this.knownLabellings;
  }

  private count(changes: Uint8Array): Effect {
    const { dataset, gold } = this.after;
    markLabels(changes, this.labellings, gold.classes);
    for (let row = dataset.corpusSize; row < changes.length; row++) changes[row] &= CHANGES.broken | CHANGES.fixed;
    const rowsOfChange = countByChanges(changes);
    const rowsWith = (bit: number): number =>
      rowsOfChange.reduce((sum, rows, change) => sum + (change & bit ? rows : 0), 0);
    return {
      added: rowsWith(CHANGES.added),
      removed: rowsWith(CHANGES.removed),
      switched: rowsWith(CHANGES.switched),
      labels: rowsWith(CHANGES.labels),
      fixed: rowsWith(CHANGES.fixed),
      broken: rowsWith(CHANGES.broken),
      rows: () => inOrderOfChanges(changes, rowsWith(~0)),
    };
  }
}

function placeOf({ location }: LfFigures): string {
  return JSON.stringify([location?.file, location?.cell, location?.line]);
}

function keyOf({ is }: Edit): string {
  return JSON.stringify(is.map(({ name }) => name));
}

function columnsOf(lfs: LfFigures[]): VoteColumn[] {
  return lfs.map(({ column }) => column);
}

/** Gives a row's label, or NONE. */
type Labelling = (row: number) => number;

/** Adds to `changes` what became of the labels. */
function markLabels(changes: Uint8Array, [was, is]: Labelling[], gold: Int32Array): void {
  for (let row = 0; row < changes.length; row++) {
    const old = was(row);
    const now = is(row);
    if (old === now) continue;
    changes[row] |= CHANGES.labels;
    if (gold[row] !== NONE) changes[row] |= old === gold[row] ? CHANGES.broken : now === gold[row] ? CHANGES.fixed : 0;
  }
}

function countByChanges(changes: Uint8Array): Uint32Array {
  const counts = new Uint32Array(2 * CHANGES.switched);
  for (let row = 0; row < changes.length; row++) counts[changes[row]]++;
  return counts;
}

/** Each row comes once, with the first of its changes. */
function inOrderOfChanges(changes: Uint8Array, count: number): Uint32Array {
  const rows = new Uint32Array(count);
  let filled = 0;
  for (const bit of Object.values(CHANGES))
    for (let row = 0; row < changes.length; row++) if ((changes[row] & -changes[row]) === bit) rows[filled++] = row;
  return rows;
}
