import { formatValue, InputError, type Place } from '../../../base/errors.ts';
import { suggestName } from '../../../base/suggest.ts';

const TOKEN_PATTERN = /(?<![\p{L}\d])[-−]?(?:\d+(?:\.\d+)?|\.\d+)(?:\/\d+)?|\p{L}[\p{L}\d_']*|[^\s°]/gu;

/** The tokens of one instruction. Matching is case-insensitive. */
export class TokenStream {
  private readonly tokens: readonly { readonly text: string; readonly column: number }[];
  private readonly location: Place;
  private index = 0;

  constructor(text: string, location: Place) {
    this.tokens = Array.from(text.matchAll(TOKEN_PATTERN), ({ 0: token, index }) => ({
      text: token.replace(/[–—−]/, '-'),
      column: index + 1,
    }));
    this.location = location;
    const illegal = this.tokens.find((token) => /\p{Cc}/u.test(token.text));
    if (illegal)
      throw new InputError(`unexpected character ${formatValue(illegal.text)}`, {
        at: { ...location, column: illegal.column },
        hint: 'Remove it, or save the file as UTF-8.',
      });
  }

  /** The token at `lookahead`, in lower case, or '' past the end. */
  peek(lookahead = 0): string {
    return this.tokens[this.index + lookahead]?.text.toLowerCase() ?? '';
  }

  /** Consumes and returns the next token if it is in `choices`. */
  accept(...choices: readonly string[]): string | undefined {
    const token = this.peek();
    if (!choices.includes(token)) return undefined;
    this.index++;
    return token;
  }

  /** Consumes the next token, which must be in `choices`. */
  expect(expectation: string, choices: readonly string[], displayNames = choices): string {
    return this.accept(...choices) ?? this.throwExpected(expectation, suggestName(this.peek(), displayNames));
  }

  hasNumber(): boolean {
    return /^-?\.?\d/.test(this.peek());
  }

  /** A decimal or a fraction. */
  parseNumber(expectation: string, isValid: (value: number) => boolean = Number.isFinite): number {
    const [numerator, denominator = 1] = this.peek().split('/').map(Number);
    if (!this.hasNumber() || !isValid(numerator / denominator)) this.throwExpected(expectation);
    if (
      this.peek(1) === ',' &&
      /^\d/.test(this.peek(2)) &&
      this.tokens[this.index + 2].column === this.tokens[this.index + 1].column + 1
    )
      this.throwError('the number has a decimal comma', 'Write decimals with a point.');
    this.index++;
    return numerator / denominator;
  }

  throwExpected(expectation: string, hint?: string): never {
    const token = this.tokens[this.index];
    return this.throwError(
      `expected ${expectation}, but ${token ? `found ${formatValue(token.text)}` : 'reached the end of the line'}`,
      hint,
    );
  }

  throwError(problem: string, hint?: string): never {
    const { column } = this.tokens[Math.min(this.index, this.tokens.length - 1)];
    throw new InputError(problem, { at: { ...this.location, column }, hint });
  }
}
