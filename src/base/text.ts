import { InputError, type Place } from './errors.ts';
import type { InputFile } from './files.ts';
import { checkLimit, LIMITS } from './limits.ts';

/** Text with a source map: each character has a location, also after macro expansion. */
export interface SourceText {
  readonly text: string;
  /** Linear in `offset`: call it to report an error, not per token. */
  getLocation(offset: number): Place;
}

export function createSourceText(text: string, file?: string): SourceText {
  // Resumes from the previous query, so that querying each line in order takes one pass.
  let line = 1;
  let lineStart = 0;
  let scannedOffset = 0;
  return {
    text,
    getLocation(offset: number): Place {
      if (offset < lineStart) {
        line = 1;
        lineStart = 0;
        scannedOffset = 0;
      }
      for (let i = scannedOffset; i < offset; scannedOffset = ++i) {
        const code = text.charCodeAt(i);
        if (code === 10 || (code === 13 && text.charCodeAt(i + 1) !== 10)) {
          line++;
          lineStart = i + 1;
        }
      }
      return { file, line, column: offset - lineStart + 1 };
    },
  };
}

export function sliceSource(source: SourceText, start: number, end: number): SourceText {
  return { text: source.text.slice(start, end), getLocation: (offset) => source.getLocation(start + offset) };
}

/** Typed text has the lower limit. The higher one is for readers that stream or track their own memory. */
export type TextLimit = 'textBytes' | 'inputBytes';

/**
 * Decodes UTF-8, without its byte-order mark. An invalid byte becomes U+FFFD, so that a comment in a legacy encoding is
 * harmless. Text in another encoding, such as UTF-16, is a syntax error in each parser.
 */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Decodes a UTF-8 file, after checking its size. */
export function readText({ path, bytes }: InputFile, limit: TextLimit = 'textBytes'): SourceText {
  checkLimit(limit, bytes.length, 'the text file is #', { at: { file: path }, hint: 'Split the file or shorten it.' });
  return createSourceText(decodeText(bytes), path);
}

/**
 * Throws if the parse tree of `text` would not fit in memory, before a library parses it. `bytesPerToken` estimates the
 * heap cost of each delimiter.
 */
export function checkParseMemory(text: string, bytesPerToken: Readonly<Record<string, number>>, file: string): void {
  if (text.length * Math.max(...Object.values(bytesPerToken)) <= LIMITS.partBytes) return;
  let bytes = 0;
  for (const [token, cost] of Object.entries(bytesPerToken))
    for (let offset = text.indexOf(token); offset >= 0; offset = text.indexOf(token, offset + 1)) bytes += cost;
  checkLimit('partBytes', bytes, 'parsing the file needs about # of memory', {
    at: { file },
    hint: 'Split the file, or export it with less detail.',
  });
}

/** Throws if parsed JSON is nested too deeply for recursive traversal. */
export function checkNesting<T>(json: T, location: Place): T {
  let level: unknown[] = [json];
  for (let depth = 0; level.length > 0; depth++) {
    checkLimit('nesting', depth, 'brackets are nested # deep', { at: location, hint: 'Check for repeated brackets.' });
    const nextLevel: unknown[] = [];
    for (const value of level)
      for (const item of Array.isArray(value) ? value : Object.values(value ?? {}))
        if (typeof item === 'object') nextLevel.push(item);
    level = nextLevel;
  }
  return json;
}

/** Parses a JSON file. A syntax error names its line if the engine reports a position. */
export function readJson(file: InputFile): unknown {
  const source = readText(file, 'inputBytes');
  checkParseMemory(source.text, { '{': 150, '[': 150, ':': 150, ',': 40 }, file.path);
  let json: unknown;
  try {
    json = JSON.parse(source.text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /position (\d+)/.exec(message)?.[1];
    throw new InputError(`invalid JSON: ${message.replace(/( in JSON)? at position.*/, '')}`, {
      at: position ? source.getLocation(Number(position)) : { file: file.path },
      hint: 'Fix the syntax, or save the file again as UTF-8.',
    });
  }
  return checkNesting(json, { file: file.path });
}
