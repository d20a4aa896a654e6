import { growArray } from '../../../math/arrays.ts';
import { hashPair } from '../../../math/random.ts';
import { type EntryPoint, type Program, Script } from '../../../script/script.ts';
import { emitDifferentialRules, emitPass, findAssignedNames, matchSurvivors } from './emit-rules.ts';
import { getModule, parseSuccessor, type Successor } from './function-rules.ts';
import { addHostFunctions, ModuleRandom } from './functions.ts';
import { type BlockName, type FunctionRule, type Grammar, isUnbranched, type Production } from './grammar.ts';
import { TreeLinks } from './tree-links.ts';
import { OPEN, Word } from './word.ts';

/** Thrown when a word exceeds the module limit. */
export class WordOverflowError extends Error {}

export type PassName = 'axiom' | 'rules' | 'events' | 'decomposition' | 'cuts' | 'homomorphism';

export interface RewriterOptions {
  readonly seed: number;
  /** Whether modules carry ids and keys. */
  readonly isTracked: boolean;
  /** The maximum number of modules in a word. The parameter limit is twice that. */
  readonly limit: number;
  readonly rules?: Readonly<Record<string, FunctionRule>>;
}

const BLOCK_NAMES = ['start', 'starteach', 'endeach', 'end'] as const;

/**
 * A grammar's compiled productions and their runtime. The code that emit-rules.ts generates refers to its members by
 * name.
 */
export class Rewriter {
  readonly grammar: Grammar;
  readonly random: ModuleRandom;
  readonly links: TreeLinks;
  readonly limit: number;
  /** The number of productions applied in the last pass. */
  firedCount = 0;
  /** The number of ids allocated. */
  idCount = 1;
  /** Called with each range of ids that is allocated for a module's successor. */
  onAllocateIds?: (parent: number, firstId: number, count: number) => void;
  /** If set, only the modules that it accepts are rewritten by `produce` rules and decomposition. */
  filter?: (word: Word, index: number, isEvent: boolean) => boolean;
  readonly collectDependencies: (
    rewriter: Rewriter,
    word: Word,
    index: number,
    dependencies: { add(index: number): void },
  ) => void;
  readonly evaluateMode: (rewriter: Rewriter, word: Word, values: Float64Array, index: number) => number;
  readonly evaluateRates: (
    rewriter: Rewriter,
    word: Word,
    values: Float64Array,
    index: number,
    mode: number,
    out: Float64Array,
  ) => void;
  private readonly options: RewriterOptions;
  private readonly program: Program;
  private readonly entries: Readonly<Record<string, (...args: unknown[]) => number>>;
  private readonly linkedPasses = new Set<PassName>();
  /** Per pass, the maximum module and value counts of a successor. */
  private readonly maxSuccessorSizes = new Map<PassName, readonly [number, number]>();
  private readonly stepSlot: number;
  private isHomomorphism = false;
  /** Per id: 1 + the index of the homomorphism rule last applied to it, and the first id of that successor. */
  private imageIds = new Int32Array(0);

