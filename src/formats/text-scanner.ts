import { formatValue, InputError } from '../base/errors.ts';
import type { SourceText } from '../base/text.ts';

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
const PLUS = 43;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** A cursor in text, with the fast number parsing that bulk formats need. */
export class TextScanner {
  readonly source: SourceText;
  readonly text: string;
  offset = 0;

  constructor(source: SourceText) {
    this.source = source;
    this.text = source.text;
  }

  /** The next character's code, or 0 at the end. */
  peek(): number {
    return this.offset < this.text.length ? this.text.charCodeAt(this.offset) : 0;
  }

  /** Skips whitespace, and returns the next character's code. */
  skipSpace(): number {
    const { text } = this;
    let { offset } = this;
    while (offset < text.length && text.charCodeAt(offset) <= 32) offset++;
    this.offset = offset;
    return this.peek();
  }

  /** Reads up to the next whitespace. */
  readWord(): string {
    const start = this.offset;
    while (this.peek() > 32) this.offset++;
    return this.text.slice(start, this.offset);
  }

  /** Reads the rest of the line, trimmed, and stops before the line break. */
  readRestOfLine(): string {
    const start = this.offset;
    this.skipLine();
    return this.text.slice(start, this.offset).trim();
  }

  skipLine(): void {
    const { text } = this;
    let { offset } = this;
    while (offset < text.length && text.charCodeAt(offset) !== 10 && text.charCodeAt(offset) !== 13) offset++;
    this.offset = offset;
  }

  /** Reads a decimal number. If there is none, returns NaN without advancing. */
  tryReadNumber(): number {
    const { text, offset: start } = this;
    const end = text.length;
    let offset = start;
    const sign = this.peek();
    if (sign === MINUS || sign === PLUS) offset++;
    let mantissa = 0;
    let digitCount = 0;
    let pointIndex = -1;
    let code = 0;
    for (; offset < end; offset++) {
      code = text.charCodeAt(offset);
      if (code >= ZERO && code <= ZERO + 9) {
        mantissa = mantissa * 10 + (code - ZERO);
        digitCount++;
      } else if (code === POINT && pointIndex < 0) pointIndex = digitCount;
      else break;
    }
    if (digitCount === 0) return NaN;
    if (offset < end && (code | 32) === 101) {
      let next = offset + 1;
      if (text[next] === '-' || text[next] === '+') next++;
      while (text[next] >= '0' && text[next] <= '9') offset = ++next;
      digitCount = 99;
    }
    this.offset = offset;
    if (digitCount > 18) return Number(text.slice(start, offset));
    const value = pointIndex < 0 ? mantissa : mantissa / POWERS_OF_TEN[digitCount - pointIndex];
    return sign === MINUS ? -value : value;
  }

  /** Reads a delimited number within the range of float32. `expectation` describes it in an error. */
  readNumber(expectation: string): number {
    const start = this.offset;
    const value = this.tryReadNumber();
    return Math.abs(value) < 3e38 && this.isDelimiter(this.peek()) ? value : this.throwExpected(expectation, start);
  }

  /** Whether a character terminates a number or a word. */
  isDelimiter(code: number): boolean {
    return code <= 32;
  }

  throwError(problem: string, hint: string | undefined, offset = this.offset): never {
    throw new InputError(problem, { at: this.source.getLocation(offset), hint });
  }

  throwExpected(expectation: string, offset = this.offset): never {
    const rest = this.text.slice(offset, offset + 200);
    const token = /^[^\s;()]+|^\S/.exec(rest)?.[0];
    if (this.text.slice(offset).trim() === '')
      this.throwError(
        `expected ${expectation}, but the file ends`,
        'The file may be truncated. Save or copy it again.',
        offset,
      );
    if (!token) this.throwError(`expected ${expectation}, but the line ends`, 'Add the missing value.', offset);
    const hint = /^-?\d+,\d/.test(token)
      ? 'Write numbers with a decimal point, and with spaces between them.'
      : 'Check for a missing or mistyped token here, and that the file is UTF-8.';
    return this.throwError(`expected ${expectation}, but found ${formatValue(token)}`, hint, offset);
  }
}
