import { formatValue, InputError, type Place } from '../base/errors.ts';
import { checkLimit, LIMITS } from '../base/limits.ts';
import { createSourceText, type SourceText } from '../base/text.ts';
import { randomAt } from '../math/random.ts';
import { CONSTANTS } from './builtins.ts';
import { ExpressionEmitter, getElementCount } from './emit-expression.ts';
import { SCRATCH_DECLARATIONS, StatementEmitter, type UnitLinker } from './emit-statement.ts';
import { ExpressionParser } from './expression-parser.ts';
import {
  type Binding,
  Effects,
  type FunctionBinding,
  type RuntimeFault,
  Scope,
  type VariableBinding,
} from './scope.ts';
import type { Dialect, Expression, NumberType } from './syntax.ts';
import { parseStatements, parseUnit } from './unit-parser.ts';

/** An expression compiled to JavaScript, with the memory slots that it reads and writes. */
export interface CompiledExpression {
  readonly code: string;
  readonly reads: ReadonlySet<number>;
  readonly writes: ReadonlySet<number>;
}

/** A function for `link` to generate. `body` is JavaScript that embeds compiled expressions; `M` is the memory. */
export interface EntryPoint {
  readonly params?: readonly string[];
  readonly body: string;
}

export type LinkedFunction = (...args: never[]) => number;

export interface Program {
  /** The script's entire state. Copy it to save, and overwrite it to restore. */
  readonly memory: Float64Array;
  /** Clears the memory and runs the initializers of the globals. */
  start(): void;
  resetStepBudget(): void;
  readonly entries: readonly LinkedFunction[];
}

export interface HostFunction {
  /** Undefined for a variadic function. */
  readonly params?: readonly ('number' | 'string')[];
  readonly writes?: readonly number[];
  readonly type?: NumberType;
  /** Receives the memory, then the script's arguments. */
  run(memory: Float64Array, ...args: never[]): number;
}

/**
 * Compiles C-like expressions and functions to JavaScript. Declare names, compile expressions, and then `link` once.
 * All globals are stored in one `Float64Array`, so the state can be saved and restored.
 */
export class Script implements UnitLinker {
  /** Interned string arguments. A host function receives an index into this array. */
  readonly strings: string[] = [];
  private readonly predefined = new Scope();
  private readonly globals = new Scope(this.predefined);
  private readonly faults: RuntimeFault[] = [];
  private readonly hostValues: unknown[] = [];
  private readonly definitions: string[] = [];
  private readonly startupCode: string[] = [];
  private slotCount = 0;
  private nameCount = 0;

  /** With a seed, scripts have `rand` and `drand48`. */
  constructor(seed?: number) {
    for (const [name, value] of CONSTANTS) this.predefined.bindings.set(name, { kind: 'constant', value });
    if (seed === undefined) return;
    const counterSlot = this.reserveSlots();
    const nextRandom = (memory: Float64Array): number => randomAt(seed, memory[counterSlot]++);
    this.addHostFunction('drand48', { params: [], writes: [counterSlot], run: nextRandom });
    this.addHostFunction('rand', {
      params: [],
      writes: [counterSlot],
      type: 'int',
      run: (memory) => Math.floor(nextRandom(memory) * 2 ** 31),
    });
  }

  /** Reserves `count` anonymous memory slots and returns the first. */
  reserveSlots(count = 1): number {
    this.slotCount += count;
    checkLimit('scriptNumbers', this.slotCount, 'the script stores # numbers', {
      hint: 'Reduce its array dimensions.',
    });
    return this.slotCount - count;
  }

  /**
   * Declares a slot that the host writes and scripts read under `names`. A script's own declarations may shadow them.
   */
  declareInput(...names: readonly string[]): number {
    const variable = { ...this.allocate('double', []), isReadOnly: true };
    for (const name of names) this.predefined.bindings.set(name, variable);
    return variable.slot;
  }