  constructor(grammar: Grammar, options: RewriterOptions) {
    this.grammar = grammar;
    this.options = options;
    this.limit = options.limit;
    this.random = new ModuleRandom(hashPair(options.seed, grammar.seed));
    this.links = new TreeLinks(grammar);
    const script = new Script();
    addHostFunctions(script, grammar, this.random);
    this.stepSlot = script.declareInput('Q');
    for (const { name, source } of grammar.blocks) if (name === 'define') script.addUnit(source, 'real')();
    for (const { source } of grammar.blocks) {
      for (const name of findAssignedNames(source))
        if (!script.hasGlobal(name)) script.declareGlobal(name, 'double', () => source.getLocation(0));
    }
    const isAlwaysUnbranched = options.rules === undefined && isUnbranched(grammar);
    const compilePass = (
      name: PassName,
      rules: readonly Production[],
      passOptions: Parameters<typeof emitPass>[2],
    ): [string, EntryPoint] => {
      const contexts = rules.flatMap(({ left, right }) => [...left, ...right]);
      const isUnlinked = isAlwaysUnbranched && contexts.every(({ args }) => args.length === 0);
      if ((contexts.length > 0 && !isUnlinked) || passOptions.callsFunctions) this.linkedPasses.add(name);
      const entry = emitPass(script, rules, { ...passOptions, isUnlinked }, options.isTracked);
      this.maxSuccessorSizes.set(name, [entry.maxModules, entry.maxValues]);
      return [name, entry];
    };
    const compileBlock = (name: BlockName): [string, EntryPoint] => {
      const blocks = grammar.blocks.filter((other) => other.name === name);
      return [name, { body: blocks.map(({ source }) => script.compileStatements(source, 'real')).join('') }];
    };
    const axiom = {
      left: [],
      strict: [{ kind: OPEN, args: [] }],
      right: [],
      successor: grammar.axiom,
      getLocation: () => ({}),
    };
    // In continuous time no step number distinguishes two events, so each event gives the module a new key.
    const isDifferential = grammar.solves.length > 0;
    const inheritance = isDifferential ? 'id' : 'id and key';
    const [mode, rates, dependencies] = emitDifferentialRules(script, grammar.solves, grammar.events);
    const entries: [string, EntryPoint][] = [
      compilePass('axiom', [axiom], { inheritance: 'nothing' }),
      compilePass('rules', grammar.rules, {
        inheritance: 'id and key',
        appliesCuts: true,
        callsFunctions: options.rules !== undefined,
      }),
      compilePass('events', grammar.events, { inheritance, appliesCuts: true, filteredPass: 'events' }),
      compilePass('decomposition', grammar.decomposition.rules, {
        inheritance,
        filteredPass: isDifferential ? 'decomposition' : undefined,
      }),
      compilePass('cuts', [], { inheritance, appliesCuts: true }),
      compilePass('homomorphism', grammar.homomorphism.rules, { inheritance: 'nothing' }),
      ...BLOCK_NAMES.map(compileBlock),
      ['mode', mode],
      ['rates', rates],
      ['dependencies', dependencies],
    ];
    this.program = script.link(entries.map(([, entry]) => entry));
    this.entries = Object.fromEntries(entries.map(([name], i) => [name, this.program.entries[i] as () => number]));
    this.evaluateMode = this.entries.mode;
    this.evaluateRates = this.entries.rates;
    this.collectDependencies = this.entries.dependencies;
  }

  /** Initialises the globals and returns the axiom. */
  start(): Word {
    this.program.start();
    this.runBlock('start');
    const root = new Word(this.grammar.alphabet);
    root.reserve(1, 0, true);
    root.length = 1;
    return this.applyPass('axiom', root, new Word(root.alphabet), 0);
  }

  /** Sets the value of `Q`. */
  setTime(time: number): void {
    this.program.memory[this.stepSlot] = time;
    this.program.resetStepBudget();
  }

  runBlock(compileBlock: (typeof BLOCK_NAMES)[number]): void {
    this.entries[compileBlock]();
  }

  /** Runs `operation`, then restores the globals and the seed. */
  runIsolated<T>(operation: () => T): T {
    const savedMemory = this.program.memory.slice();
    const { seed } = this.random;
    const result = operation();
    this.program.memory.set(savedMemory);
    this.random.seed = seed;
    return result;
  }

