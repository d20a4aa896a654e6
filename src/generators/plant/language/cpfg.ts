import { formatValue, InputError } from '../../../base/errors.ts';
import { suggestName } from '../../../base/suggest.ts';
import { type SourceText, sliceSource } from '../../../base/text.ts';
import {
  type BlockName,
  type Grammar,
  getRuleLists,
  type ModuleTerm,
  type Production,
  type RecursiveRuleSet,
} from '../engine/grammar.ts';
import { ARROW, MODULE_NAME, readRule, readTerms } from './rules.ts';
import {
  evaluateNumber,
  findClosingBracket,
  replaceInSource,
  splitLines,
  throwSyntaxError,
  trimSource,
} from './text.ts';

const BLOCK_KEYWORDS = ['define', 'start', 'starteach', 'endeach', 'end', 'view'];
const SETTING_KEYWORDS = [
  'lsystem',
  'axiom',
  'derivation length',
  'maximum depth',
  'seed',
  'ignore',
  'consider',
  ...BLOCK_KEYWORDS,
];
const SECTION_KEYWORDS = ['decomposition', 'homomorphism', 'endlsystem'];
const KEYWORD = new RegExp(
  `^\\s*(?:(${SETTING_KEYWORDS.join('|').replaceAll(' ', '\\s+')})\\s*:|(${SECTION_KEYWORDS.join('|')})\\b\\s*(?::\\s*(?:no\\s+)?(?:warnings)?)?)`,
  'i',
);

interface Statement {
  /** Undefined for a rule. */
  readonly keyword?: string;
  readonly body: SourceText;
  readonly file: string | undefined;
}

