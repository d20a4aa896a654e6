import { TextScanner } from '../text-scanner.ts';

export const SLASH = 47;
const HASH = 35;
const BACKSLASH = 92;

/** Scans the lines of OBJ and MTL: `#` starts a comment, and a trailing backslash continues the line. */
export class LineScanner extends TextScanner {
  override isDelimiter(code: number): boolean {
    return code <= 32 || code === HASH || code === BACKSLASH;
  }

  /** Skips blanks, and returns whether the line has more tokens. */
  hasMore(): boolean {
    for (;;) {
      const code = this.peek();
      if (code === 32 || code === 9 || code === 0xa0) this.offset++;
      else if (code !== BACKSLASH) return code > 32 && code !== HASH;
      else {
        const continuation = /^\\[ \t]*(\r\n?|\n|$)/.exec(this.text.slice(this.offset, this.offset + 80));
        if (!continuation) return true;
        this.offset += continuation[0].length;
      }
    }
  }

  readNextNumber(expectation: string): number {
    this.hasMore();
    return this.readNumber(expectation);
  }

  /** Reads the rest of the line as numbers. */
  readRemainingNumbers(): number[] {
    const values: number[] = [];
    while (this.hasMore()) values.push(this.readNumber('a number'));
    return values;
  }
}
