import { growArray } from '../../../math/arrays.ts';
import type { TreeLinks } from './tree-links.ts';
import type { Word } from './word.ts';

/**
 * A trajectory shorter than this fraction of a time step stays linear, because rounding error would dominate its cubic
 * terms.
 */
const MIN_CUBIC_SPAN = 1e-3;

/**
 * Dense output: each module's parameters over one time step, as cubic polynomials in the elapsed fraction of the step.
 */
export class Trajectories {
  private word!: Word;
  private readonly links: TreeLinks;
  /** Per id: the offset of its record, which holds the start time and then four coefficients per parameter. */
  private recordOffsets = new Int32Array(0);
  private coefficients = new Float64Array(0);
  private usedLength = 0;

  constructor(links: TreeLinks) {
    this.links = links;
  }

  /** Switches to a rewritten word. Trajectories are keyed by module id, so they carry over. */
  setWord(word: Word): void {
    this.word = word;
    this.links.update(word);
  }

  clear(): void {
    this.usedLength = 0;
  }

  /** Starts a constant trajectory at the module's current values. */
  begin(index: number, time: number): void {
    const { ids, kinds, values, alphabet } = this.word;
    const id = ids[index];
    const arity = alphabet.arities[kinds[index]];
    const valueOffset = this.links.offsets[index];
    if (id >= this.recordOffsets.length) this.recordOffsets = growArray(this.recordOffsets, id + 1);
    if (this.usedLength + 4 * arity >= this.coefficients.length)
      this.coefficients = growArray(this.coefficients, this.usedLength + 4 * arity + 1);
    const { coefficients } = this;
    this.recordOffsets[id] = this.usedLength;
    coefficients[this.usedLength++] = time;
    for (let n = 0; n < arity; n++, this.usedLength += 4) {
      coefficients[this.usedLength] = values[valueOffset + n];
      coefficients[this.usedLength + 1] = coefficients[this.usedLength + 2] = coefficients[this.usedLength + 3] = 0;
    }
  }

  /** Writes a module's values at `time` into the word. */
  evaluate(index: number, time: number): void {
    const { coefficients: c, word } = this;
    const { values } = word;
    let offset = this.recordOffsets[word.ids[index]];
    const u = time - c[offset++];
    for (
      let n = this.links.offsets[index], end = n + word.alphabet.arities[word.kinds[index]];
      n < end;
      n++, offset += 4
    )
      values[n] = c[offset] + u * (c[offset + 1] + u * (c[offset + 2] + u * c[offset + 3]));
  }

  /** Sets the slopes of a linear trajectory. `slopes` has the layout of `word.values`. */
  setLinear(index: number, slopes: Float64Array): void {
    const { coefficients, word } = this;
    let offset = this.recordOffsets[word.ids[index]] + 2;
    for (
      let n = this.links.offsets[index], end = n + word.alphabet.arities[word.kinds[index]];
      n < end;
      n++, offset += 4
    )
      coefficients[offset] = slopes[n];
  }

  /** Converts a linear trajectory to the cubic Hermite curve with the same endpoints and these end slopes. */
  setHermite(index: number, startSlopes: Float64Array, endSlopes: Float64Array): void {
    const { coefficients: c, word } = this;
    let offset = this.recordOffsets[word.ids[index]];
    const span = 1 - c[offset++];
    if (span < MIN_CUBIC_SPAN) return;
    for (
      let n = this.links.offsets[index], end = n + word.alphabet.arities[word.kinds[index]];
      n < end;
      n++, offset += 4
    ) {
      const startDelta = startSlopes[n] - c[offset + 1];
      const endDelta = endSlopes[n] - c[offset + 1];
      c[offset + 1] = startSlopes[n];
      c[offset + 2] = -(2 * startDelta + endDelta) / span;
      c[offset + 3] = (startDelta + endDelta) / (span * span);
    }
  }
}
