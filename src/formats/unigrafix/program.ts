import { InputError } from '../../base/errors.ts';
import type { BuildContext } from '../../scene/params/generator.ts';
import { ExpressionParser } from '../../script/expression-parser.ts';
import { type CompiledExpression, type EntryPoint, type Program, Script } from '../../script/script.ts';
import type { Formula, Instance, Model, VariableDefinition } from './model.ts';
import type { ScriptSources } from './scripts.ts';

/** The predefined names that scripts can read, by meaning. */
const INPUT_NAMES = {
  frame: ['FRAME', 't', 'Time'],
  time: ['TIME'],
  mouseX: ['MOUSE_X'],
  mouseY: ['MOUSE_Y'],
  width: ['RESOLUTION_X'],
  height: ['RESOLUTION_Y'],
  interaction: ['interaction'],
  object: ['object'],
} as const;

/**
 * The memory layout of an object: a clicked flag; red, green, blue and a flag that they are set; its texture index plus
 * one.
 */
export const OBJECT_LAYOUT = { clicked: 0, color: 1, texture: 5, size: 6 } as const;

/** Statements are linked in groups of this many, because V8 does not optimise very large functions. */
const STATEMENTS_PER_ENTRY = 64;

/** `initial` runs once, `step` once per frame in order, and `sample` for each requested time. */
type Phase = 'initial' | 'step' | 'sample';

export type ProgramContext = Partial<Pick<BuildContext, 'seed' | 'variable'>>;

export interface BumpVariable {
  readonly definition: VariableDefinition;
  readonly slot: number;
  /** The slots of its minimum and maximum, if it has them. */
  readonly bounds: readonly number[];
}

/** A model's variables and formulas, each compiled once and scheduled in a phase. */
export class ModelProgram {
  readonly linked: Program;
  readonly inputs: Record<keyof typeof INPUT_NAMES, number>;
  /** The memory slot of each formula's value. */
  readonly slots = new Map<Formula, number>();
  readonly animatedSlots = new Set<number>();
  readonly bumpVariables: BumpVariable[] = [];
  /** The first slot of each instance that has a formula. That slot is also its `object`. */
  readonly objects = new Map<Instance, number>();
  /** The object of the formulas that are outside any instance. */
  readonly sceneObject: number;
  /** The files that scripts name in `set_texture`. */
  readonly textureNames: readonly string[];
  readonly isInteractive: boolean;
  readonly readsPointer: boolean;
  readonly isStateful: boolean;
  private readonly script: Script;
  private readonly statements: Record<Phase, string[]> = { initial: [], step: [], sample: [] };
  private readonly entryCounts: number[] = [];

  constructor(model: Model, sources: ScriptSources, { seed = 1, variable }: ProgramContext) {
    const script = new Script(seed);
    this.script = script;
    const inputs = Object.entries(INPUT_NAMES).map(([key, names]) => [key, script.declareInput(...names)]);
    this.inputs = Object.fromEntries(inputs);
    this.sceneObject = script.reserveSlots(OBJECT_LAYOUT.size);
    for (const { instance } of model.formulas)
      if (instance) this.objects.getOrInsertComputed(instance, () => script.reserveSlots(OBJECT_LAYOUT.size));
    this.addMaterialFunctions();
    const variableSlots = this.declareVariables(model, sources);
    const compile = ({ source, dialect }: Formula): CompiledExpression =>
      script.compile(dialect === 'c' ? sources.macros.expand(source) : source, dialect);
    const values = model.variables.map(({ value }) => compile(value));
    const formulas = model.formulas.map(compile);
    const expressions = [...values, ...formulas];
    const { frame, time, mouseX, mouseY, interaction } = this.inputs;
    for (const slot of [frame, time, mouseX, mouseY, interaction, ...expressions.flatMap(({ writes }) => [...writes])])
      this.animatedSlots.add(slot);
    this.readsPointer = expressions.some(({ reads }) => reads.has(mouseX) || reads.has(mouseY));
    this.isInteractive = this.readsPointer || expressions.some(({ reads }) => reads.has(interaction));
    this.isStateful = this.isInteractive || expressions.some(({ writes }) => writes.size > 0);
    this.textureNames = script.strings;

    const unassignedSlots = new Set(variableSlots.filter((_, i) => !model.variables[i].type));
    model.variables.forEach((definition, i) => {
      checkVariable(definition, values[i], unassignedSlots);
      unassignedSlots.delete(variableSlots[i]);
      if (definition.type) {
        this.schedule(values[i], script.reserveSlots());
        return;
      }
      const bounds = (definition.bounds ?? []).map((bound) => this.schedule(compile(bound), script.reserveSlots()));
      this.bumpVariables.push({ definition, slot: variableSlots[i], bounds });
      const override = variable?.(definition.name, { default: 0 });
      const value =
        override === undefined
          ? values[i]
          : { code: script.addHostValue(override), reads: new Set<number>(), writes: new Set<number>() };
      this.schedule(value, variableSlots[i], undefined, true);
    });
    model.formulas.forEach((formula, i) => {
      this.slots.set(formula, this.schedule(formulas[i], script.reserveSlots(), formula.instance));
    });
    this.linked = this.link();
  }

