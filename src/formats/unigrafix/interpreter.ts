import { InputError } from '../../base/errors.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { type Listener, type SceneEvent, type Simulation, simulate } from '../../scene/animation/simulate.ts';
import type { Formula, Instance, Model, Quantity } from './model.ts';
import { type BumpVariable, ModelProgram, OBJECT_LAYOUT, type ProgramContext } from './program.ts';
import type { ScriptSources } from './scripts.ts';

/** UniGrafix frames run at this rate, whatever the rate of the output. */
export const FRAME_RATE = 30;

/** The viewport size that the mouse variables refer to. A `pointer` event has fractions of its width and height. */
const RESOLUTION = [1280, 720] as const;

/** The effect of `set_color` and `set_texture` on an instance. */
export interface MaterialOverride {
  readonly color?: Vec3;
  /** An index into the program's `textureNames`, or -1. */
  readonly texture: number;
}

/** Evaluates a model's formulas at any time. Stateful formulas are stepped once per frame by a simulation. */
export class Interpreter implements Listener {
  readonly program: ModelProgram;
  /** Returns the instances on the path to an event's target. Set once the scene's nodes exist. */
  findInstances: (target: string) => readonly Instance[] = () => [];
  private readonly memory: Float64Array;
  private readonly simulation: Simulation<Float64Array> | undefined;
  private events: readonly SceneEvent[] = [];
  private loadedFrame = NaN;

  constructor(model: Model, sources: ScriptSources, context: ProgramContext) {
    this.program = new ModelProgram(model, sources, context);
    this.memory = this.program.linked.memory;
    if (this.program.isStateful) this.simulation = this.createSimulation();
    else this.start();
    const memory = this.loadTime(0);
    for (const { definition, slot, bounds } of this.program.bumpVariables) {
      const [min, max] = bounds.map((bound) => memory[bound]);
      const valueAt = this.program.animatedSlots.has(slot) ? (t: number): number => this.loadTime(t)[slot] : undefined;
      context.variable?.(definition.name, {
        default: memory[slot],
        min,
        max,
        doc: definition.value.source.text.trim(),
        valueAt,
      });
    }
  }

  get hears(): string[] {
    return this.program.readsPointer ? ['click', 'pointer'] : ['click'];
  }

  listen(events: readonly SceneEvent[]): void {
    if (events !== this.events) this.loadedFrame = NaN;
    this.events = events;
    this.simulation?.listen(events);
  }

  isAnimated(quantity: Quantity): boolean {
    return typeof quantity !== 'number' && this.program.animatedSlots.has(this.program.slots.get(quantity) as number);
  }

  /** A formula's value at `t` seconds, which may be NaN. */
  evaluateUnchecked(formula: Formula, t: number): number {
    return this.loadTime(t)[this.program.slots.get(formula) as number];
  }

  /** A quantity's value at `t` seconds. Throws at the formula's location if it is not finite. */
  evaluate(quantity: Quantity, t: number): number {
    if (typeof quantity === 'number') return quantity;
    const value = this.evaluateUnchecked(quantity, t);
    if (Math.abs(value) < 3e38) return value;
    throw new InputError(
      `the expression evaluates to ${value}${this.isAnimated(quantity) ? ` at frame ${Number(this.loadedFrame.toFixed(3))}` : ''}`,
      {
        at: quantity.source.getLocation(0),
        hint: 'Check for a division by zero, or a root, logarithm or arc cosine of a number out of range.',
      },
    );
  }

  /** Applies `combine` to the values of `quantities`: once if none is animated, else as a function of time. */
  animate<T>(quantities: readonly Quantity[], combine: (values: number[]) => T): T | TimeFunction<T> {
    const evaluate = (t: number): T => combine(quantities.map((quantity) => this.evaluate(quantity, t)));
    return quantities.some((quantity) => this.isAnimated(quantity)) ? evaluate : evaluate(0);
  }

