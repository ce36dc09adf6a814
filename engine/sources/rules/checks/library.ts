import fs from "node:fs";
import { attempt } from "../../../core/attempt.ts";
import { limits } from "../../../core/limits.ts";
import type { Pair } from "../../../core/pairs/pair.ts";
import { InputError } from "../../../core/problem.ts";
import type { RelationFilter } from "../../../data/candidates/relation-column.ts";
import { relativePath, stampOf } from "../../../storage/files.ts";
import { type DictionaryOptions, layoutOf } from "../../spans/dictionary-file.ts";
import { ItemList } from "../matching/item-list.ts";
import { NameList } from "../matching/name-list.ts";
import { PairList } from "../matching/pair-list.ts";
import { RuleError } from "../syntax/errors.ts";
import type { Token } from "../syntax/tokens.ts";
import type { Literal } from "../syntax/tree.ts";
import { describeRefusal, type FileText, itemsIn, OUTSIDE, pathOf, readProjectText } from "./project-files.ts";

interface CachedFile {
  file: string;
  stamp: string;
  unsaved: string | undefined;
  reading: FileText;
  list?: ItemList;
  pairs?: PairList | InputError;
  /** By the options that it was read with. */
  names?: Map<string, NameList | InputError>;
}

/**
 * Holds the lists that the rules of one run use, and the files that they come from. It reuses whatever has not changed
 * since the last run, because a long list is slow to index. A file that can't be used throws a RuleError.
 */
export class ListStore {
  /** By the file and the limit on its size. */
  private readonly entries = new Map<string, CachedFile>();
  private readonly lists = new Map<string, ItemList>();
  private readonly earlier?: { entries: Map<string, CachedFile>; lists: Map<string, ItemList> };

  constructor(
    private readonly root: string,
    private readonly unsaved: ReadonlyMap<string, string>,
    last?: ListStore,
  ) {
    this.earlier = last && { entries: last.entries, lists: last.lists };
  }

  /** The files that the rules name. Other code reads these too, so a file that exists but was refused is left out. */
  get files(): string[] {
    return [...this.entries.values()].flatMap(({ file, reading }) =>
      "text" in reading || !fs.existsSync(file) ? file : [],
    );
  }

  get hasPairs(): boolean {
    return [...this.entries.values()].some(({ pairs }) => pairs instanceof PairList);
  }

  changedOnDisk(): boolean {
    return [...this.entries.values()].some(({ file, stamp }) => stampOf(file) !== stamp);
  }

  listOf(items: readonly Literal[]): ItemList {
    return this.keep(new ItemList(items));
  }

  listIn(path: Token): { list: ItemList; file: string } {
    const { entry, text, file } = this.open(path);
    entry.list = this.keep(entry.list ?? new ItemList(itemsIn(text)));
    return { list: entry.list, file };
  }

  pairsIn(path: Token, samples: readonly Pair[], wanted: RelationFilter): { pairs: PairList; file: string } {
    const { entry, text, file } = this.open(path);
    const earlier = entry.pairs;
    const pairs =
      earlier instanceof InputError
        ? earlier
        : attempt(InputError, () => (earlier ?? new PairList(text, file)).prepare(samples));
    entry.pairs = pairs;
    if (pairs instanceof InputError) throw new RuleError(path, pairs.message);
    // Which of the file's relations counts may be clear for one rule and not for another, so this error isn't kept.
    const unclear = attempt(InputError, () => samples.map((row) => pairs.known.has(row, undefined, wanted)));
    if (unclear instanceof InputError) throw new RuleError(path, unclear.message);
    return { pairs, file };
  }

  namesIn(path: Token, options: DictionaryOptions): { list: NameList; file: string } {
    const { entry, text, file } = this.open(path, limits.dictionaryBytes);
    const key = JSON.stringify(options);
    entry.names ??= new Map();
    const list =
      entry.names.get(key) ??
      attempt(InputError, () => new NameList({ text, layout: layoutOf(text, file, options), options }));
    entry.names.set(key, list);
    if (list instanceof InputError) throw new RuleError(path, list.message);
    return { list, file };
  }

  private open(
    path: Token,
    mostBytes: number = limits.ruleFileBytes,
  ): { entry: CachedFile; text: string; file: string } {
    const file = pathOf(this.root, path);
    if (file === undefined) throw new RuleError(path, describeRefusal(path, OUTSIDE));
    const entry = this.cachedFileOf(file, mostBytes);
    if ("refusal" in entry.reading) throw new RuleError(path, describeRefusal(path, entry.reading.refusal));
    return { entry, text: entry.reading.text, file: relativePath(this.root, file) };
  }

  private keep(list: ItemList): ItemList {
    const kept = this.lists.get(list.key) ?? this.earlier?.lists.get(list.key) ?? list;
    this.lists.set(list.key, kept);
    return kept;
  }

  private cachedFileOf(file: string, mostBytes: number): CachedFile {
    const [stamp, unsaved] = [stampOf(file), this.unsaved.get(file)];
    const key = `${mostBytes} ${file}`;
    const known = this.entries.get(key) ?? this.earlier?.entries.get(key);
    const isCurrent = known && (this.entries.has(key) || (known.stamp === stamp && known.unsaved === unsaved));
    const entry = isCurrent
      ? known
      : { file, stamp, unsaved, reading: readProjectText(file, this.root, unsaved, mostBytes) };
    this.entries.set(key, entry);
    return entry;
  }
}