  /** Rewrites `input` into `output`. Passes with the same `salt` generate the same random numbers for a module. */
  applyPass(name: PassName, input: Word, output: Word, salt: number): Word {
    this.random.salt = salt;
    this.isHomomorphism = name === 'homomorphism';
    if (this.linkedPasses.has(name)) this.links.update(input);
    if (name === 'rules') this.preallocate(input, output);
    const [modules, values] = this.maxSuccessorSizes.get(name) ?? [0, 0];
    const cursor = { read: 0, written: 0, valuesRead: 0, valuesWritten: 0, firedCount: 0 };
    this.reserve(output, 0, input.length + modules, input.valueCount + values);
    // The arrays grow outside the generated loop, which keeps it small enough to be optimised early.
    while (cursor.read < input.length) {
      this.reserve(output, cursor.written, modules, cursor.valuesWritten + values);
      this.entries[name](this, input, output, cursor);
    }
    output.length = cursor.written;
    output.valueCount = cursor.valuesWritten;
    this.firedCount = cursor.firedCount;
    if (output.length > this.limit) throw new WordOverflowError();
    return output;
  }

  private reserve(word: Word, written: number, extraModules: number, values: number): void {
    if (written > this.limit || values > 2 * this.limit + 0x10000) throw new WordOverflowError();
    word.reserve(written + extraModules, values, this.options.isTracked);
  }

  /**
   * `output` still holds the word that preceded `input`, which gives the growth rate. Allocating now avoids a copy
   * during the pass.
   */
  private preallocate(input: Word, output: Word): void {
    const factor = 1.05 * Math.min(4, input.length / (output.length || 1));
    const [modules, values] = [input.length, input.valueCount].map((count) =>
      Math.ceil(Math.min(this.limit, factor * count)),
    );
    if (modules > output.kinds.length) output.kinds = new Uint8Array(Math.max(modules, 2 * output.kinds.length));
    if (values > output.values.length) output.values = new Float64Array(Math.max(values, 2 * output.values.length));
  }

  deriveKey(parentKey: number, position: number): number {
    return hashPair(parentKey ^ this.random.salt, position);
  }

  /**
   * Allocates `count` ids for a successor and returns the first. Reapplying the same homomorphism rule returns the same
   * ids.
   */
  allocateIds(parentId: number, ruleIndex: number, count: number): number {
    if (this.isHomomorphism) {
      if (2 * parentId >= this.imageIds.length) this.imageIds = growArray(this.imageIds, 2 * parentId + 2);
      if (this.imageIds[2 * parentId] === ruleIndex + 1) return this.imageIds[2 * parentId + 1];
      this.imageIds[2 * parentId] = ruleIndex + 1;
      this.imageIds[2 * parentId + 1] = this.idCount;
    } else this.onAllocateIds?.(parentId, this.idCount, count);
    this.idCount += count;
    return this.idCount - count;
  }

  callRule(word: Word, index: number): Successor | undefined {
    const {
      links,
      options: { rules = {} },
    } = this;
    const name = word.alphabet.names[word.kinds[index]];
    if (!Object.hasOwn(rules, name)) return undefined;
    const result = rules[name]({
      params: (getModule(word, links.offsets, index)?.slice(1) ?? []) as number[],
      left: getModule(word, links.offsets, links.left[index]),
      right: getModule(word, links.offsets, links.findRightNeighbor(word, index)),
      step: this.program.memory[this.stepSlot],
      random: this.random.next,
    });
    return result === undefined ? undefined : parseSuccessor(result, word.alphabet, name);
  }

  appendSuccessor(
    { kinds, values }: Successor,
    input: Word,
    index: number,
    output: Word,
    moduleOffset: number,
    valueOffset: number,
  ): void {
    this.reserve(output, moduleOffset, kinds.length, valueOffset + values.length);
    output.kinds.set(kinds, moduleOffset);
    output.values.set(values, valueOffset);
    const firstId = this.allocateIds(input.ids[index], 0, kinds.length);
    matchSurvivors([input.kinds[index]], kinds).forEach((sourceIndex, n) => {
      output.ids[moduleOffset + n] = sourceIndex < 0 ? firstId + n : input.ids[index];
      output.keys[moduleOffset + n] = sourceIndex < 0 ? this.deriveKey(input.keys[index], n) : input.keys[index];
    });
  }
}
