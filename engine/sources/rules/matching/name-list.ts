import { hashOf } from "../../../core/hash.ts";
import { Dictionary } from "../../spans/dictionary.ts";
import { type DictionaryOptions, type Layout, readDictionary } from "../../spans/dictionary-file.ts";

/** Names that stand in a file of rules, or the text of a file of names. */
type NameSource =
  { names: string[]; ignoresCase: boolean } | { text: string; layout: Layout; options: DictionaryOptions };

/** The names or cues of a rule that finds spans. Their index is built where and when a rule first needs it. */
export class NameList {
  private index?: Dictionary;

  constructor(
    readonly source: NameSource,
    /** A hash of the source. */
    readonly key = hashOf(source),
  ) {}

  dictionary(): Dictionary {
    const { source } = this;
    this.index ??=
      "names" in source
        ? Dictionary.of(source.names, source.ignoresCase)
        : readDictionary(source.text, source.layout, source.options);
    return this.index;
  }

  /** A rule's fingerprint hashes the rule as JSON, where this key stands for the whole list. */
  toJSON(): string {
    return this.key;
  }
}
