import type { Place } from '../../../base/errors.ts';
import type { SourceText } from '../../../base/text.ts';
import type { TurtleView } from '../turtle/view.ts';
import { type Alphabet, CLOSE, type Module } from './word.ts';

/** A module in a production. Its arguments are formal parameters left of the arrow and expressions right of it. */
export interface ModuleTerm {
  readonly kind: number;
  readonly args: readonly SourceText[];
}

/**
 * A production `left < strict > right : condition --> successor : weight`, where `strict` is the strict predecessor.
 */
export interface Production {
  readonly left: readonly ModuleTerm[];
  readonly strict: readonly ModuleTerm[];
  readonly right: readonly ModuleTerm[];
  /** Statements that run before the condition is evaluated, and after it has evaluated to true. */
  readonly preStatements?: SourceText;
  readonly postStatements?: SourceText;
  readonly condition?: SourceText;
  readonly successor: readonly ModuleTerm[];
  /** Its relative probability among the matching productions. */
  readonly weight?: SourceText;
  /** For a `solve` rule: the time derivative of each parameter that has one. */
  readonly rates?: readonly (SourceText | undefined)[];
  getLocation(): Place;
}

/** Productions that are applied recursively to their own result, up to `depth` times. */
export interface RecursiveRuleSet {
  readonly rules: Production[];
  depth: number;
}

/** The keyword of a block of statements in a grammar. */
export type BlockName = 'define' | 'start' | 'starteach' | 'endeach' | 'end';

/** The argument of a `FunctionRule`. */
export interface RuleContext {
  readonly params: readonly number[];
  /** The left and right contexts: the neighbours toward the root and the tip, skipping branches and ignored modules. */
  readonly left: Module | undefined;
  readonly right: Module | undefined;
  /** 1-based. */
  readonly step: number;
  /** Uniform in [0, 1). Depends on the seed and on the module's lineage. */
  random(): number;
}

/**
 * A production as a function. Each character of a returned string is a module. Undefined falls back to the grammar's
 * rules.
 */
export type FunctionRule = (context: RuleContext) => string | readonly (string | Module)[] | undefined;

/** A parsed L-system, as `readGrammar` returns it. */
export interface Grammar {
  readonly name: string;
  readonly file: string;
  readonly alphabet: Alphabet;
  axiom: readonly ModuleTerm[];
  /** Applied once in each step. */
  readonly rules: Production[];
  /** The `solve` and `produce` rules of a differential system. */
  readonly solves: Production[];
  readonly events: Production[];
  readonly decomposition: RecursiveRuleSet;
  readonly homomorphism: RecursiveRuleSet;
  readonly blocks: { readonly name: BlockName; readonly source: SourceText }[];
  /** The module names that context matching skips, or the only ones that it considers. */
  readonly ignored: Set<string>;
  readonly considered: Set<string>;
  /** The derivation length specified by its files. */
  steps?: number;
  seed: number;
  readonly view: TurtleView;
}

export function createEmptyGrammar(name: string, file: string, alphabet: Alphabet, view: TurtleView): Grammar {
  const rules = { rules: [], solves: [], events: [], blocks: [] };
  const recursions = { decomposition: { rules: [], depth: 1 }, homomorphism: { rules: [], depth: 1 } };
  return {
    name,
    file,
    alphabet,
    view,
    axiom: [],
    seed: 0,
    ignored: new Set(),
    considered: new Set(),
    ...rules,
    ...recursions,
  };
}

export function getRuleLists({ rules, solves, events, decomposition, homomorphism }: Grammar): Production[][] {
  return [rules, solves, events, decomposition.rules, homomorphism.rules];
}

export function hasContext({ left, right }: Production): boolean {
  return left.length + right.length > 0;
}

/** Whether its words have no branches and no ignored modules, so that contexts are adjacent in the array. */
export function isUnbranched(grammar: Grammar): boolean {
  const rules = getRuleLists(grammar).flat();
  const terms = [grammar.axiom, ...rules.flatMap(({ successor, right }) => [successor, right])].flat();
  return grammar.ignored.size + grammar.considered.size === 0 && terms.every(({ kind }) => kind > CLOSE);
}