  /** Declares a scalar global and returns its slot. */
  declareGlobal(name: string, type: NumberType, getLocation: () => Place): number {
    const variable = this.allocate(type, []);
    this.defineGlobal(name, variable, getLocation);
    return variable.slot;
  }

  addHostFunction(name: string, { params, writes = [], type = 'double', run }: HostFunction): void {
    const effects = new Effects();
    for (const slot of writes) effects.writes.add(slot);
    const code = this.generateName();
    this.definitions.push(`const ${code}=${this.addHostValue(run)}.bind(null,M);`);
    const parameterTypes = params?.map((param) =>
      param === 'string' ? param : ({ type: 'double', dimensions: [] } as const),
    );
    this.predefined.bindings.set(name, {
      kind: 'function',
      code,
      type,
      params: parameterTypes,
      effects,
      isScriptDefined: false,
    });
  }

  /** Predefines a module's exported numbers, numeric arrays and functions. The functions must be pure. */
  addModule(exports: Readonly<Record<string, unknown>>): void {
    for (const [name, value] of Object.entries(exports)) {
      if (typeof value === 'function')
        this.addHostFunction(name, { run: (_memory, ...args) => Number(value(...args)) });
      else if (typeof value === 'number' || Array.isArray(value) || ArrayBuffer.isView(value)) {
        const numbers = typeof value === 'number' ? value : Float64Array.from(value as number[]);
        const dimensions = typeof numbers === 'number' ? [] : [numbers.length];
        this.predefined.bindings.set(name, {
          kind: 'variable',
          code: this.addHostValue(numbers),
          type: 'double',
          dimensions,
          isReadOnly: true,
        });
      }
    }
  }

  /**
   * Declares the globals and functions of a C file. Once all names are declared, call the result to compile the
   * function bodies.
   */
  addUnit(source: SourceText, dialect: Dialect = 'c'): () => void {
    const { globals, functions } = parseUnit(source, dialect);
    const emitter = new StatementEmitter(this, source, this.globals, new Effects(), dialect);
    for (const declaration of globals) emitter.declareStatic(declaration);
    const bindings = functions.map(({ name, type, params, offset }) => {
      const parameterTypes = params.map((param) => ({
        type: param.type,
        dimensions: emitter.evaluateDimensions(param, true),
      }));
      const binding: FunctionBinding = {
        kind: 'function',
        code: this.generateName(),
        type,
        params: parameterTypes,
        effects: new Effects(),
        isScriptDefined: true,
      };
      this.defineGlobal(name, binding, () => source.getLocation(offset));
      return binding;
    });
    return () => {
      bindings.forEach(({ effects, code }, i) => {
        this.definitions.push(
          new StatementEmitter(this, source, this.globals, effects, dialect).emitFunction(functions[i], code),
        );
      });
    };
  }

  /** `locals` maps script names to JavaScript variables of the entry point that will embed the code. */
  compile(source: SourceText, dialect: Dialect, locals: ReadonlyMap<string, string> = new Map()): CompiledExpression {
    const scope = this.createLocalScope(locals);
    const effects = new Effects();
    const syntaxTree = new ExpressionParser(source, dialect).parseFullExpression();
    return {
      code: new ExpressionEmitter(this, source, dialect, scope, effects).emit(syntaxTree).code,
      ...effects.getTransitiveAccess(),
    };
  }

  /** Like `compile`, for statements: assignments, `if` and loops. */
  compileStatements(source: SourceText, dialect: Dialect, locals: ReadonlyMap<string, string> = new Map()): string {
    const emitter = new StatementEmitter(this, source, this.createLocalScope(locals), new Effects(), dialect);
    return emitter.emitInline(parseStatements(source, dialect));
  }

  /** Whether the script declares a global called `name`. */
  hasGlobal(name: string): boolean {
    return this.globals.bindings.has(name);
  }

