import type { Input } from "../learner.ts";
import { addProducts, VectorBuilder } from "./sparse-vector.ts";

/** A group of a linear model's features, such as the words of one column. */
export interface FeatureBlock {
  size: number;
  /** Adds the row's features to a vector in which this block's indices begin at `offset`. */
  addTo(vector: VectorBuilder, input: Input, offset: number): void;
  /** Set where the block has a quicker way to score a row than through its vector. */
  scorer?(weights: Float64Array, classCount: number): Scorer;
  /** Undefined for a feature that would tell a reader nothing. */
  nameOf(index: number): string | undefined;
}

/** Adds a row's features times their weights to the logits, and returns whether it has any feature. */
export type Scorer = (input: Input, logits: Float64Array) => boolean;

/** The weight of a feature for a class is at feature × classCount + class. */
export function scorerOf(block: FeatureBlock, weights: Float64Array, classCount: number): Scorer {
  return block.scorer?.(weights, classCount) ?? scorerByVectors(block, weights, classCount);
}

export function scorerByVectors(block: FeatureBlock, weights: Float64Array, classCount: number): Scorer {
  const builder = new VectorBuilder();
  return (input, logits) => {
    block.addTo(builder, input, 0);
    const vector = builder.borrow();
    addProducts(vector, weights, logits, 0, classCount);
    return vector.indices.length > 0;
  };
}

/** What was learned from the rows as plain data, and the block that it describes. */
export interface Learned<Features> {
  features: Features;
  block: FeatureBlock;
}

/** The hashing trick: beyond `size` features, several share one index, which keeps the name of the first. */
export function foldBlock(block: FeatureBlock, size: number): FeatureBlock {
  if (block.size <= size) return block;
  return {
    size,
    nameOf: block.nameOf,
    addTo(vector, input, offset) {
      const earlier = vector.end - vector.start;
      block.addTo(vector, input, 0);
      for (let at = vector.start + earlier; at < vector.end; at++)
        vector.indices[at] = offset + (vector.indices[at] % size);
    },
  };
}

/** Concatenates the blocks. */
export function joinBlocks(blocks: FeatureBlock[]): FeatureBlock {
  let size = 0;
  const starts = blocks.map((block) => {
    size += block.size;
    return size - block.size;
  });
  return {
    size,
    addTo(vector, input, offset) {
      for (let part = 0; part < blocks.length; part++) blocks[part].addTo(vector, input, offset + starts[part]);
    },
    scorer(weights, classCount) {
      const scorers = blocks.map((block, part) =>
        scorerOf(block, weights.subarray(starts[part] * classCount), classCount),
      );
      return (input, logits) => scorers.reduce((hasAny, score) => score(input, logits) || hasAny, false);
    },
    nameOf(index) {
      const part = starts.findLastIndex((start) => start <= index);
      return blocks[part].nameOf(index - starts[part]);
    },
  };
}
