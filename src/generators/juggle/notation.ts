import { formatValue, InputError } from '../../base/errors.ts';

/** Hand names by index. */
export const HAND_NAMES = ['left', 'right'] as const;

/** One throw in the text of a siteswap. */
export interface ThrowToken {
  /** The number of beats until the prop is thrown again. */
  readonly beats: number;
  readonly crosses: boolean;
  readonly text: string;
  /** 1-based. */
  readonly column: number;
}

/** The throws of each hand on one beat. Throws of 0 are omitted. */
export type SiteswapBeat = readonly [left: readonly ThrowToken[], right: readonly ThrowToken[]];

/** A parsed siteswap, before validation. */
export interface SiteswapNotation {
  /** One period, after which the same hands make the same throws. */
  readonly beats: readonly SiteswapBeat[];
  /** The number of beats in the text, including those that `*` adds. */
  readonly writtenBeats: number;
}

const MAX_THROW_BEATS = 99;
const EMPTY_BEAT: SiteswapBeat = [[], []];
const SYNTAX_HINT =
  'Write throws as in 531, b1 or {12}, a multiplex as in [43]23, and both hands at once as in (4,2x)*.';

class SiteswapParser {
  private readonly text: string;
  private offset = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Returns the next non-space character in lower case, or '' at the end of the text. */
  peek(): string {
    while (/\s/.test(this.text.charAt(this.offset))) this.offset++;
    return this.text.charAt(this.offset).toLowerCase();
  }

  accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.offset++;
    return true;
  }

  throwSyntaxError(expected: string, hint: string = SYNTAX_HINT): never {
    const actual = this.peek() ? formatValue(this.text[this.offset]) : 'the end';
    throw new InputError(`expected ${expected} but found ${actual}`, {
      at: { item: `pattern ${formatValue(this.text)}, column ${this.offset + 1}` },
      hint:
        this.peek() === '<'
          ? 'Passing patterns need several jugglers and are not supported. Pass a pattern for one juggler.'
          : hint,
    });
  }

  expect(character: string): void {
    if (!this.accept(character)) this.throwSyntaxError(formatValue(character));
  }

  private parseThrow(isSynchronous: boolean): ThrowToken {
    const firstCharacter = this.peek();
    const start = this.offset;
    if (firstCharacter === 'x')
      this.throwSyntaxError(
        'a throw',
        'An x follows a throw in a synchronous pair, as in (4x,4x). Write a throw of 33 as {33}.',
      );
    const [lexeme] = /^([0-9a-z]|\{\d{1,2}\})/i.exec(this.text.slice(start, start + 4)) ?? [];
    if (!lexeme) this.throwSyntaxError(firstCharacter === '{' ? `a throw from {0} to {${MAX_THROW_BEATS}}` : 'a throw');
    this.offset += lexeme.length;
    const beats = firstCharacter === '{' ? Number(lexeme.slice(1, -1)) : Number.parseInt(lexeme, 36);
    const hasCrossSuffix = isSynchronous && beats > 0 && this.accept('x');
    return {
      beats,
      crosses: hasCrossSuffix !== (beats % 2 === 1),
      text: lexeme + (hasCrossSuffix ? 'x' : ''),
      column: start + 1,
    };
  }

  /** Parses one throw or a multiplex. */
  parseHand(isSynchronous: boolean): ThrowToken[] {
    const isMultiplex = this.accept('[');
    const tokens = [this.parseThrow(isSynchronous)];
    while (isMultiplex && !this.accept(']')) {
      if (!this.peek()) this.throwSyntaxError('"]"');
      tokens.push(this.parseThrow(isSynchronous));
    }
    return tokens.filter(({ beats }) => beats > 0);
  }
}

function appendMirrored(beats: readonly SiteswapBeat[]): SiteswapBeat[] {
  return [...beats, ...beats.map(([left, right]): SiteswapBeat => [right, left])];
}

/** Parses the syntax of a siteswap, and reports the column of an error. Does not check that the pattern is valid. */
export function parseNotation(text: string): SiteswapNotation {
  const parser = new SiteswapParser(text);
  const beats: SiteswapBeat[] = [];
  if (parser.peek() !== '(') {
    do {
      const tokens = parser.parseHand(false);
      beats.push(beats.length % 2 ? [tokens, []] : [[], tokens]);
    } while (parser.peek());
    return { beats: beats.length % 2 ? appendMirrored(beats) : beats, writtenBeats: beats.length };
  }
  do {
    parser.expect('(');
    const left = parser.parseHand(true);
    parser.expect(',');
    beats.push([left, parser.parseHand(true)]);
    parser.expect(')');
    if (!parser.accept('!')) beats.push(EMPTY_BEAT);
  } while (parser.peek() && parser.peek() !== '*');
  const allBeats = parser.accept('*') ? appendMirrored(beats) : beats;
  if (parser.peek()) parser.throwSyntaxError('the end');
  return { beats: allBeats, writtenBeats: allBeats.length };
}
