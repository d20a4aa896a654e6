import { growArray } from '../math/arrays.ts';
import { roundToSignificant } from '../math/scalar.ts';

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, i) => Number(`1e${i}`));

/** Writes text directly as UTF-8 bytes, which is fast and is not bounded by the maximum string length. */
export class TextWriter {
  private bytes = new Uint8Array(1 << 16);
  private length = 0;
  private readonly encoder = new TextEncoder();

  writeText(text: string): this {
    this.reserve(3 * text.length);
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 128) {
        this.length += this.encoder.encodeInto(text.slice(i), this.bytes.subarray(this.length)).written;
        break;
      }
      this.bytes[this.length++] = code;
    }
    return this;
  }

  /** Writes an integer in [0, 2^31), zero-padded to `minDigits`. */
  writeInteger(value: number, minDigits = 1): this {
    let digits = minDigits;
    while (value >= POWERS_OF_TEN[digits]) digits++;
    this.reserve(digits);
    for (let i = this.length + digits - 1, rest = value | 0; i >= this.length; i--, rest = (rest / 10) | 0)
      this.bytes[i] = 48 + (rest % 10);
    this.length += digits;
    return this;
  }

  /** Writes a space and a number, with the fewest digits, from 7 to 9, that round-trip as float32. */
  writeFloat(value: number): this {
    const magnitude = Math.abs(Math.fround(value));
    if (magnitude !== 0 && !(magnitude >= 1e-5 && magnitude < 1e7))
      return this.writeText(` ${roundToSignificant(value, 9)}`);
    let decimals = 0;
    while (decimals < 11 && magnitude * POWERS_OF_TEN[decimals] < 1e6) decimals++;
    let scaled = Math.round(magnitude * POWERS_OF_TEN[decimals]);
    while (Math.fround(scaled / POWERS_OF_TEN[decimals]) !== magnitude && scaled < 1e8)
      scaled = Math.round(magnitude * POWERS_OF_TEN[++decimals]);
    for (; decimals > 0 && scaled % 10 === 0; decimals--) scaled /= 10;
    const integerPart = Math.floor(scaled / POWERS_OF_TEN[decimals]);
    this.writeText(value < 0 && magnitude > 0 ? ' -' : ' ').writeInteger(integerPart);
    return decimals > 0
      ? this.writeText('.').writeInteger(scaled - integerPart * POWERS_OF_TEN[decimals], decimals)
      : this;
  }

  writeFloats(values: ArrayLike<number>, start = 0, count = values.length): this {
    for (let i = start; i < start + count; i++) this.writeFloat(values[i]);
    return this;
  }

  toBytes(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.bytes = growArray(this.bytes, this.length + count);
  }
}

/** Converts names to unique identifiers that are valid in a text format. */
export class NameSanitizer {
  private readonly useCounts = new Map<string, number>();
  private readonly forbidden: RegExp;

  /** `forbidden` is a global pattern whose matches become `_`. */
  constructor(forbidden: RegExp) {
    this.forbidden = forbidden;
  }

  sanitize(name: string): string {
    return name.replace(this.forbidden, '_');
  }

  makeUnique(name: string): string {
    const sanitized = this.sanitize(name);
    const useCount = (this.useCounts.get(sanitized) ?? 0) + 1;
    this.useCounts.set(sanitized, useCount);
    return useCount === 1 ? sanitized : this.makeUnique(`${sanitized}-${useCount}`);
  }
}
