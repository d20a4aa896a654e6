import { formatValue, InputError } from '../../../base/errors.ts';
import { type SourceText, sliceSource } from '../../../base/text.ts';
import { SourceTextBuilder } from '../../../script/macros.ts';
import { compileExpression } from '../../../script/script.ts';

export function throwSyntaxError(source: SourceText, offset: number, problem: string, hint: string | undefined): never {
  throw new InputError(problem, { at: source.getLocation(offset), hint });
}

/** Returns a slice of `source` without leading and trailing whitespace. */
export function trimSource(source: SourceText, start = 0, end = source.text.length): SourceText {
  const piece = source.text.slice(start, end);
  const from = start + piece.length - piece.trimStart().length;
  return sliceSource(source, from, from + piece.trim().length);
}

/** Returns the offset of the bracket that matches the one at `start`. */
export function findClosingBracket(source: SourceText, start: number): number {
  const { text } = source;
  const [open, close] = text[start] === '(' ? '()' : '{}';
  for (let offset = start, depth = 0; offset < text.length; offset++) {
    depth += Number(text[offset] === open) - Number(text[offset] === close);
    if (depth === 0) return offset;
  }
  return throwSyntaxError(source, start, `unmatched ${formatValue(open)}`, `Add ${formatValue(close)}.`);
}

/** Splits at the separators that are outside all parentheses. */
export function splitTopLevel(source: SourceText, separators: string): SourceText[] {
  const pieces: SourceText[] = [];
  let start = 0;
  for (let offset = 0; offset < source.text.length; offset++) {
    if (source.text[offset] === '(') offset = findClosingBracket(source, offset);
    else if (separators.includes(source.text[offset])) {
      pieces.push(trimSource(source, start, offset));
      start = offset + 1;
    }
  }
  return [...pieces, trimSource(source, start)];
}

/** Replaces each match of a global pattern, preserving the source map. */
export function replaceInSource(
  source: SourceText,
  pattern: RegExp,
  getReplacement: (match: RegExpExecArray) => string,
): SourceText {
  const builder = new SourceTextBuilder();
  let copiedOffset = 0;
  for (const match of source.text.matchAll(pattern)) {
    builder.copy(source, copiedOffset, match.index);
    builder.insert(getReplacement(match), source, match.index);
    copiedOffset = match.index + match[0].length;
  }
  builder.copy(source, copiedOffset, source.text.length);
  return builder.build();
}

export function splitLines(
  source: SourceText,
): { readonly start: number; readonly end: number; readonly text: string }[] {
  const lines = Array.from(source.text.matchAll(/[^\r\n]+/g), ({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
    text,
  }));
  return lines.filter(({ text }) => text.trim());
}

/**
 * Returns the end of the comment that starts at `offset`. Among modules `//` is two rolls, so there it starts a comment
 * only before a word or at the start of a line.
 */
export function skipComment(text: string, offset: number): number {
  if (text[offset] !== '/') return offset;
  if (text[offset + 1] === '*') return text.includes('*/', offset + 2) ? text.indexOf('*/', offset + 2) + 2 : offset;
  if (text[offset + 1] !== '/') return offset;
  const linePrefix = text.slice(Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1, offset);
  const rest = /^[^\r\n]*/.exec(text.slice(offset, offset + 4096))?.[0] ?? '';
  const isAmongModules = /^\s|->|→|axiom\s*:|produce|ignore|consider/i.test(linePrefix);
  const isProse = linePrefix.trim()
    ? /\s$/.test(linePrefix) && /^\/\/\s*([\d.]+\s+)?\p{L}(\p{Ll}|\s\p{Ll}{2})/u.test(rest)
    : /^\/\/(\s|\p{L}\p{Ll}|$)/u.test(rest);
  return !isAmongModules || isProse ? offset + rest.length : offset;
}

/** Replaces comments with spaces. */
export function stripComments(source: SourceText): SourceText {
  const { text } = source;
  let result = '';
  let copiedOffset = 0;
  for (let offset = text.indexOf('/'); offset >= 0; offset = text.indexOf('/', Math.max(copiedOffset, offset + 1))) {
    const end = skipComment(text, offset);
    if (end === offset && text[offset + 1] === '*')
      throwSyntaxError(source, offset, 'unterminated comment', 'Close it with */.');
    if (end > offset) {
      result = result + text.slice(copiedOffset, offset) + text.slice(offset, end).replace(/[^\r\n]/g, ' ');
      copiedOffset = end;
    }
  }
  return { ...source, text: result + text.slice(copiedOffset) };
}

export function evaluateNumber(source: SourceText): number {
  const value = compileExpression(source)();
  return Number.isFinite(value)
    ? value
    : throwSyntaxError(source, 0, `${formatValue(source.text)} is not a number`, 'Use a finite value.');
}
