import { formatValue, InputError } from '../../base/errors.ts';
import { formatCount } from '../../base/limits.ts';
import type { Bounds } from '../../math/aabb.ts';
import type { Color } from '../../math/color.ts';
import { type Animated, isAnimated, sampler, type TimeFunction } from '../../math/keyframes.ts';

// The expression tree of a field compiles to JavaScript that reads every number from one array, N, so that time changes
// the array and never the code. Addresses are relative to `b`, the base of the current operand. Operands that differ
// only in their numbers therefore share code, and a union of a thousand spheres is one short loop.

/** The statements that evaluate a node at the point `x, y, z`, in each of three modes. */
export interface FieldCode {
  /** Sets `v`. */
  readonly value: string;
  /**
   * Sets `lo` and `hi` to bounds on all values within `r` of the point, and prunes the operands that have no effect
   * there.
   */
  readonly range: string;
  /** Sets `v` and the colour `cr, cg, cb`. A node without a colour inherits `ir, ig, ib`. */
  readonly paint: string;
  /** If the value is the distance from a point: that point's x, y and z. */
  readonly center?: readonly string[];
  /** Complete kernels that are faster than `value`, used if this node is the root. See `Sampler`. */
  readonly fastPaths?: { readonly block: string; readonly gradients: string };
}

export type EvaluationMode = 'value' | 'range' | 'paint';

export interface FieldNode {
  emit(program: FieldProgram): FieldCode;
  /** An AABB of all points where the value is below `level`. It may be infinite. */
  computeBounds(t: number, level: number): Bounds;
  /** The first colour in this subtree. */
  readonly color?: Animated<Color>;
  /** Explains why the node has no interior, given the minimum value found, if it can. */
  diagnoseEmpty?(t: number, minValue: number): InputError | undefined;
}

export type PointFunction = (x: number, y: number, z: number) => number;

/** The numbers that the code of a node reads, as a function of time. */
export interface Uniforms {
  readonly isTimeVarying: boolean;
  readonly getValues: TimeFunction<readonly number[]>;
}

/** A finite substitute for infinity in intervals, which avoids NaN. */
export const HUGE = 1e30;

const MAX_UNIFORMS = 4_000_000;

/** Derives uniforms from animated inputs. `ownerName` is for error messages, as in "a sphere". */
export function createUniforms<const T extends readonly unknown[]>(
  ownerName: string,
  inputs: { readonly [K in keyof T]: Animated<T[K]> },
  derive: (...values: T) => readonly number[],
): Uniforms {
  const samplers = inputs.map((input) => sampler(input));
  const isTimeVarying = inputs.some(isAnimated);
  let cachedTime = 0;
  let cachedValues: readonly number[] | undefined;
  const getValues = (t: number): readonly number[] => {
    if (cachedValues && (t === cachedTime || !isTimeVarying)) return cachedValues;
    const values = samplers.map((getValue) => getValue(t));
    const derived = values.flat(2).every(Number.isFinite) ? derive(...(values as unknown as T)) : [NaN];
    if (!derived.every(Number.isFinite))
      throw new InputError(
        `${ownerName} has the non-finite input ${values.map(formatValue).join(' and ')}${isTimeVarying ? ` at ${t} s` : ''}`,
        {
          hint: 'Give finite numbers, and a point as [x, y, z].',
        },
      );
    cachedTime = t;
    cachedValues = derived;
    return derived;
  };
  getValues(0);
  return { isTimeVarying, getValues };
}

export function emitAllModes(emit: (mode: EvaluationMode) => string): FieldCode {
  return { value: emit('value'), range: emit('range'), paint: emit('paint') };
}

/** Emits code over the operands of one node, of which only some are active in a small region. */
export interface OperandEmitter {
  /** Evaluates each active operand and then runs `epilogue`. `j` counts the operands up to `n`. */
  emitEvaluation(mode: EvaluationMode, epilogue: string): string;
  /** Runs `code` for each active operand, with `b` at its base. */
  emitLoop(code: string): string;
  /** In `range` code: keeps active, for subregions, the operands `j` that pass `test`. */
  emitPruning(test: string): string;
  /** Opens a block that declares `n`, and `s`, the offset in N of four scratch numbers per operand. */
  readonly prologue: string;
}

/** Lays out the memory of a field as its nodes emit their code. */
export class FieldProgram {
  size = 0;
  hasColors = false;
  /** Whether an operand has an unknown Lipschitz bound, so that its values are not comparable with the others. */
  mixesScales = false;
  /** The initial memory: uniforms for N, and integers for L, which holds the operand lists. */
  readonly uniforms: { readonly address: number; readonly source: Uniforms }[] = [];
  readonly links: [address: number, value: number][] = [];
  /** The host functions that generated code calls through H. */
  readonly hostFunctions: TimeFunction<PointFunction>[] = [];
  private base = 0;

  /** Allocates uniforms, and returns a function that substitutes their addresses for `$0`, `$1` and so on in code. */
  bind(source: Uniforms): (code: string) => string {
    const address = this.reserve(source.getValues(0).length);
    const offset = address - this.base;
    this.uniforms.push({ address, source });
    return (code) => code.replace(/\$(\d+)/g, (_, i) => `N[b+${offset + Number(i)}]`);
  }

  /** Registers a host function, and returns the expression that references it. */
  bindHostFunction(getFunction: TimeFunction<PointFunction>): string {
    const address = this.reserve(1);
    this.links.push([address, this.hostFunctions.push(getFunction) - 1]);
    return `H[L[b+${address - this.base}]]`;
  }

  /** Records that the node being emitted has no known Lipschitz bound. */
  markUnknownSlope(): void {
    this.mixesScales ||= this.base > 0;
  }

  addOperands<T>(items: readonly T[], emit: (item: T) => FieldCode): OperandEmitter {
    const parentBase = this.base;
    const list = this.reserve(1 + 4 * items.length);
    const kinds = new Map<string, { kind: number; code: FieldCode }>();
    this.links.push([list, items.length]);
    items.forEach((item, i) => {
      const base = this.reserve(1);
      this.base = base;
      const code = emit(item);
      const { kind } = kinds.getOrInsertComputed(code.paint + code.range, () => ({ kind: kinds.size, code }));
      this.links.push([list + 1 + i, base], [base, kind]);
    });
    this.base = parentBase;
    const codes = [...kinds.values()].map(({ code }) => code);
    const emitDispatch = (mode: EvaluationMode): string =>
      codes.length === 1
        ? `{${codes[0][mode]}}`
        : `switch(L[b]){${codes.map((code, kind) => `case ${kind}:{${code[mode]}}break;`).join('')}}`;
    const emitLoop = (code: string): string => `for(let j=0;j<n;j++){const b=L[p+s+j];${code}}`;
    // L has one copy of all lists per octree depth. `p` is the offset of the current copy, and `o` of the next.
    return {
      prologue: `{const s=b+${list - parentBase + 1},n=L[p+s-1];`,
      emitLoop,
      emitEvaluation: (mode, epilogue) => emitLoop(emitDispatch(mode) + epilogue),
      emitPruning: (test) => `{let kept=0;for(let j=0;j<n;j++)if(${test})L[o+s+kept++]=L[p+s+j];L[o+s-1]=kept;}`,
    };
  }

  private reserve(count: number): number {
    this.size += count;
    if (this.size > MAX_UNIFORMS)
      throw new InputError(`the field holds more than ${formatCount(MAX_UNIFORMS)} numbers`, {
        hint: 'Use fewer parts or repeats.',
      });
    return this.size - count;
  }
}
