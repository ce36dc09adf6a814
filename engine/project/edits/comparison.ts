import { haveSameVotes, voteChanges } from "../../analysis/vote-changes.ts";
import { NONE } from "../../analysis/votes.ts";
import { classesFromVotes } from "../labels.ts";
import { isCovered, type LfFigures, type Snapshot } from "../snapshot.ts";

/** What an edit has changed, in corpus rows. Labels are those from the votes alone. */
export interface Effect {
  /** Rows that have gained a vote, lost one, or got one for another class. */
  added: number;
  removed: number;
  switched: number;
  /** Rows whose label has changed. */
  labels: number;
  /** Gold rows, those of `dev` too, whose label has become right, or wrong. */
  fixed: number;
  broken: number;
  /** All the rows counted: those broken, those fixed, those with another label, and the rest. */
  rows(): Uint32Array;
}

export function hasEffect({ added, removed, switched, labels, fixed, broken }: Effect): boolean {
  return added + removed + switched + labels + fixed + broken > 0;
}

/** What can happen to a row, as bits, in the order in which rows are listed. */
const CHANGES = { broken: 1, fixed: 2, labels: 4, added: 8, removed: 16, switched: 32 };

/** What differs between two snapshots of the same rows and gold. */
export class Comparison {
  private readonly earlier: Map<string, LfFigures>;
  /** LFs of `before` whose name is gone, less those that were only renamed. */
  private readonly gone: LfFigures[];
  private readonly changed: Set<string>;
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
    this.changed = new Set(is.filter(hasChanged).map(({ name }) => name));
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
      return this.count(changes, true);
    });
  }

  /**
   * The effect of the LFs made at one place. Refitting the label model moves labels on other rows too. If LFs elsewhere
   * have also changed, those can't be put down to any one edit, so only rows where these LFs' votes differ count.
   */
  at(lfNames: string[]): Effect | undefined {
    const lfs = lfNames.flatMap((name) => this.present.get(name) ?? []);
    const names = new Set(lfs.map(({ name }) => name));
    const kept = lfs.flatMap(({ name }) => this.earlier.get(name) ?? []);
    const places = (kept.length > 0 ? kept : lfs).map(({ location }) => location);
    const replaced = this.gone.filter(({ location }) =>
      places.some((place) => place?.file === location?.file && place?.line === location?.line),
    );
    if (replaced.length === 0 && !lfs.some(({ name }) => this.changed.has(name))) return undefined;
    return this.once(JSON.stringify([...names]), () => {
      const [was, is] = [[...kept, ...replaced], lfs].map((each) => each.map(({ column }) => column));
      const ofVotes = voteChanges(was, is);
      const changes = new Uint8Array(this.after.table.ofRow.length);
      for (const change of ["added", "removed", "switched"] as const)
        for (const row of ofVotes[change]) changes[row] = CHANGES[change];
      return this.count(
        changes,
        replaced.length === this.gone.length && [...this.changed].every((name) => names.has(name)),
      );
    });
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

  private count(changes: Uint8Array, isOfEveryRow: boolean): Effect {
    const { dataset, gold } = this.after;
    markLabels(changes, isOfEveryRow, this.labellings, gold.classes);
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

/** Gives a row's label, or NONE. */
type Labelling = (row: number) => number;

/** Adds to `changes` what became of the labels, on every row or only on those that have a change. */
function markLabels(changes: Uint8Array, isOfEveryRow: boolean, [was, is]: Labelling[], gold: Int32Array): void {
  for (let row = 0; row < changes.length; row++) {
    if (!isOfEveryRow && changes[row] === 0) continue;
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
