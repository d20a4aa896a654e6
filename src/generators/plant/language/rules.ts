import { formatValue } from '../../../base/errors.ts';
import { suggestName } from '../../../base/suggest.ts';
import type { SourceText } from '../../../base/text.ts';
import type { ModuleTerm, Production } from '../engine/grammar.ts';
import { type Alphabet, CLOSE, OPEN } from '../engine/word.ts';
import { CPFG_COMMANDS } from '../turtle/commands.ts';
import { findClosingBracket, replaceInSource, splitTopLevel, throwSyntaxError, trimSource } from './text.ts';

/** One character, or one of the longer names that begin with `@`, `~` or `?`. */
export const MODULE_NAME = /@[GT][a-z]|@D[id]|[@~?][^\s()[\]]|\S/uy;

/** The separator between predecessor and successor. `-->` is optional before `solve` and `produce`. */
export const ARROW = /(?:(?:-->|→|->)\s*)?(?<![\p{L}_])(solve|produce)(?![\p{Ll}_])|-->|→|->/u;

const MAX_PATTERN_LENGTH = 256;

/** Turtle commands whose forms with parameters have another meaning, which is not supported. */
const PARAMETERLESS_COMMANDS = new Set('[]{}%?$');

/** Parses modules such as `F(x)[+A]`. `*` alone is the empty word. */
export function readTerms(source: SourceText, alphabet: Alphabet): ModuleTerm[] {
  const { text } = source;
  const terms: ModuleTerm[] = [];
  const openOffsets: number[] = [];
  if (text === '*' || text === 'ε') return terms;
  const skipSpace = (from: number): number => {
    let end = from;
    while (/\s/.test(text[end] ?? '')) end++;
    return end;
  };
  for (let offset = skipSpace(0); offset < text.length; offset = skipSpace(offset)) {
    const start = offset;
    MODULE_NAME.lastIndex = offset;
    const [name] = MODULE_NAME.exec(text) as RegExpExecArray;
    if (name === '(' || name === ')')
      throwSyntaxError(source, offset, `${formatValue(name)} belongs to no module`, 'Remove it.');
    offset = skipSpace(offset + name.length);
    let args: SourceText[] = [];
    if (text[offset] === '(') {
      const closeOffset = findClosingBracket(source, offset);
      args = splitTopLevel(trimSource(source, offset + 1, closeOffset), ',');
      offset = closeOffset + 1;
    }
    if (
      (/^[@?]/.test(name) && !Object.hasOwn(CPFG_COMMANDS, name)) ||
      (PARAMETERLESS_COMMANDS.has(name) && args.length > 0)
    ) {
      const moduleText = args.length > 0 ? `${name}(…)` : name;
      throwSyntaxError(
        source,
        start,
        `the module ${moduleText} is not supported`,
        'docs/l-systems.md lists the commands of the turtle.',
      );
    }
    if (name === '[') openOffsets.push(start);
    else if (name === ']' && openOffsets.pop() === undefined)
      throwSyntaxError(source, start, 'unmatched "]"', 'Balance the brackets.');
    terms.push({ kind: alphabet.internKind(name, args.length, () => source.getLocation(start)), args });
  }
  if (openOffsets.length > 0) throwSyntaxError(source, openOffsets[0], 'unmatched "["', 'Add "]".');
  return terms;
}

/** Parses `{ statements } condition { statements }`, in which each part is optional. */
function readGuard(
  source: SourceText,
  isBoundary: boolean,
): Pick<Production, 'preStatements' | 'condition' | 'postStatements'> {
  const readBlock = (start: number): SourceText =>
    replaceInSource(trimSource(source, start + 1, findClosingBracket(source, start)), /$/g, () => ';');
  const start = source.text[0] === '{' ? findClosingBracket(source, 0) + 1 : 0;
  const end = source.text.includes('{', start) ? source.text.indexOf('{', start) : source.text.length;
  if (end < source.text.length && findClosingBracket(source, end) < source.text.length - 1)
    throwSyntaxError(
      source,
      findClosingBracket(source, end) + 1,
      "unexpected text after the rule's last block",
      'Write { … } condition { … } -->.',
    );
  // "The Algorithmic Beauty of Plants" writes = for ==.
  let condition = replaceInSource(trimSource(source, start, end), /(?<![<>=!])=(?!=)/g, () => '==');
  if (isBoundary) {
    // Bisection locates a boundary only approximately, so equality has a tolerance.
    const equality = /(?<=^|&&|\|\|)([^&|=<>!?]+)==([^&|=<>!?]+)(?=$|&&|\|\|)/g;
    condition = replaceInSource(condition, equality, ([, a, b]) => `fabs((${a})-(${b}))<=1e-9*(1+fabs(${b}))`);
  }
  return {
    preStatements: start > 0 ? readBlock(0) : undefined,
    condition: /^\*?$/.test(condition.text) ? undefined : condition,
    postStatements: end < source.text.length ? readBlock(end) : undefined,
  };
}

