import { growArray, IndexList } from '../../math/arrays.ts';

/**
 * An open-addressing hash map from names to integers. Keys are ranges of the source text, so parsing allocates no
 * strings.
 */
export class NameTable {
  /** Pairs of a hash and an entry index plus one. */
  private slots = new Int32Array(32);
  private characters = new Uint32Array(32);
  private readonly starts = new IndexList(0);
  private readonly values = new IndexList();

  /** The value of the name `text[start, end)`, or -1. */
  get(text: string, start: number, end: number, hash: number): number {
    const entry = this.slots[this.findSlot(text, start, end, hash) + 1];
    return entry === 0 ? -1 : this.values.values[entry - 1];
  }

  set(text: string, start: number, end: number, hash: number, value: number): void {
    const slot = this.findSlot(text, start, end, hash);
    if (this.slots[slot + 1] !== 0) {
      this.values.values[this.slots[slot + 1] - 1] = value;
      return;
    }
    let length = this.starts.values[this.values.length];
    if (length + end - start > this.characters.length)
      this.characters = growArray(this.characters, length + end - start);
    for (let i = start; i < end; i++) this.characters[length++] = text.charCodeAt(i);
    this.starts.push(length);
    this.values.push(value);
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.values.length;
    if (4 * this.values.length > this.slots.length) this.rehash();
  }

  *listNames(): Generator<string> {
    const starts = this.starts.values;
    for (let i = 0; i < this.values.length; i++)
      yield String.fromCharCode(...this.characters.subarray(starts[i], Math.min(starts[i + 1], starts[i] + 99)));
  }

  private findSlot(text: string, start: number, end: number, hash: number): number {
    const { slots, characters } = this;
    const mask = slots.length - 2;
    for (let slot = (hash << 1) & mask, step = 2; ; slot = (slot + step) & mask, step += 2) {
      const entry = slots[slot + 1];
      if (entry === 0) return slot;
      if (slots[slot] !== hash) continue;
      let characterIndex = this.starts.values[entry - 1];
      if (this.starts.values[entry] - characterIndex !== end - start) continue;
      let i = start;
      while (i < end && characters[characterIndex++] === text.charCodeAt(i)) i++;
      if (i === end) return slot;
    }
  }

  private rehash(): void {
    const oldSlots = this.slots;
    const slots = new Int32Array(2 * oldSlots.length);
    const mask = slots.length - 2;
    for (let i = 0; i < oldSlots.length; i += 2) {
      if (oldSlots[i + 1] === 0) continue;
      let slot = (oldSlots[i] << 1) & mask;
      for (let step = 2; slots[slot + 1] !== 0; step += 2) slot = (slot + step) & mask;
      slots[slot] = oldSlots[i];
      slots[slot + 1] = oldSlots[i + 1];
    }
    this.slots = slots;
  }
}