  link(entries: readonly EntryPoint[]): Program {
    const memory = new Float64Array(this.slotCount);
    const fail = (faultIndex: number, value?: number): never => {
      const { problem, hint, getLocation } = this.faults[faultIndex];
      throw new InputError(problem.replace('#', String(value)), { at: getLocation(), hint });
    };
    const functions = [{ body: `steps=${LIMITS.scriptSteps}` }, { body: this.startupCode.join('') }, ...entries].map(
      ({ params = [], body }: EntryPoint) => `function(${params}){const depth=0;${SCRATCH_DECLARATIONS}${body}}`,
    );
    const code = `'use strict';let steps=${LIMITS.scriptSteps};
      const checkIndex=(i,size,fault)=>i>=0&&i<size?i:fail(fault,i);
      ${this.hostValues.map((_, i) => `const h${i}=H[${i}];`).join('')}${this.definitions.join('\n')}
      return [${functions.join(',\n')}]`;
    const [resetStepBudget, initialize, ...linked] = new Function('M', 'H', 'fail', code)(
      memory,
      this.hostValues,
      fail,
    );
    const start = (): void => {
      memory.fill(0);
      resetStepBudget();
      initialize();
    };
    return { memory, start, resetStepBudget, entries: linked };
  }

  addFault(fault: RuntimeFault): number {
    return this.faults.push(fault) - 1;
  }

  /** Returns a JavaScript identifier that is bound to `value`. */
  addHostValue(value: unknown): string {
    return `h${this.hostValues.push(value) - 1}`;
  }

  addString(text: string): number {
    return this.strings.includes(text) ? this.strings.indexOf(text) : this.strings.push(text) - 1;
  }

  generateName(): string {
    return `n${this.nameCount++}`;
  }

  allocate(type: NumberType, dimensions: readonly number[]): VariableBinding & { readonly slot: number } {
    const slot = this.reserveSlots(getElementCount(dimensions));
    if (dimensions.length === 0) return { kind: 'variable', code: `M[${slot}]`, type, dimensions, slot };
    const code = this.generateName();
    this.definitions.push(`const ${code}=M.subarray(${slot},${slot + getElementCount(dimensions)});`);
    return { kind: 'variable', code, type, dimensions, slot };
  }

  addStartupCode(code: string): void {
    this.startupCode.push(code);
  }

  evaluateConstant(node: Expression, source: SourceText): number {
    const emptyScript = new Script();
    const { code } = new ExpressionEmitter(emptyScript, source, 'c', emptyScript.predefined, new Effects()).emit(node);
    return emptyScript.link([{ body: `return ${code}` }]).entries[0]();
  }

  private createLocalScope(locals: ReadonlyMap<string, string>): Scope {
    const scope = new Scope(this.globals);
    for (const [name, code] of locals)
      scope.bindings.set(name, { kind: 'variable', code, type: 'double', dimensions: [] });
    return scope;
  }

  private defineGlobal(name: string, binding: Binding, getLocation: () => Place): void {
    if (this.globals.bindings.has(name))
      throw new InputError(`${formatValue(name)} is already defined`, {
        at: getLocation(),
        hint: 'Rename one of them.',
      });
    this.globals.bindings.set(name, binding);
  }
}

/**
 * Compiles an expression such as `1 + 0.5 * sin(t)` to a function whose arguments are `names`. A syntax error is
 * reported with its column. The expression can access only its arguments and the built-in functions and constants.
 */
export function compileExpression(
  text: string | SourceText,
  names: readonly string[] = [],
  dialect: Dialect = 'real',
): (...values: number[]) => number {
  const script = new Script();
  const locals = new Map(names.map((name, i) => [name, `a${i}`]));
  const { code } = script.compile(
    typeof text === 'string' ? createSourceText(text, 'expression') : text,
    dialect,
    locals,
  );
  return script.link([{ params: names.map((_, i) => `a${i}`), body: `return ${code}` }]).entries[0] as (
    ...values: number[]
  ) => number;
}
