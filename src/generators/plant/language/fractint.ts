import { formatValue, InputError } from '../../../base/errors.ts';
import { suggestName } from '../../../base/suggest.ts';
import { type SourceText, sliceSource } from '../../../base/text.ts';
import { toLinear } from '../../../math/color.ts';
import { createEmptyGrammar, type Grammar, type ModuleTerm } from '../engine/grammar.ts';
import { Alphabet } from '../engine/word.ts';
import { FRACTINT_COMMANDS } from '../turtle/commands.ts';
import { createDefaultView, PALETTE_SIZE } from '../turtle/view.ts';
import { splitLines, throwSyntaxError, trimSource } from './text.ts';

/** The hues of the sixteen EGA colours, darkened for a light background. White, the default, maps to a dark teal. */
const EGA_COLORS =
  '#22252b #2446a8 #2c8a3c #1d8f96 #b02e2e #9c3a9c #a8621c #7d848c #4b5058 #4c72e0 #4fb548 #2fb4c4 #e8584c #d858c8 #dba91c #1f5f6b';

const stripFractintComments = (source: SourceText): SourceText => ({
  ...source,
  text: source.text.replace(/;[^\r\n]*|\cZ/g, (comment) => ' '.repeat(comment.length)),
});

/** Whether the text begins like a Fractint collection, with a name and a brace. */
export function isFractint(source: SourceText): boolean {
  return /^\s*[^\s{}:#/]+\s*\{/.test(stripFractintComments(source).text);
}

function parseEntries(source: SourceText): { name: string; body: SourceText }[] {
  const stripped = stripFractintComments(source);
  return Array.from(stripped.text.matchAll(/(?<![^\s}])([^\s{}]+)\s*\{([^{}]*)(\}?)/g), (match) => {
    const [matchText, name, body, close] = match;
    if (!close)
      throwSyntaxError(source, match.index, `the entry ${formatValue(name)} has no closing brace`, 'Add "}".');
    const end = match.index + matchText.length - 1;
    return { name, body: sliceSource(stripped, end - body.length, end) };
  });
}

/** Lists the entry names of a Fractint collection. */
export function fractintEntries(source: SourceText): string[] {
  return parseEntries(source).map(({ name }) => name);
}

function readCommands(pieces: readonly SourceText[], alphabet: Alphabet): ModuleTerm[] {
  const unmatchedBrackets: (() => never)[] = [];
  const terms = pieces.flatMap((source) =>
    Array.from(source.text.toUpperCase().matchAll(/(@)([IQ]*)([\d.]+)|([\\/C<>])([\d.]+)|\S/g), (match): ModuleTerm => {
      const [matchText, scaleSymbol, modifiers = '', factor, sign, amount] = match;
      const throwError = (problem: string, hint: string): never => throwSyntaxError(source, match.index, problem, hint);
      if (matchText === '[') unmatchedBrackets.push(() => throwError('unmatched "["', 'Add "]".'));
      else if (matchText === ']' && !unmatchedBrackets.pop()) throwError('unmatched "]"', 'Balance the brackets.');
      let value = Number.parseFloat(factor ?? amount);
      if (modifiers.includes('Q')) value = Math.sqrt(value);
      if (modifiers.includes('I')) value = 1 / value;
      if ((scaleSymbol || sign) && !Number.isFinite(value))
        throwError(`${formatValue(matchText)} has an invalid number`, 'Use a finite number.');
      const getLocation: SourceText['getLocation'] = () => source.getLocation(match.index);
      const args = scaleSymbol || sign ? [{ text: String(value), getLocation }] : [];
      // `%` has no meaning in Fractint, so it must not be interned as the cut symbol.
      return {
        kind: alphabet.internKind(scaleSymbol ?? sign ?? matchText.replace('%', '％'), args.length, () =>
          getLocation(0),
        ),
        args,
      };
    }),
  );
  unmatchedBrackets[0]?.();
  return terms;
}

/** Reads the entry `entryName` of a Fractint collection. Default: the first. */
export function readFractint(source: SourceText, file: string, entryName: string | undefined): Grammar {
  const entries = parseEntries(source);
  const entry =
    entryName === undefined ? entries[0] : entries.find(({ name }) => name.toLowerCase() === entryName.toLowerCase());
  if (!entry) {
    const names = entries.map(({ name }) => name);
    throw new InputError(`unknown entry ${formatValue(entryName)}`, {
      at: { file },
      hint: suggestName(String(entryName), names) ?? `Choose from: ${names.join(', ')}.`,
    });
  }
  const colors = EGA_COLORS.split(' ').map(toLinear);
  const palette = Array.from({ length: PALETTE_SIZE }, (_, i) => colors[i % colors.length]);
  const view = {
    ...createDefaultView(),
    commands: FRACTINT_COMMANDS,
    palette,
    color: 15,
    startsAlongX: true,
    isRescaledPerStep: true,
  };
  const grammar = createEmptyGrammar(entry.name, file, new Alphabet(), view);
  const successors = new Map<string, SourceText[]>();
  const { body } = entry;
  let hasAngle = false;
  for (const { start, end, text } of splitLines(body)) {
    const [head, word, symbol] =
      /^\s*(?:(angle|axiom)[\s=]*|(\S)\s*=)/i.exec(text) ??
      throwSyntaxError(
        body,
        start + text.search(/\S/),
        `${formatValue(text.trim())} is not an angle, an axiom or a rule`,
        'Write a rule as F=F+F.',
      );
    const rest = trimSource(body, start + head.length, end);
    if (symbol) successors.set(symbol.toUpperCase(), [...(successors.get(symbol.toUpperCase()) ?? []), rest]);
    else if (word.toLowerCase() === 'axiom') grammar.axiom = readCommands([rest], grammar.alphabet);
    else {
      const divisionCount = Number.parseInt(rest.text, 10);
      if (!(divisionCount > 0))
        throwSyntaxError(
          rest,
          0,
          `the angle is ${formatValue(rest.text)}`,
          'Specify the number of turns in a full circle.',
        );
      view.angle = 360 / divisionCount;
      view.turnAroundAngle = (Math.floor(divisionCount / 2) * 360) / divisionCount;
      hasAngle = true;
    }
  }
  if (grammar.axiom.length === 0 || !hasAngle)
    throwSyntaxError(
      body,
      0,
      `the entry ${formatValue(entry.name)} has no ${hasAngle ? 'axiom' : 'angle'}`,
      'Add lines such as Angle 6 and Axiom F.',
    );
  for (const [symbol, pieces] of successors) {
    const getLocation = (): ReturnType<SourceText['getLocation']> => pieces[0].getLocation(0);
    if ('[]'.includes(symbol)) throwSyntaxError(pieces[0], 0, 'a bracket cannot be rewritten', 'Remove the rule.');
    const strict = [{ kind: grammar.alphabet.internKind(symbol.replace('%', '％'), 0, getLocation), args: [] }];
    grammar.rules.push({ left: [], strict, right: [], successor: readCommands(pieces, grammar.alphabet), getLocation });
  }
  return grammar;
}
