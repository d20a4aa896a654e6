import { formatValue } from '../../base/errors.ts';
import { type SourceText, sliceSource } from '../../base/text.ts';
import { skipCComment } from '../../script/macros.ts';
import { TextScanner } from '../text-scanner.ts';

export const DOLLAR = 36;
export const OPEN = 40;
export const CLOSE = 41;
export const MINUS = 45;
export const SEMICOLON = 59;
const SLASH = 47;
const BRACE = 123;

const IS_DELIMITER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(code <= 32 || '$();{}'.includes(String.fromCharCode(code))),
);

/** Comments are in braces, which nest, or are C comments. An unterminated one ends past the end of the text. */
export function skipComment(text: string, start: number): number {
  if (text.charCodeAt(start) !== BRACE) return skipCComment(text, start);
  for (let offset = start, depth = 0; offset < text.length; offset++) {
    if (text[offset] === '{') depth++;
    else if (text[offset] === '}' && --depth === 0) return offset + 1;
  }
  return text.length + 1;
}

/** The tokenizer of UniGrafix. */
export class UnigrafixScanner extends TextScanner {
  /** The start and hash of the last name. It ends at `offset`. */
  nameStart = 0;
  nameHash = 0;

  override isDelimiter(code: number): boolean {
    return code < 128 && IS_DELIMITER[code] === 1;
  }

  /** Skips whitespace and comments, and returns the next character's code, or 0 at the end. */
  skipToToken(): number {
    for (;;) {
      const code = this.skipSpace();
      if (code !== BRACE && code !== SLASH && code !== 0xa0) return code;
      const end = code === 0xa0 ? this.offset + 1 : skipComment(this.text, this.offset);
      if (end > this.text.length) this.throwError('unterminated comment', 'Close it with }. Comments nest.');
      if (end === this.offset) return code;
      this.offset = end;
    }
  }

  /** Scans a name without allocating a string. `expectation` describes it in an error. */
  scanName(expectation: string): void {
    this.skipToToken();
    const { text } = this;
    let { offset } = this;
    let hash = 0;
    for (; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      if (code < 128 && IS_DELIMITER[code] === 1 && code !== 0) break;
      // Sequential names, which are the common case, hash to nearby slots, which improves cache locality.
      hash = (Math.imul(hash, 67) + code) | 0;
    }
    if (offset === this.offset) this.throwExpected(expectation);
    this.nameStart = this.offset;
    this.nameHash = hash;
    this.offset = offset;
  }

  getLastName(): string {
    return this.text.slice(this.nameStart, this.offset);
  }

  readName(expectation: string): string {
    this.scanName(expectation);
    return this.getLastName();
  }

  accept(code: number): boolean {
    if (this.skipToToken() !== code) return false;
    this.offset++;
    return true;
  }

  expect(code: number): void {
    if (!this.accept(code)) this.throwExpected(formatValue(String.fromCharCode(code)));
  }

  isAtQuantity(): boolean {
    const code = this.skipToToken();
    if (code === DOLLAR) return true;
    if (code > 57 || code < 43) return false;
    const start = this.offset;
    const isNumber = !Number.isNaN(this.tryReadNumber()) && this.isDelimiter(this.peek());
    this.offset = start;
    return isNumber;
  }

  /** The text between the next two dollar signs. */
  readDollarText(): SourceText {
    this.expect(DOLLAR);
    const start = this.offset;
    const end = this.text.indexOf('$', start);
    if (end < 0) this.throwError('unterminated expression', 'Close it with $.', start - 1);
    this.offset = end + 1;
    return sliceSource(this.source, start, end);
  }

  /** Reads a file name, which may be quoted and contain spaces, and the `;` after it. */
  readFileName(): string {
    this.skipToToken();
    const match = /^(?:"([^"\r\n]+)"|([^;\r\n]+?))\s*;/.exec(this.text.slice(this.offset, this.offset + 4096));
    if (!match) this.throwExpected('the name of a file and ";"');
    this.offset += match[0].length;
    return match[1] ?? match[2];
  }

  /**
   * Reads the words of a BUMP statement and its closing parenthesis. Text in parentheses or dollar signs is one word.
   */
  readWordsToClose(): { start: number; end: number }[] {
    const words: { start: number; end: number }[] = [];
    while (!this.accept(CLOSE)) {
      const start = this.offset;
      for (
        let depth = 0, code = this.peek();
        depth > 0 || (code > 32 && code !== CLOSE && code !== BRACE) || this.offset === start;
        code = this.peek()
      ) {
        if (code === 0 || code === SEMICOLON) this.throwExpected('")"');
        depth += Number(code === OPEN) - Number(code === CLOSE);
        if (code === DOLLAR) this.readDollarText();
        else this.offset++;
      }
      words.push({ start, end: this.offset });
    }
    return words;
  }
}
