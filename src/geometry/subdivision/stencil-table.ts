import { FloatList, IndexList } from '../../math/arrays.ts';

/** Sparse weighted sums of points in CSR form, for the vertices that the regular rule of a scheme does not cover. */
export class StencilTable {
  private readonly targets = new IndexList();
  private readonly targetWeights = new FloatList();
  private readonly starts = new IndexList();
  private readonly sources = new IndexList();
  private readonly weights = new FloatList();

  /** Begins the stencil of `target`, whose sum starts as `targetWeight` times its current value. */
  beginStencil(target: number, targetWeight: number): this {
    this.targets.push(target);
    this.targetWeights.push(targetWeight);
    this.starts.push(this.sources.length);
    return this;
  }

  addWeight(source: number, weight: number): this {
    this.sources.push(source);
    this.weights.push(weight);
    return this;
  }

  apply(from: Float32Array, to: Float32Array): void {
    const targets = this.targets.values;
    const targetWeights = this.targetWeights.values;
    const starts = this.starts.values;
    const sources = this.sources.values;
    const weights = this.weights.values;
    for (let row = 0, count = this.targets.length; row < count; row++) {
      const offset = 3 * targets[row];
      let x = targetWeights[row] * to[offset];
      let y = targetWeights[row] * to[offset + 1];
      let z = targetWeights[row] * to[offset + 2];
      for (let i = starts[row], end = row + 1 < count ? starts[row + 1] : this.sources.length; i < end; i++) {
        x += weights[i] * from[3 * sources[i]];
        y += weights[i] * from[3 * sources[i] + 1];
        z += weights[i] * from[3 * sources[i] + 2];
      }
      to[offset] = x;
      to[offset + 1] = y;
      to[offset + 2] = z;
    }
  }
}
