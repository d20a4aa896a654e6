import { type Grammar, hasContext, type ModuleTerm } from './grammar.ts';
import { CUT, Word } from './word.ts';

// In a D0L-system (deterministic, context-free, non-parametric) a module's expansion depends only on its kind and the
// remaining steps. Each expansion is written once and then copied, and the word length is known before allocation.

/** The successor of each kind, or undefined if the grammar is not a D0L-system. */
export function getD0lSuccessors(grammar: Grammar): number[][] | undefined {
  const { rules, axiom, solves, decomposition, blocks, alphabet } = grammar;
  const isNonParametric = (terms: readonly ModuleTerm[]): boolean =>
    terms.every(({ kind, args }) => args.length === 0 && kind !== CUT);
  const hasNonD0lRule = rules.some(
    (rule) =>
      hasContext(rule) ||
      rule.strict.length > 1 ||
      rule.condition ||
      rule.weight ||
      rule.preStatements ||
      rule.postStatements ||
      !isNonParametric(rule.successor),
  );
  if (hasNonD0lRule || !isNonParametric(axiom) || solves.length + decomposition.rules.length + blocks.length > 0)
    return undefined;
  return alphabet.names.map(
    (_, kind) => rules.find(({ strict }) => strict[0].kind === kind)?.successor.map((term) => term.kind) ?? [kind],
  );
}

/** The first step up to `steps` whose word is longer than `limit`. */
export function findOverflowStep(
  limit: number,
  { axiom }: Grammar,
  successors: number[][],
  steps: number,
): number | undefined {
  let lengths = successors.map(() => 1);
  for (let step = 1; step <= steps; step++) {
    const previousLengths = lengths;
    lengths = successors.map((kinds) => kinds.reduce((sum, kind) => sum + previousLengths[kind], 0));
    if (axiom.reduce((sum, { kind }) => sum + lengths[kind], 0) > limit) return step;
  }
  return undefined;
}

/** `expandD0l` recurses once per step. */
export const MAX_D0L_STEPS = 1000;

export function expandD0l({ axiom, alphabet }: Grammar, successors: number[][], steps: number): Word {
  const lengths = [successors.map(() => 1)];
  for (let step = 0; step < steps; step++)
    lengths.push(successors.map((kinds) => kinds.reduce((sum, kind) => sum + lengths[step][kind], 0)));
  const word = new Word(alphabet);
  word.reserve(
    axiom.reduce((sum, { kind }) => sum + lengths[steps][kind], 0),
    0,
    false,
  );
  const memoOffsets = lengths.map((row) => row.map(() => -1));
  const writeExpansion = (kind: number, remainingSteps: number): void => {
    const start = memoOffsets[remainingSteps][kind];
    if (remainingSteps === 0) word.kinds[word.length++] = kind;
    else if (start >= 0) {
      word.kinds.copyWithin(word.length, start, start + lengths[remainingSteps][kind]);
      word.length += lengths[remainingSteps][kind];
    } else {
      memoOffsets[remainingSteps][kind] = word.length;
      for (const child of successors[kind]) writeExpansion(child, remainingSteps - 1);
    }
  };
  for (const { kind } of axiom) writeExpansion(kind, steps);
  return word;
}