  /** Undefined if no script sets a colour or a texture, or if the instance has no formula. */
  getMaterialOverride(instance: Instance): TimeFunction<MaterialOverride> | undefined {
    const object = this.program.objects.get(instance);
    if (object === undefined || !this.program.overridesMaterials) return undefined;
    return (t) => {
      const memory = this.loadTime(t);
      const [red, green, blue, isSet] = memory.subarray(object + OBJECT_LAYOUT.color, object + OBJECT_LAYOUT.texture);
      return {
        color: isSet ? [clamp(red), clamp(green), clamp(blue)] : undefined,
        texture: memory[object + OBJECT_LAYOUT.texture] - 1,
      };
    };
  }

  /** The last frame before a bounded variable leaves its range, if one does by `maxFrame`. */
  findLastFrameInBounds(maxFrame: number): number | undefined {
    const isInBounds = (memory: Float64Array, { slot, bounds: [minSlot, maxSlot] }: BumpVariable): boolean => {
      const tolerance = 1e-6 * (memory[maxSlot] - memory[minSlot]);
      return memory[slot] >= memory[minSlot] - tolerance && memory[slot] <= memory[maxSlot] + tolerance;
    };
    const boundedVariables = this.program.bumpVariables.filter(
      (bump) => this.program.animatedSlots.has(bump.slot) && isInBounds(this.loadTime(0), bump),
    );
    for (let frame = 1; frame <= maxFrame && boundedVariables.length > 0; frame++) {
      const memory = this.loadTime(frame / FRAME_RATE);
      if (!boundedVariables.every((bump) => isInBounds(memory, bump))) return Math.max(1, frame - 1);
    }
    return undefined;
  }

  private loadTime(t: number): Float64Array {
    const exactFrame = t * FRAME_RATE;
    const frame = Math.abs(exactFrame - Math.round(exactFrame)) < 1e-6 ? Math.round(exactFrame) : exactFrame;
    if (frame === this.loadedFrame) return this.memory;
    this.loadedFrame = NaN;
    if (this.simulation) this.memory.set(this.simulation.at(t));
    this.setFrame(frame);
    this.program.run('sample');
    this.loadedFrame = frame;
    return this.memory;
  }

  private setFrame(frame: number): void {
    const { inputs, linked } = this.program;
    this.memory[inputs.frame] = frame;
    this.memory[inputs.time] = frame / FRAME_RATE;
    linked.resetStepBudget();
  }

  private start(): void {
    const { inputs, linked } = this.program;
    linked.start();
    this.memory[inputs.width] = RESOLUTION[0];
    this.memory[inputs.height] = RESOLUTION[1];
    this.program.run('initial');
  }

  private createSimulation(): Simulation<Float64Array> {
    const { memory, program } = this;
    const runFrame = (frame: number, events: readonly SceneEvent[]): void => {
      this.setFrame(frame);
      const clicked = events.flatMap((event) => this.handleEvent(event));
      for (const object of clicked) memory[object + OBJECT_LAYOUT.clicked] = 1;
      program.run('step');
      for (const object of clicked) memory[object + OBJECT_LAYOUT.clicked] = 0;
    };
    return simulate({
      rate: FRAME_RATE,
      start: () => {
        this.start();
        runFrame(0, []);
        return memory.slice();
      },
      step: (state, { time, events }) => {
        memory.set(state);
        runFrame(Math.round(time * FRAME_RATE), events);
        state.set(memory);
      },
    });
  }

  /** Updates the mouse variables, and returns the objects that the event clicks. */
  private handleEvent({ type, target, value }: SceneEvent): number[] {
    const { inputs, objects, sceneObject } = this.program;
    if (type === 'pointer' && Array.isArray(value)) {
      this.memory[inputs.mouseX] = Number(value[0]) * RESOLUTION[0];
      this.memory[inputs.mouseY] = Number(value[1]) * RESOLUTION[1];
    }
    return type === 'click'
      ? [sceneObject, ...this.findInstances(target).flatMap((instance) => objects.get(instance) ?? [])]
      : [];
  }
}
