import { formatValue, InputError, type Place } from '../base/errors.ts';
import { checkLimit, LIMITS } from '../base/limits.ts';
import type { SourceText } from '../base/text.ts';
import { findFloorIndex } from '../math/scalar.ts';

interface Macro {
  /** Undefined for an object-like macro. */
  readonly params?: readonly string[];
  readonly body: string;
}

/** Returns the end offset of the comment that starts at `offset`, or `offset` if none does. */
export type CommentSkipper = (text: string, offset: number) => number;

export function skipCComment(text: string, offset: number): number {
  if (text[offset] !== '/') return offset;
  if (text[offset + 1] === '*') {
    const closeOffset = text.indexOf('*/', offset + 2);
    return closeOffset < 0 ? text.length : closeOffset + 2;
  }
  let end = offset;
  if (text[offset + 1] === '/') while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return end;
}

/** Concatenates pieces of text and keeps a source map for them. */
export class SourceTextBuilder {
  private readonly pieces: string[] = [];
  private readonly pieceOffsets: number[] = [];
  private readonly locators: ((offset: number) => Place)[] = [];
  private length = 0;

  copy(source: SourceText, start: number, end: number): void {
    this.add(source.text.slice(start, end), (offset) => source.getLocation(start + offset));
  }

  /** Appends replacement text, all of which maps to `offset` in `source`. */
  insert(text: string, source: SourceText, offset: number): void {
    this.add(text, () => source.getLocation(offset));
  }

  build(): SourceText {
    return {
      text: this.pieces.join(''),
      getLocation: (offset) => {
        const pieceIndex = findFloorIndex(this.pieceOffsets, offset);
        return this.locators[pieceIndex](offset - this.pieceOffsets[pieceIndex]);
      },
    };
  }

  private add(text: string, getLocation: (offset: number) => Place): void {
    this.pieces.push(text);
    this.pieceOffsets.push(this.length);
    this.locators.push(getLocation);
    this.length += text.length;
  }
}

/** Also matches numbers and strings, so that neither the `e` of `1e3` nor quoted text is taken for a name. */
const WORD = /[\p{L}_][\p{L}\p{M}\d_]*|\d[\w.]*|"[^"\n]*"/uy;
const WORDS = new RegExp(WORD.source, 'gu');

/** Characters charged per expansion, so that exponential expansion to empty text also reaches the limit. */
const EXPANSION_COST = 16;

/** The macros defined by `#define`. */
export class MacroTable {
  private readonly macros = new Map<string, Macro>();
  private characterCount = 0;

