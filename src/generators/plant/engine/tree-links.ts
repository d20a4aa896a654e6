import type { Grammar } from './grammar.ts';
import { CLOSE, MAX_KINDS, OPEN, type Word } from './word.ts';

/** The adjacency of a bracketed word's modules in its axial tree. Each array has one entry per module. */
export class TreeLinks {
  /** The offset of its parameters. */
  offsets = new Int32Array(0);
  /** The nearest considered module toward the root, or -1. */
  left = new Int32Array(0);
  /** The next considered module or bracket, or the word's length. */
  next = new Int32Array(0);
  /** The `]` that closes its branch, or the word's length. */
  end = new Int32Array(0);
  private readonly grammar: Grammar;

  constructor(grammar: Grammar) {
    this.grammar = grammar;
  }

  update({ kinds, length, alphabet: { names, arities } }: Word): void {
    const { ignored, considered } = this.grammar;
    const isConsidered = new Uint8Array(MAX_KINDS);
    for (const [kind, name] of names.entries())
      isConsidered[kind] = Number(kind <= CLOSE || (considered.size > 0 ? considered.has(name) : !ignored.has(name)));
    if (this.left.length <= length) {
      const size = Math.max(length + 1, 2 * this.left.length);
      this.offsets = new Int32Array(size);
      this.left = new Int32Array(size);
      this.next = new Int32Array(size);
      this.end = new Int32Array(size);
    }
    this.linkLeft(kinds, length, arities, isConsidered);
    this.linkRight(kinds, length, isConsidered);
  }

  private linkLeft(kinds: Uint8Array, length: number, arities: Uint8Array, isConsidered: Uint8Array): void {
    const { offsets, left } = this;
    const stack: number[] = [];
    for (let i = 0, offset = 0, leftIndex = -1; i < length; i++) {
      const kind = kinds[i];
      offsets[i] = offset;
      left[i] = leftIndex;
      offset += arities[kind];
      if (kind === OPEN) stack.push(leftIndex);
      else if (kind === CLOSE) leftIndex = stack.pop() as number;
      else if (isConsidered[kind]) leftIndex = i;
    }
  }

  private linkRight(kinds: Uint8Array, length: number, isConsidered: Uint8Array): void {
    const { next, end } = this;
    const stack: number[] = [];
    next[length] = end[length] = length;
    for (let i = length - 1, nextIndex = length, closeIndex = length; i >= 0; i--) {
      const kind = kinds[i];
      if (kind === CLOSE) {
        stack.push(closeIndex);
        closeIndex = i;
      } else if (kind === OPEN) closeIndex = stack.pop() as number;
      next[i] = nextIndex;
      end[i] = closeIndex;
      if (isConsidered[kind]) nextIndex = i;
    }
  }

  /**
   * The neighbour toward the tip, skipping branches. Returns the index of a `]`, or the word's length, if there is
   * none.
   */
  findRightNeighbor({ kinds, length }: Word, index: number): number {
    let neighbor = this.next[index];
    while (neighbor < length && kinds[neighbor] === OPEN) neighbor = this.next[this.end[neighbor + 1]];
    return neighbor;
  }
}
