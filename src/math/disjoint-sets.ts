import { createRange } from './arrays.ts';

/** Union-find with path halving over the integers in [0, `count`). A set's root is its smallest member. */
export class DisjointSets {
  private readonly parents: Uint32Array;

  constructor(count: number) {
    this.parents = createRange(count);
  }

  find(member: number): number {
    const { parents } = this;
    let root = member;
    while (parents[root] !== root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  }

  union(a: number, b: number): void {
    const rootA = this.find(a);
    const rootB = this.find(b);
    if (rootA < rootB) this.parents[rootB] = rootA;
    else this.parents[rootA] = rootB;
  }

  /** Labels the sets from 0, in the order of their smallest members. */
  label(): { labels: Uint32Array; count: number } {
    const labels = new Uint32Array(this.parents.length);
    let count = 0;
    for (let i = 0; i < labels.length; i++) labels[i] = this.parents[i] === i ? count++ : labels[this.parents[i]];
    return { labels, count };
  }
}
