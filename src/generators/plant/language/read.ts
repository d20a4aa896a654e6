import { InputError, isInputError } from '../../../base/errors.ts';
import {
  type Files,
  getStem,
  type InputFile,
  memoryFiles,
  type ReadContext,
  resolveRelativePath,
} from '../../../base/files.ts';
import { createSourceText, readText, type SourceText } from '../../../base/text.ts';
import type { Variable } from '../../../scene/graph/node-types.ts';
import { IncludeResolver } from '../../../script/includes.ts';
import { preprocess } from '../../../script/preprocess.ts';
import { createEmptyGrammar, type Grammar } from '../engine/grammar.ts';
import { Alphabet } from '../engine/word.ts';
import { ORGAN_LIBRARY } from '../species/organs.ts';
import { createDefaultView } from '../turtle/view.ts';
import { readCpfg } from './cpfg.ts';
import { isFractint, readFractint } from './fractint.ts';
import { replaceInSource, skipComment, stripComments, throwSyntaxError } from './text.ts';
import { readPalette, readView } from './view-file.ts';

/** Options of `readGrammar`. */
export interface GrammarOptions extends Partial<ReadContext> {
  /** The entry of a Fractint collection. Default: the first. */
  readonly entry?: string;
  /** Called for each numeric `#define`. A returned number overrides the value. */
  variable?(name: string, variable: Variable): number | undefined;
}

const NUMERIC_DEFINE =
  /^([ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+)(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?=[ \t]*(?:\/[*/](.*?)(?:\*\/)?[ \t]*)?$)/gim;

/** Exposes each constant as a variable. A comment such as `Trunk height [2, 9]` gives its description and range. */
function substituteVariables(source: SourceText, variable: NonNullable<GrammarOptions['variable']>): SourceText {
  return replaceInSource(source, NUMERIC_DEFINE, ([matchText, head, name, value, comment = '']) => {
    const [range = '', min, max] = /\[\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*\]/.exec(comment) ?? [];
    const doc = comment.replace(range, '').trim() || undefined;
    const defaultValue = Number(value);
    const span = [Math.min(0, 2 * defaultValue), Math.max(0, 2 * defaultValue) || Number(defaultValue === 0)] as const;
    const override = variable(name, {
      default: defaultValue,
      doc,
      ...(range ? { min: Number(min), max: Number(max) } : { span }),
    });
    return override === undefined ? matchText : head + override;
  });
}

/** Wraps `files` so that `kineform/<name>.l` resolves to the built-in organ library. */
function mountOrganLibrary(files: Files): Files {
  return {
    async read(path: string): Promise<Uint8Array> {
      const name = /(?:^|\/)kineform\/(\w+)\.l$/.exec(path)?.[1] ?? '';
      return Object.hasOwn(ORGAN_LIBRARY, name) ? new TextEncoder().encode(ORGAN_LIBRARY[name]) : files.read(path);
    },
  };
}

async function preprocessGrammar(source: SourceText, path: string, files: Files): Promise<SourceText> {
  const systemIncludeOffset = source.text.search(/#[ \t]*include[ \t]*</);
  if (systemIncludeOffset >= 0)
    throwSyntaxError(
      source,
      systemIncludeOffset,
      'system includes are not supported',
      'Put the name in double quotes.',
    );
  // "The Algorithmic Beauty of Plants" writes `#ignore:`, and a line of modules may begin with the width command `#`.
  const normalized = replaceInSource(source, /(?<=^[ \t]*)#(?=(ignore|consider)\b|\()/gm, ([, word]) =>
    word ? '' : '!',
  );
  return stripComments(
    await preprocess(normalized, { includes: new IncludeResolver(mountOrganLibrary(files), path), skipComment }),
  );
}

/** Reads the view, colour and animation files that cpfg keeps in the grammar's directory. */
async function readSideFiles(grammar: Grammar, context: ReadContext): Promise<void> {
  const { file, view } = grammar;
  const readOptionalFile = async (name: string): Promise<InputFile | undefined> => {
    const path = resolveRelativePath(file, name);
    try {
      return { path, bytes: await context.files.read(path) };
    } catch (error) {
      if (isInputError(error)) return undefined;
      throw error;
    }
  };
  const stem = getStem(file);
  const settings = await readOptionalFile(`${stem}.v`);
  if (settings)
    await readView(await preprocessGrammar(readText(settings), settings.path, context.files), view, context);
  for (const name of [`${stem}.mat`, `${stem}.map`, ...(settings ? ['material.mat', 'materials.mat'] : [])]) {
    const colors = await readOptionalFile(name);
    if (!colors) continue;
    readPalette(colors, name.endsWith('.mat'), view);
    break;
  }
  const animation = await readOptionalFile(`${stem}.a`);
  const text = animation ? stripComments(readText(animation)).text : '';
  if (animation && text.trim() && !/[a-z]{2}\s*:/i.test(text))
    throw new InputError('the animation file has no settings', {
      at: { file: animation.path },
      hint: 'Write lines such as "last frame: 10", and save the file as UTF-8.',
    });
  const lastFrame = Number(/last frame:\s*(-?\d+)/i.exec(text)?.[1]);
  if (lastFrame > 0) grammar.steps = lastFrame;
  view.isRescaledPerStep = /^\s*scale between frames:\s*on/im.test(text);
}

/** Reads a grammar in cpfg's language, with its side files, or an entry of a Fractint collection. */
export async function readGrammar(input: string | InputFile, options: GrammarOptions = {}): Promise<Grammar> {
  const { files = memoryFiles(), notice = (): void => {}, entry, variable } = options;
  const path = typeof input === 'string' ? 'grammar.l' : input.path;
  const source = typeof input === 'string' ? createSourceText(input, path) : readText(input);
  if (isFractint(source)) return readFractint(source, path, entry);
  if (entry !== undefined)
    throw new InputError('the file is not a Fractint collection, so it has no entries', {
      at: { file: path },
      hint: 'Omit --entry.',
    });
  const grammar = createEmptyGrammar(getStem(path), path, new Alphabet(), createDefaultView());
  const views = readCpfg(
    await preprocessGrammar(variable ? substituteVariables(source, variable) : source, path, files),
    grammar,
  );
  const { view, alphabet } = grammar;
  // Widths that a grammar sets are in world units, unless its view overrides that.
  if (alphabet.names.some((name, kind) => '!#'.includes(name) && alphabet.arities[kind] > 0)) {
    view.width = 0.1;
    view.isWidthInPixels = false;
  }
  if (!views.some((block) => block.getLocation(0).file === path)) await readSideFiles(grammar, { files, notice });
  for (const block of views) await readView(block, view, { files, notice });
  return grammar;
}
