import { toLinear } from '../../math/color.ts';
import { type Field, getFieldNode } from './field.ts';
import { computeSmoothMin } from './operators.ts';
import { FieldProgram, type PointFunction } from './program.ts';

/** The maximum nesting depth of regions. */
const MAX_DEPTH = 12;

const DEFAULT_COLOR = '#d9d6d0';

/**
 * Evaluates a field at one time, for batches of points. A `depth` above 0 asserts that the points lie in the last
 * region passed to `narrow` at `depth - 1`, where most operands of the field are pruned.
 */
export interface Sampler {
  /** The lower and upper bound computed by the last `narrow`. */
  readonly range: Float64Array;
  /** Bounds the values in a sphere (xyz and radius) within the region at `depth`, by interval arithmetic. */
  narrow(sphere: Float64Array, depth: number): void;
  /** `points` has xyz per point. */
  sample(points: Float64Array, values: Float64Array, count: number, depth: number): void;
  /** Like `sample`, for linear red, green and blue. */
  readonly paint?: Sampler['sample'];
  /** Like `sample`, for unnormalized gradients, if the field has a faster method than finite differences. */
  readonly gradients?: Sampler['sample'];
  /** Like `sample`, for the 64 points of a block, given by the xyz of the first point and the spacing. */
  readonly block?: Sampler['sample'];
}

type Kernel = (
  N: Float64Array,
  L: Int32Array,
  H: PointFunction[],
  P: Float64Array,
  out: Float64Array,
  count: number,
  p: number,
  o: number,
) => void;

/** Fields with the same structure share their kernels, which the JIT has then already optimised. */
const kernelCache = new Map<string, Kernel>();
const MAX_CACHED_KERNELS = 256;

function getKernel(body: string): Kernel {
  if (kernelCache.size > MAX_CACHED_KERNELS) kernelCache.clear();
  return kernelCache.getOrInsertComputed(body, () => {
    const code = body.replace(/\b(sqrt|abs|min|max|sin|cos|atan2|exp)\(/g, 'Math.$1(');
    const prologue = 'const b=0;let v=0,lo=0,hi=0,cr=0,cg=0,cb=0;';
    return new Function('softMin', `'use strict';return function field(N,L,H,P,out,count,p,o){${prologue}${code}}`)(
      computeSmoothMin,
    );
  });
}

function emitPointLoop(code: string): string {
  return `for(let i=0;i<count;i++){const x=P[3*i],y=P[3*i+1],z=P[3*i+2];${code}}`;
}

/** A field compiled to JavaScript. It is evaluated at time 0 until `seek` is called. */
export class CompiledField implements Sampler {
  readonly range = new Float64Array(2);
  readonly paint?: Sampler['sample'];
  readonly gradients?: Sampler['sample'];
  readonly block?: Sampler['sample'];
  private readonly program = new FieldProgram();
  private readonly numbers: Float64Array;
  private readonly lists: Int32Array;
  private readonly valueKernel: Kernel;
  private readonly rangeKernel: Kernel;
  private readonly point = new Float64Array(3);
  private hostFunctions: PointFunction[] = [];
  private time = NaN;

  constructor(field: Field) {
    const { program } = this;
    const { value, range, paint, fastPaths } = getFieldNode(field).emit(program);
    this.numbers = new Float64Array(program.size);
    this.lists = new Int32Array(MAX_DEPTH * program.size);
    for (const [address, link] of program.links) this.lists[address] = link;
    for (const { address, source } of program.uniforms) this.numbers.set(source.getValues(0), address);
    this.valueKernel = getKernel(emitPointLoop(`{${value}}out[i]=v;`));
    this.rangeKernel = getKernel(`const x=P[0],y=P[1],z=P[2],r=P[3];{${range}}out[0]=lo;out[1]=hi;`);
    if (program.hasColors) {
      const [red, green, blue] = toLinear(DEFAULT_COLOR);
      this.paint = this.linkKernel(
        `const ir=${red},ig=${green},ib=${blue};${emitPointLoop(`{${paint}}out[3*i]=cr;out[3*i+1]=cg;out[3*i+2]=cb;`)}`,
      );
    }
    if (fastPaths) {
      this.block = this.linkKernel(fastPaths.block);
      this.gradients = this.linkKernel(fastPaths.gradients);
    }
    this.seek(0);
  }

  /** Whether the surface must be located by root finding, because linear interpolation between samples is invalid. */
  get mixesScales(): boolean {
    return this.program.mixesScales;
  }

  seek(t: number): this {
    if (t === this.time) return this;
    this.time = NaN;
    for (const { address, source } of this.program.uniforms)
      if (source.isTimeVarying) this.numbers.set(source.getValues(t), address);
    this.hostFunctions = this.program.hostFunctions.map((getFunction) => getFunction(t));
    this.time = t;
    return this;
  }

  valueAt(x: number, y: number, z: number): number {
    const { point } = this;
    point[0] = x;
    point[1] = y;
    point[2] = z;
    this.sample(point, point, 1, 0);
    return point[0];
  }

  narrow(sphere: Float64Array, depth: number): void {
    const { size } = this.program;
    this.rangeKernel(
      this.numbers,
      this.lists,
      this.hostFunctions,
      sphere,
      this.range,
      1,
      depth * size,
      (depth + 1) * size,
    );
  }

  sample(points: Float64Array, values: Float64Array, count: number, depth: number): void {
    this.valueKernel(this.numbers, this.lists, this.hostFunctions, points, values, count, depth * this.program.size, 0);
  }

  private linkKernel(body: string): Sampler['sample'] {
    const kernel = getKernel(body);
    const { size } = this.program;
    return (points, out, count, depth) =>
      kernel(this.numbers, this.lists, this.hostFunctions, points, out, count, depth * size, 0);
  }
}

/** Compiles a field to a function of a point and a time. */
export function compileField(field: Field): (x: number, y: number, z: number, t?: number) => number {
  const compiled = new CompiledField(field);
  return (x, y, z, t = 0) => compiled.seek(t).valueAt(x, y, z);
}