  /** Parses the text after `#define`. Returns false if it is malformed. */
  define(text: string): boolean {
    const match = /^([\p{L}_][\p{L}\p{M}\d_]*)(?:\(([^)]*)\))?(.*)$/su.exec(text);
    if (!match) return false;
    const params = match[2]?.split(',').map((param) => param.trim());
    this.macros.set(match[1], { params: params?.filter(Boolean), body: match[3].trim() });
    return true;
  }

  undefine(name: string): void {
    this.macros.delete(name);
  }

  has(name: string): boolean {
    return this.macros.has(name);
  }

  expand(source: SourceText): SourceText {
    if (this.macros.size === 0) return source;
    const builder = new SourceTextBuilder();
    this.expandInto(builder, source, 0, source.text.length, skipCComment);
    return builder.build();
  }

  expandInto(
    builder: SourceTextBuilder,
    source: SourceText,
    start: number,
    end: number,
    skipComment: CommentSkipper,
  ): void {
    const { text } = source;
    let copiedOffset = start;
    for (let offset = start; offset < end && this.macros.size > 0;) {
      const commentEnd = skipComment(text, offset);
      WORD.lastIndex = offset;
      if (commentEnd > offset || !WORD.test(text)) {
        offset = Math.max(commentEnd, offset + 1);
        continue;
      }
      const nameStart = offset;
      const nameEnd = WORD.lastIndex;
      const expansion = this.expandName(text, nameStart, nameEnd, [], () => source.getLocation(nameStart));
      offset = expansion?.end ?? nameEnd;
      if (!expansion) continue;
      builder.copy(source, copiedOffset, nameStart);
      builder.insert(separateSigns(text[nameStart - 1], expansion.text), source, nameStart);
      copiedOffset = offset;
    }
    builder.copy(source, copiedOffset, end);
  }

  /** Expands the name at `start`, if it is a macro that is not in `activeMacros`. */
  private expandName(
    text: string,
    start: number,
    nameEnd: number,
    activeMacros: readonly string[],
    getLocation: () => Place,
  ): { text: string; end: number } | undefined {
    const name = text.slice(start, nameEnd);
    const macro = activeMacros.includes(name) ? undefined : this.macros.get(name);
    if (!macro) return undefined;
    const { params, body } = macro;
    const call = params ? readArguments(text, nameEnd, name, getLocation) : { args: [], end: nameEnd };
    if (!call) return undefined;
    if (params && call.args.length !== params.length) {
      throw new InputError(`the macro ${formatValue(name)} takes ${params.length} arguments, not ${call.args.length}`, {
        at: getLocation(),
        hint: 'Check the commas.',
      });
    }
    if (activeMacros.length >= LIMITS.nesting)
      checkLimit('nesting', activeMacros.length + 1, 'macros are nested # deep', {
        at: getLocation(),
        hint: 'Use a variable.',
      });
    const args = call.args.map((arg) => this.rescan(arg, [...activeMacros, ''], getLocation));
    const charge = (piece: string): string => {
      this.characterCount += piece.length + EXPANSION_COST;
      if (this.characterCount > LIMITS.macroCharacters) {
        checkLimit('macroCharacters', this.characterCount, 'macros expand to at least # characters', {
          at: getLocation(),
          hint: 'Use a function or a variable.',
        });
      }
      return piece;
    };
    const substituted = charge(body).replace(WORDS, (word, offset) =>
      params?.includes(word) ? charge(separateSigns(body[offset - 1], args[params.indexOf(word)])) : word,
    );
    return {
      text: this.rescan(substituted.replace(/\s*##\s*/g, ''), [...activeMacros, name], getLocation),
      end: call.end,
    };
  }

  private rescan(text: string, activeMacros: readonly string[], getLocation: () => Place): string {
    let result = '';
    let copiedOffset = 0;
    for (const { 0: word, index } of text.matchAll(WORDS)) {
      const expansion =
        index >= copiedOffset
          ? this.expandName(text, index, index + word.length, activeMacros, getLocation)
          : undefined;
      if (expansion) {
        result = result + text.slice(copiedOffset, index) + separateSigns(text[index - 1], expansion.text);
        copiedOffset = expansion.end;
      }
    }
    return result + text.slice(copiedOffset);
  }
}

/** Prevents `-X`, with X defined as `-1`, from becoming `--1`. */
function separateSigns(previousCharacter: string | undefined, expansion: string): string {
  return (previousCharacter === '-' || previousCharacter === '+') && expansion[0] === previousCharacter
    ? ` ${expansion}`
    : expansion;
}

function readArguments(
  text: string,
  nameEnd: number,
  name: string,
  getLocation: () => Place,
): { args: string[]; end: number } | undefined {
  let offset = nameEnd;
  while (/\s/.test(text[offset] ?? '')) offset++;
  if (text[offset] !== '(') return undefined;
  const args: string[] = [];
  for (let depth = 0, start = offset + 1; offset < text.length; offset++) {
    if (text[offset] === '(') depth++;
    else if (text[offset] === ')') depth--;
    if (depth === 0 || (depth === 1 && text[offset] === ',')) {
      args.push(text.slice(start, offset).trim());
      start = offset + 1;
    }
    if (depth === 0) return { args: args.length === 1 && args[0] === '' ? [] : args, end: offset + 1 };
  }
  throw new InputError(`the argument list of the macro ${formatValue(name)} is not closed`, {
    at: getLocation(),
    hint: 'Add ")".',
  });
}
