import { formatValue, InputError } from '../base/errors.ts';
import type { SourceText } from '../base/text.ts';

export interface Token {
  readonly type: 'number' | 'name' | 'string' | 'symbol' | 'end';
  readonly text: string;
  readonly offset: number;
}

const WHITESPACE_AND_COMMENTS = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const TOKEN_PATTERNS = [
  ['number', /(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[fFuUlL]*|'(?:\\.|[^'\\\n])'/y],
  ['name', /[\p{L}_][\p{L}\p{M}\d_]*/uy],
  ['string', /"(?:\\.|[^"\\\n])*"/y],
  ['symbol', /->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|[~?:;,.(){}[\]]/y],
] as const;

export function tokenize(source: SourceText): Token[] {
  const { text } = source;
  const tokens: Token[] = [];
  for (let offset = 0; ;) {
    WHITESPACE_AND_COMMENTS.lastIndex = offset;
    WHITESPACE_AND_COMMENTS.test(text);
    offset = WHITESPACE_AND_COMMENTS.lastIndex;
    if (offset === text.length) return [...tokens, { type: 'end', text: '', offset }];
    if (text.startsWith('/*', offset))
      throw new InputError('unterminated comment', { at: source.getLocation(offset), hint: 'Close it with */.' });
    const match = TOKEN_PATTERNS.find(([, pattern]) => {
      pattern.lastIndex = offset;
      return pattern.test(text);
    });
    if (!match)
      throw new InputError(`unexpected character ${formatValue(text[offset])}`, {
        at: source.getLocation(offset),
        hint: 'Remove it, or save the file as UTF-8.',
      });
    const [type, { lastIndex }] = match;
    tokens.push({ type, text: text.slice(offset, lastIndex), offset });
    offset = lastIndex;
  }
}
