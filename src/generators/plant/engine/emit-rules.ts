import { formatValue, InputError } from '../../../base/errors.ts';
import type { SourceText } from '../../../base/text.ts';
import type { EntryPoint, Script } from '../../../script/script.ts';
import { hasContext, type ModuleTerm, type Production } from './grammar.ts';
import { CLOSE, CUT, OPEN } from './word.ts';

// Productions compile to one loop over the word, with a `switch` on the module kind. In the generated code `S` is the
// rewriter, `A` the input word and `B` the output word; `a` and `b` are their kinds and `x` and `y` their values; `i`
// and `o` index modules, and `p` and `q` index values.

export interface PassOptions {
  /** What a module that survives into its successor inherits. */
  readonly inheritance: 'nothing' | 'id' | 'id and key';
  /** Whether `%` removes the rest of its branch. */
  readonly appliesCuts?: boolean;
  readonly callsFunctions?: boolean;
  /** In continuous time, the rewriter's `filter` selects the modules that this pass may rewrite. */
  readonly filteredPass?: 'events' | 'decomposition';
  /** Whether the word is unbranched and its contexts have no parameters, so that matching needs no `TreeLinks`. */
  readonly isUnlinked?: boolean;
}

/** A module's mode is the index of its `solve` rule, or one of these: a `produce` rule matches, or no rule does. */
export const EVENT_MODE = -2;
export const IDLE_MODE = -1;

/** The names that the statements assign to. */
export function findAssignedNames({ text }: SourceText): string[] {
  const matches = text.matchAll(/([\p{L}_][\p{L}\d_]*)\s*(?:[-+*/]?=(?!=)|\+\+|--)/gu);
  return Array.from(matches, ([, name]) => name);
}

/**
 * For each successor module, the index of the predecessor module that survives as it, or -1. The survivor is the last
 * module of the same kind outside all brackets.
 */
export function matchSurvivors(strict: readonly number[], successor: readonly number[]): number[] {
  const sourceIndices = successor.map(() => -1);
  let unmatchedCount = strict.length;
  for (let i = successor.length - 1, depth = 0; i >= 0 && unmatchedCount > 0; i--) {
    depth += Number(successor[i] === CLOSE) - Number(successor[i] === OPEN);
    const sourceIndex = depth === 0 ? strict.lastIndexOf(successor[i], unmatchedCount - 1) : -1;
    if (sourceIndex >= 0) sourceIndices[i] = unmatchedCount = sourceIndex;
  }
  return sourceIndices;
}

/** A longer successor is copied from a table. */
const MAX_UNROLLED_LENGTH = 32;

const PROLOGUE = 'const a=A.kinds,count=A.length,id=A.ids,key=A.keys,{left,next,end,offsets}=S.links;let j=0;';
const countValues = (terms: readonly ModuleTerm[]): number => terms.reduce((sum, { args }) => sum + args.length, 0);

/** Emits the JavaScript fragments of one production. */
class RuleEmitter {
  readonly rule: Production;
  readonly locals = new Map<string, string>();
  private readonly script: Script;
  private readonly index: number;
  private readonly isUnlinked: boolean;

  constructor(script: Script, rule: Production, index: number, isUnlinked = false) {
    this.script = script;
    this.rule = rule;
    this.index = index;
    this.isUnlinked = isUnlinked;
    for (const arg of [...rule.left, ...rule.strict, ...rule.right].flatMap(({ args }) => args)) {
      if (!/^[\p{L}_][\p{L}\d_]*$/u.test(arg.text) || this.locals.has(arg.text)) {
        throw new InputError(`${formatValue(arg.text)} is not a valid formal parameter name`, {
          at: arg.getLocation(0),
          hint: 'Give each parameter left of the arrow a unique name that is not a macro, and test values in a condition after a colon.',
        });
      }
      this.declareLocal(arg.text);
    }
    for (const name of [rule.preStatements, rule.postStatements].flatMap((block) =>
      block ? findAssignedNames(block) : [],
    ))
      if (!this.locals.has(name) && !script.hasGlobal(name)) this.declareLocal(name);
  }

  emitExpression(source: SourceText): string {
    return this.script.compile(source, 'real', this.locals).code;
  }

  /** Emits code that runs `action`, with the formal parameters bound, if the module at `i` matches. */
  emitMatch(action: string, testsCondition = true): string {
    const { strict, preStatements, condition } = this.rule;
    const emitBindings = ({ args }: ModuleTerm, offsetCode: string): string =>
      args.map(({ text }, k) => `${this.locals.get(text)}=x[${offsetCode}+${k}];`).join('');
    const emitNeighbor = (term: ModuleTerm): string =>
      `if(a[j]!==${term.kind})break m;${emitBindings(term, 'offsets[j]')}`;
    const predecessorCode = strict.map((term, n) => {
      const test = n > 0 ? `if(i+${n}>=count||a[i+${n}]!==${term.kind})break m;` : '';
      return test + emitBindings(term, `p+${countValues(strict.slice(0, n))}`);
    });
    const test = condition && testsCondition ? `if(${this.emitExpression(condition)}===0)break m;` : '';
    return `m:{${predecessorCode.join('')}${this.emitContextScan(emitNeighbor)}${this.emitStatements(preStatements)}${test}${action}}`;
  }