  get overridesMaterials(): boolean {
    return this.animatedSlots.has(this.sceneObject);
  }

  run(phase: Phase): void {
    const index = Object.keys(this.statements).indexOf(phase);
    for (let i = this.entryCounts[index - 1] ?? 0; i < this.entryCounts[index]; i++) this.linked.entries[i]();
  }

  /** Schedules the assignment of the compiled value to `slot` in each phase where it may change. Returns `slot`. */
  private schedule(
    { code, reads, writes }: CompiledExpression,
    slot: number,
    instance?: Instance,
    isRead = false,
  ): number {
    const { interaction, object } = this.inputs;
    const objectSlot = (instance && this.objects.get(instance)) ?? this.sceneObject;
    const context =
      reads.has(interaction) || reads.has(object)
        ? `M[${interaction}]=M[${objectSlot + OBJECT_LAYOUT.clicked}];M[${object}]=${objectSlot};`
        : '';
    const statement = `${context}M[${slot}]=${code};`;
    const isStateful = writes.size > 0 || reads.has(interaction);
    const isAnimated = isStateful || [...reads].some((read) => this.animatedSlots.has(read));
    if (isAnimated) this.animatedSlots.add(slot);
    if (isStateful || (isAnimated && isRead)) this.statements.step.push(statement);
    if (!isStateful) this.statements[isAnimated ? 'sample' : 'initial'].push(statement);
    return slot;
  }

  private link(): Program {
    const entries: EntryPoint[] = [];
    for (const statements of Object.values(this.statements)) {
      for (let i = 0; i < statements.length; i += STATEMENTS_PER_ENTRY)
        entries.push({ body: statements.slice(i, i + STATEMENTS_PER_ENTRY).join('\n') });
      this.entryCounts.push(entries.length);
    }
    return this.script.link(entries);
  }

  /** Declares all names first, so that they can be used in any order. Returns the slot of each variable. */
  private declareVariables({ variables }: Model, { units, modules }: ScriptSources): number[] {
    for (const exports of modules) this.script.addModule(exports);
    const bodies = units.map((unit) => this.script.addUnit(unit));
    const slots = variables.map(({ name, type, getLocation }) =>
      this.script.declareGlobal(name, type ? new ExpressionParser(type, 'c').parseFullType() : 'double', getLocation),
    );
    for (const compileBodies of bodies) compileBodies();
    return slots;
  }

  private addMaterialFunctions(): void {
    const objects = new Set(this.objects.values());
    const writeOverride = (memory: Float64Array, object: number, offset: number, values: number[]): number => {
      if (objects.has(object)) memory.set(values, object + offset);
      return 0;
    };
    const writes = [this.sceneObject];
    this.script.addHostFunction('set_color', {
      params: ['number', 'number', 'number', 'number'],
      writes,
      run: (memory, object: number, ...rgb: number[]) =>
        writeOverride(memory, object, OBJECT_LAYOUT.color, [...rgb, 1]),
    });
    this.script.addHostFunction('set_texture', {
      params: ['number', 'string'],
      writes,
      run: (memory, object: number, name: number) => writeOverride(memory, object, OBJECT_LAYOUT.texture, [name + 1]),
    });
  }
}

function checkVariable(
  { name, type, value }: VariableDefinition,
  { reads, writes }: CompiledExpression,
  unassignedSlots: ReadonlySet<number>,
): void {
  if (type && writes.size === 0)
    throw new InputError('the expression assigns nothing', {
      at: value.source.getLocation(0),
      hint: `Write $ ${name} = … $.`,
    });
  if (![...reads].some((slot) => unassignedSlots.has(slot))) return;
  throw new InputError(`the variable ${name} uses a BUMP variable that has no value yet`, {
    at: value.source.getLocation(0),
    hint: 'Put each variable after those that it uses. To keep state, write vardef name $type$ $assignment$;.',
  });
}