function readRates(source: SourceText, { args }: ModuleTerm): Production['rates'] {
  const names = args.map(({ text }) => text);
  const rates: (SourceText | undefined)[] = names.map(() => undefined);
  for (const equation of splitTopLevel(source, ',;').filter(({ text }) => text)) {
    const [head, name] =
      /^d(\S+?)\s*\/\s*dt\s*=/.exec(equation.text) ??
      throwSyntaxError(
        equation,
        0,
        `${formatValue(equation.text)} is not an equation`,
        'Write dx/dt = rate, and do not #define dt.',
      );
    if (!names.includes(name))
      throwSyntaxError(equation, 1, `the module has no parameter ${formatValue(name)}`, suggestName(name, names));
    rates[names.indexOf(name)] = trimSource(equation, head.length);
  }
  return rates;
}

/** Reads `left < strict > right : guard --> successor : weight`, or the same with `solve` or `produce`. */
export function readRule(source: SourceText, alphabet: Alphabet): { rule: Production; verb?: string } {
  const arrow =
    ARROW.exec(source.text) ??
    throwSyntaxError(
      source,
      0,
      `${formatValue(source.text.split(/[\r\n]/)[0])} is neither a rule nor a setting`,
      'Write A --> B, indent a line that continues a rule, and save the file as UTF-8.',
    );
  const head = trimSource(source, 0, arrow.index);
  const tail = trimSource(source, arrow.index + arrow[0].length);
  const verb = arrow[1];
  const colon = head.text.indexOf(':');
  const pattern = trimSource(head, 0, colon < 0 ? undefined : colon);
  const [leftAndStrict, right, extraRight] = splitTopLevel(pattern, '>');
  const [strict, left, extraLeft] = splitTopLevel(leftAndStrict, '<').reverse();
  if (extraRight || extraLeft)
    throwSyntaxError(pattern, 0, 'the rule has two contexts on one side', 'Write left < module > right.');
  const rule = {
    left: left ? readTerms(left, alphabet) : [],
    strict: readTerms(strict, alphabet),
    // `=` stands for the rest of a branch, which `]` skips in any case.
    right: right
      ? readTerms(
          replaceInSource(right, /=(?=\s*\])/g, () => ''),
          alphabet,
        )
      : [],
    ...(colon < 0 ? {} : readGuard(trimSource(head, colon + 1), verb === 'produce')),
    getLocation: () => source.getLocation(0),
  };
  if (rule.strict.length === 0)
    throwSyntaxError(source, 0, 'the rule has no predecessor', 'Put a module before the arrow.');
  const patternLength = rule.left.length + rule.strict.length + rule.right.length;
  if (patternLength > MAX_PATTERN_LENGTH)
    throwSyntaxError(
      source,
      0,
      `the rule matches ${patternLength} modules, and the limit is ${MAX_PATTERN_LENGTH}`,
      'Shorten its left side.',
    );
  if ([...rule.left, ...rule.strict].some(({ kind }) => kind === OPEN || kind === CLOSE))
    throwSyntaxError(
      source,
      0,
      'brackets are matched only in a right context',
      'Remove them: a left context skips brackets.',
    );
  if (verb === 'solve') {
    if (rule.strict.length > 1 || rule.postStatements)
      throwSyntaxError(
        source,
        0,
        '`solve` takes one module, and no block after its condition',
        'Write A(x) : x < 1 solve dx/dt = 1.',
      );
    return { rule: { ...rule, successor: [], rates: readRates(tail, rule.strict[0]) }, verb };
  }
  const [successor, weight, extraWeight] = splitTopLevel(tail, ':');
  if (extraWeight)
    throwSyntaxError(extraWeight, 0, 'the rule has two weights', 'Start each rule on a line of its own.');
  return { rule: { ...rule, successor: readTerms(successor, alphabet), weight }, verb };
}