  /** Emits code that adds to `R` the index of each other module that matching the one at `i` reads. */
  emitDependencies(): string {
    const predecessorCode = this.rule.strict
      .slice(1)
      .map(({ kind }, n) => `if(i+${n + 1}>=count)break m;R.add(i+${n + 1});if(a[i+${n + 1}]!==${kind})break m;`);
    return `m:{${predecessorCode.join('')}${this.emitContextScan(({ kind }) => `R.add(j);if(a[j]!==${kind})break m;`)}}`;
  }

  /** Emits code that moves `j` over the modules of the left and right contexts. */
  private emitContextScan(emitNeighbor: (term: ModuleTerm) => string): string {
    const { left, strict, right } = this.rule;
    const leftCode = left
      .toReversed()
      .map((term) => `${this.isUnlinked ? 'j--' : 'j=left[j]'};if(j<0)break m;${emitNeighbor(term)}`);
    const rightCode = right.map((term) => {
      if (this.isUnlinked) return `if(++j>=count)break m;${emitNeighbor(term)}`;
      if (term.kind === CLOSE) return 'j=end[j+1];';
      const skip = term.kind === OPEN ? '' : `while(j<count&&a[j]===${OPEN})j=next[end[j+1]];`;
      return `j=next[j];${skip}if(j>=count)break m;${emitNeighbor(term)}`;
    });
    return hasContext(this.rule) ? `j=i;${leftCode.join('')}j=i+${strict.length - 1};${rightCode.join('')}` : '';
  }

  /** Emits code that writes the successor and skips the predecessor. */
  emitReplacement({ inheritance }: PassOptions, isTracked: boolean): string {
    const { strict, successor, postStatements } = this.rule;
    const getKinds = (terms: readonly ModuleTerm[]): number[] => terms.map(({ kind }) => kind);
    const sourceIndices = matchSurvivors(inheritance === 'nothing' ? [] : getKinds(strict), getKinds(successor));
    const kinds =
      successor.length > MAX_UNROLLED_LENGTH
        ? [`b.set(${this.script.addHostValue(Uint8Array.from(getKinds(successor)))},o);`]
        : successor.map(({ kind }, n) => `b[o+${n}]=${kind};`);
    const values = successor.flatMap(({ args }) => args).map((arg, n) => `y[q+${n}]=${this.emitExpression(arg)};`);
    const lineageCode = sourceIndices.map((sourceIndex, n) => {
      const key =
        sourceIndex >= 0 && inheritance === 'id and key' ? `key[i+${sourceIndex}]` : `S.deriveKey(key[i],${n})`;
      return `bid[o+${n}]=${sourceIndex < 0 ? `j+${n}` : `id[i+${sourceIndex}]`};bkey[o+${n}]=${key};`;
    });
    const idAllocation = sourceIndices.includes(-1) ? `j=S.allocateIds(id[i],${this.index},${successor.length});` : '';
    return `${this.emitStatements(postStatements)}${kinds.join('')}${values.join('')}${isTracked ? idAllocation + lineageCode.join('') : ''}
      o+=${successor.length};q+=${values.length};i+=${strict.length - 1};p+=${countValues(strict)};firedCount++;continue;`;
  }

  private declareLocal(name: string): void {
    this.locals.set(name, `r${this.index}_${this.locals.size}`);
  }

  private emitStatements(block: SourceText | undefined): string {
    return block ? this.script.compileStatements(block, 'real', this.locals) : '';
  }
}

function emitDeclarations(emitters: readonly RuleEmitter[]): string {
  return emitters.flatMap(({ locals }) => Array.from(locals.values(), (local) => `let ${local}=0;`)).join('');
}

function emitKindSwitch(emitters: readonly RuleEmitter[], emitCase: (candidates: RuleEmitter[]) => string): string {
  const kinds = new Set(emitters.map(({ rule }) => rule.strict[0].kind));
  const cases = Array.from(kinds, (kind) => {
    const candidates = emitters.filter(({ rule }) => rule.strict[0].kind === kind);
    return `case ${kind}:{${emitDeclarations(candidates)}${emitCase(candidates)}break}`;
  });
  return `switch(a[i]){${cases.join('\n')}}`;
}

const RESET_RANDOM = 'S.random.key=key[i];S.random.counter=0;';

/** Advances the cursor `C` while `B` has capacity for `maxModules` more modules and `maxValues` more values. */
export interface PassEntryPoint extends EntryPoint {
  readonly maxModules: number;
  readonly maxValues: number;
}

/** A pass returns after this many modules, so that the JIT-optimised code is entered as soon as it is ready. */
const CHUNK_SIZE = 512;