/** Splits the text into settings and rules. A rule extends to its arrow, and then over the following indented lines. */
function* splitStatements(source: SourceText): Generator<Statement> {
  const lines = splitLines(source);
  const isContinuation = (index: number): boolean => {
    const { text } = lines[index];
    const beginsRule =
      ARROW.test(text) || /:\s*\{/.test(text) || ARROW.exec(lines[index + 1]?.text.trim() ?? '')?.index === 0;
    return (/^\s/.test(text) || /(>|→|:)\s*$/.test(lines[index - 1].text)) && !beginsRule;
  };
  for (let i = 0; i < lines.length; i++) {
    const match = ARROW.test(lines[i].text) ? null : KEYWORD.exec(lines[i].text);
    const keyword = (match?.[1] ?? match?.[2])?.toLowerCase().replace(/\s+/, ' ');
    const start = lines[i].start + (match?.[0].length ?? 0);
    const { file } = source.getLocation(lines[i].start);
    const hasNext = (): boolean => i + 1 < lines.length && !KEYWORD.test(lines[i + 1].text);
    if (keyword && BLOCK_KEYWORDS.includes(keyword)) {
      const openOffset = start + source.text.slice(start).search(/\S/);
      if (source.text[openOffset] !== '{')
        throwSyntaxError(source, start, `${keyword} has no block`, `Write ${keyword}: { … }.`);
      const closeOffset = findClosingBracket(source, openOffset);
      while (lines[i].end < closeOffset) i++;
      if (/[^\s;]/.test(source.text.slice(closeOffset + 1, lines[i].end)))
        throwSyntaxError(source, closeOffset + 1, 'unexpected text after the block', 'Move it to a new line.');
      yield { keyword, file, body: sliceSource(source, openOffset + 1, closeOffset) };
      continue;
    }
    if (!keyword && !ARROW.test(lines[i].text)) {
      const name = /^\s*([a-z][a-z ]{3,}):/i.exec(lines[i].text)?.[1];
      if (name && /[a-z]{3}/.test(name))
        throwSyntaxError(source, start, `unknown setting ${formatValue(name)}`, suggestName(name, SETTING_KEYWORDS));
      const isInGuard = lines[i].text.includes(':');
      while (
        !ARROW.test(lines[i].text) &&
        hasNext() &&
        (isInGuard || ARROW.exec(lines[i + 1].text.trim())?.index === 0)
      )
        i++;
    }
    if (!keyword || keyword === 'axiom') while (hasNext() && isContinuation(i + 1)) i++;
    yield { keyword, file, body: trimSource(source, start, lines[i].end) };
  }
}

/** cpfg reads `@o` as two symbols, so a rule for an `o` that no other rule produces applies to `@o`. */
function retargetPrefixedRules(grammar: Grammar): void {
  const { names, arities } = grammar.alphabet;
  const lists = getRuleLists(grammar);
  for (const [prefixedKind, name] of names.entries()) {
    const bareKind = names.findIndex(
      (other, kind) => /^[@~]/.test(name) && other === name.slice(1) && arities[kind] === arities[prefixedKind],
    );
    const rewritesBareKind = ({ strict }: Production): boolean => strict[0].kind === bareKind;
    const producedTerms = [
      ...grammar.axiom,
      ...lists.flat().flatMap((rule) => (rewritesBareKind(rule) ? [] : rule.successor)),
    ];
    if (bareKind < 0 || producedTerms.some(({ kind }) => kind === bareKind)) continue;
    const retarget = (terms: readonly ModuleTerm[]): ModuleTerm[] =>
      terms.map((term) => (term.kind === bareKind ? { ...term, kind: prefixedKind } : term));
    for (const list of lists) {
      for (const [i, rule] of list.entries())
        if (rewritesBareKind(rule))
          list[i] = { ...rule, strict: retarget(rule.strict), successor: retarget(rule.successor) };
    }
  }
}

/**
 * Parses preprocessed cpfg text into `grammar`, and returns its `view` blocks. An included file contributes its rules
 * and blocks. Its sections end with the file, and its axiom, derivation length and seed are ignored.
 */
export function readCpfg(source: SourceText, grammar: Grammar): SourceText[] {
  const views: SourceText[] = [];
  const sections = new Map<string | undefined, RecursiveRuleSet | 'ended'>();
  const seenKeywords = new Set<string>();
  for (const { keyword, body, file } of splitStatements(source)) {
    const section = sections.get(file);
    const isRootFile = file === grammar.file;
    if (section === 'ended' && isRootFile)
      throwSyntaxError(
        body,
        0,
        'text follows endlsystem, and sub-L-systems are not supported',
        'Move its rules above, or #include them.',
      );
    const ruleSet = section === 'ended' ? undefined : section;
    if (
      keyword &&
      isRootFile &&
      ['lsystem', 'axiom', 'derivation length'].includes(keyword) &&
      seenKeywords.has(keyword)
    )
      throwSyntaxError(body, 0, `${keyword} is specified twice`, 'Remove one.');
    if (keyword && isRootFile) seenKeywords.add(keyword);
    const parseCount = (): number => {
      const value = Math.floor(evaluateNumber(body));
      return value >= 0 ? value : throwSyntaxError(body, 0, `${keyword} is ${value}`, 'Use 0 or more.');
    };
    switch (keyword) {
      case undefined: {
        const { rule, verb } = readRule(body, grammar.alphabet);
        if (verb === 'solve' && ruleSet)
          throwSyntaxError(body, 0, '`solve` is not allowed in this section', 'Move it up to the other rules.');
        (ruleSet?.rules ?? (verb === 'solve' ? grammar.solves : verb ? grammar.events : grammar.rules)).push(rule);
        break;
      }
      case 'lsystem':
        sections.delete(file);
        break;
      case 'axiom':
        if (isRootFile) grammar.axiom = readTerms(body, grammar.alphabet);
        break;
      case 'derivation length':
        if (isRootFile) grammar.steps = parseCount();
        break;
      case 'seed':
        if (isRootFile) grammar.seed = evaluateNumber(body);
        break;
      case 'maximum depth':
        if (!ruleSet)
          throwSyntaxError(
            body,
            0,
            'maximum depth is outside a section',
            'Put it under homomorphism or decomposition.',
          );
        ruleSet.depth = Math.max(ruleSet.depth, parseCount());
        break;
      case 'ignore':
      case 'consider':
        for (const [name] of body.text.matchAll(new RegExp(MODULE_NAME.source, 'gu')))
          grammar[keyword === 'ignore' ? 'ignored' : 'considered'].add(name);
        if (grammar.ignored.size > 0 && grammar.considered.size > 0)
          throwSyntaxError(body, 0, 'ignore and consider are mutually exclusive', 'Keep one.');
        break;
      case 'decomposition':
      case 'homomorphism':
      case 'endlsystem':
        if (body.text) throwSyntaxError(body, 0, `text follows ${keyword}`, 'Move it to a new line.');
        sections.set(file, keyword === 'endlsystem' ? 'ended' : grammar[keyword]);
        break;
      case 'view':
        views.push(body);
        break;
      default:
        grammar.blocks.push({
          name: keyword as BlockName,
          source: replaceInSource(body, /\barray\b|$/g, ([word]) => (word ? 'double' : ';')),
        });
    }
  }
  if (!seenKeywords.has('axiom'))
    throw new InputError('the grammar has no axiom', {
      at: { file: grammar.file },
      hint: 'Add a line such as Axiom: F.',
    });
  // Without `solve` rules no boundary is crossed, so `produce` fires once per step.
  if (grammar.solves.length === 0) grammar.rules.push(...grammar.events.splice(0));
  retargetPrefixedRules(grammar);
  return views;
}
