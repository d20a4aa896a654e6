import { formatValue, InputError } from '../base/errors.ts';
import { checkLimit, LIMITS } from '../base/limits.ts';
import { suggestName } from '../base/suggest.ts';
import type { SourceText } from '../base/text.ts';
import type { IncludeResolver } from './includes.ts';
import { type CommentSkipper, MacroTable, SourceTextBuilder, skipCComment } from './macros.ts';
import { compileExpression } from './script.ts';

export interface PreprocessOptions {
  readonly includes: IncludeResolver;
  /** Pass a table to keep the macros for later text. */
  readonly macros?: MacroTable;
  /** Skips the host language's comments, in which directives and macros are ignored. */
  readonly skipComment?: CommentSkipper;
}

interface Directive {
  readonly start: number;
  readonly end: number;
  readonly name: string;
  readonly operand: string;
}

interface Conditional {
  readonly start: number;
  isActive: boolean;
  /** Whether all later branches of this `#if` are skipped. */
  isResolved: boolean;
}

const DIRECTIVE = /#[ \t]*(\w*)((?:\\[ \t]*(?:\r\n?|\n)|\/\*[\s\S]*?\*\/|[^\r\n])*)/y;
const DIRECTIVE_NAMES = ['define', 'undef', 'include', 'if', 'ifdef', 'ifndef', 'elif', 'else', 'endif', 'pragma'];

function* scanDirectives(text: string, skipComment: CommentSkipper): Generator<Directive> {
  for (let offset = 0, isLineBlank = true; offset < text.length;) {
    if (text[offset] === '#' && isLineBlank) {
      DIRECTIVE.lastIndex = offset;
      const [directiveText, name, operand] = DIRECTIVE.exec(text) as RegExpExecArray;
      const strippedOperand = operand.replace(/\\[ \t]*(?:\r\n?|\n)|\/\*[\s\S]*?\*\/|(?<!:)\/\/.*/g, ' ').trim();
      yield { start: offset, end: offset + directiveText.length, name, operand: strippedOperand };
      offset += directiveText.length;
      continue;
    }
    const code = text.charCodeAt(offset);
    isLineBlank = code === 10 || code === 13 || (isLineBlank && code <= 32);
    offset = Math.max(offset + 1, skipComment(text, offset));
  }
}

/** The C preprocessor: `#define`, `#include` and `#if`. The result maps each character to its source location. */
export async function preprocess(root: SourceText, options: PreprocessOptions): Promise<SourceText> {
  const { includes, macros = new MacroTable(), skipComment = skipCComment } = options;
  if (!root.text.includes('#') && !options.macros) return root;
  const builder = new SourceTextBuilder();
  let directiveCount = 0;

  function evaluateCondition({ name, operand, start }: Directive, source: SourceText): boolean {
    if (name === 'ifdef' || name === 'ifndef') return macros.has(operand) === (name === 'ifdef');
    const getLocation: SourceText['getLocation'] = () => source.getLocation(start);
    const substituted = operand.replace(/\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, a, b) =>
      macros.has(a ?? b) ? '1' : '0',
    );
    const text = macros.expand({ text: substituted, getLocation }).text.replace(/\b[A-Za-z_]\w*/g, '0');
    return compileExpression({ text, getLocation }, [], 'c')() !== 0;
  }

  async function processFile(source: SourceText): Promise<void> {
    const conditionals: Conditional[] = [];
    const isActive = (): boolean => conditionals.at(-1)?.isActive ?? true;
    const throwError = (offset: number, problem: string, hint?: string): never => {
      throw new InputError(problem, { at: source.getLocation(offset), hint });
    };
    let copiedOffset = 0;
    for (const directive of scanDirectives(source.text, skipComment)) {
      const { name, operand, start } = directive;
      if (++directiveCount > LIMITS.directives)
        checkLimit('directives', directiveCount, 'the text has # preprocessor directives', {
          at: source.getLocation(start),
          hint: 'Use fewer directives.',
        });
      if (isActive()) macros.expandInto(builder, source, copiedOffset, start, skipComment);
      copiedOffset = directive.end;
      if (['if', 'ifdef', 'ifndef'].includes(name))
        conditionals.push({ start, isActive: false, isResolved: !isActive() });
      if (/^(if|ifdef|ifndef|elif|else|endif)$/.test(name)) {
        const conditional = conditionals.at(-1) ?? throwError(start, `#${name} has no #if`, 'Remove it.');
        conditional.isActive =
          name !== 'endif' && !conditional.isResolved && (name === 'else' || evaluateCondition(directive, source));
        conditional.isResolved ||= conditional.isActive;
        if (name === 'endif') conditionals.pop();
      } else if (
        !isActive() ||
        /^(pragma|line|\d+)$/.test(name) ||
        name + operand === '' ||
        (name === 'include' && /^<.*>$/.test(operand))
      )
        continue;
      else if (name === 'undef') macros.undefine(operand);
      else if (name === 'include')
        await includes.include(operand.replace(/^"(.*)".*$/, '$1'), source.getLocation(start), processFile);
      else if (name !== 'define')
        throwError(start, `unknown directive ${formatValue(`#${name}`)}`, suggestName(name, DIRECTIVE_NAMES));
      else if (!macros.define(operand)) throwError(start, '#define has no name', 'Write #define NAME value.');
    }
    if (conditionals.length > 0) throwError(conditionals[0].start, '#if has no matching #endif', 'Add #endif.');
    macros.expandInto(builder, source, copiedOffset, source.text.length, skipComment);
  }

  await processFile(root);
  return builder.build();
}