/** One parallel rewriting of `A` into `B`. */
export function emitPass(
  script: Script,
  rules: readonly Production[],
  options: PassOptions,
  isTracked: boolean,
): PassEntryPoint {
  const emitters = rules.map((rule, index) => new RuleEmitter(script, rule, index, options.isUnlinked));
  const getMaxSize = (getSize: (terms: readonly ModuleTerm[]) => number): number =>
    Math.max(1, ...rules.map(({ successor }) => getSize(successor)));
  const maxModules = getMaxSize((terms) => terms.length);
  const maxValues = Math.max(256, getMaxSize(countValues));
  const emitCase = (candidates: RuleEmitter[]): string => {
    const weighted = candidates.filter(({ rule }) => rule.weight);
    const attempts = candidates.map((emitter) => {
      const { weight } = emitter.rule;
      if (weight)
        return emitter.emitMatch(`total+=w${weighted.indexOf(emitter)}=Math.max(0,${emitter.emitExpression(weight)});`);
      return (
        (weighted.length > 0 ? 'if(total===0)' : '') + emitter.emitMatch(emitter.emitReplacement(options, isTracked))
      );
    });
    const resetRandom = isTracked ? RESET_RANDOM : '';
    if (weighted.length === 0) return resetRandom + attempts.join('');
    const selections = weighted.map(
      (emitter, n) => `if((total-=w${n})<0){${emitter.emitReplacement(options, isTracked)}}`,
    );
    return `${resetRandom}let total=0,${weighted.map((_, n) => `w${n}=0`)};${attempts.join('')}total*=S.random.next();${selections.join('')}`;
  };
  const cut = `if(a[i]===${CUT}){
    for(let open=0;i+1<count&&(open>0||a[i+1]!==${CLOSE});p+=arities[a[i]])open+=a[++i]===${OPEN}?1:a[i]===${CLOSE}?-1:0;
    continue}`;
  const call = `${RESET_RANDOM}const result=S.callRule(A,i);
    if(result){S.appendSuccessor(result,A,i,B,o,q);o+=result.kinds.length;q+=result.values.length;p+=arities[a[i++]];firedCount++;break}`;
  const filter = options.filteredPass ? `if(!S.filter||S.filter(A,i,${options.filteredPass === 'events'}))` : '';
  const body = `${PROLOGUE}const x=A.values,arities=A.alphabet.arities;
    let {read:i,written:o,valuesRead:p,valuesWritten:q,firedCount}=C;
    const b=B.kinds,y=B.values,bid=B.ids,bkey=B.keys,stop=Math.min(count,i+${CHUNK_SIZE});
    const maxOutput=Math.min(b.length-${maxModules},S.limit),maxValueOutput=y.length-${maxValues};
    for(;i<stop&&o<=maxOutput&&q<=maxValueOutput;i++){
      ${options.callsFunctions ? call : ''}${filter}${emitKindSwitch(emitters, emitCase)}${options.appliesCuts ? cut : ''}
      ${isTracked ? 'bid[o]=id[i];bkey[o]=key[i];' : ''}for(let n=arities[b[o++]=a[i]];n>0;n--)y[q++]=x[p++];
    }
    C.read=i;C.written=o;C.valuesRead=p;C.valuesWritten=q;C.firedCount=firedCount`;
  return { params: ['S', 'A', 'B', 'C'], body, maxModules, maxValues };
}

/**
 * Emits three functions of the module at `i`: its mode given the values `x`, its derivatives in a mode, and its
 * dependencies.
 */
export function emitDifferentialRules(
  script: Script,
  solves: readonly Production[],
  events: readonly Production[],
): [mode: EntryPoint, rates: EntryPoint, dependencies: EntryPoint] {
  const emitters = [...events, ...solves].map((rule, index) => new RuleEmitter(script, rule, index));
  const prologue = `${PROLOGUE}const p=offsets[i];${RESET_RANDOM}`;
  const modeSwitch = emitKindSwitch(emitters, (candidates) =>
    candidates
      .map((emitter) => emitter.emitMatch(`return ${emitter.rule.rates ? solves.indexOf(emitter.rule) : EVENT_MODE};`))
      .join(''),
  );
  const rates = emitters.slice(events.length).map((emitter, n) => {
    const writes = (emitter.rule.rates ?? []).map((rate, k) => `y[p+${k}]=${rate ? emitter.emitExpression(rate) : 0};`);
    return `case ${n}:{${emitDeclarations([emitter])}${emitter.emitMatch(writes.join(''), false)}break}`;
  });
  return [
    { params: ['S', 'A', 'x', 'i'], body: `${prologue}${modeSwitch}return ${IDLE_MODE}` },
    { params: ['S', 'A', 'x', 'i', 'mode', 'y'], body: `${prologue}switch(mode){${rates.join('')}}` },
    {
      params: ['S', 'A', 'i', 'R'],
      body:
        PROLOGUE +
        emitKindSwitch(emitters, (candidates) => candidates.map((emitter) => emitter.emitDependencies()).join('')),
    },
  ];
}
