import { checkPositive } from '../../base/checks.ts';
import { InputError } from '../../base/errors.ts';
import { memoizeLast } from '../../base/memo.ts';
import { checkKeys } from '../../base/suggest.ts';
import { createEmptyMesh, isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import { placed } from '../../geometry/mesh/transform.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { extrude } from '../../geometry/primitives/extrude.ts';
import { boundsOfField, createEmptyFieldError } from '../../geometry/sdf/bounds.ts';
import { CompiledField } from '../../geometry/sdf/compile.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { fromMesh } from '../../geometry/sdf/host-fields.ts';
import { checkResolution } from '../../geometry/sdf/polygonize.ts';
import { createEnclosingGrid } from '../../geometry/sdf/sampled-volume.ts';
import { MarchingCubes } from '../../geometry/voxel/marching-cubes.ts';
import type { SampleGrid } from '../../geometry/voxel/volume.ts';
import { type Bounds, getCenter, getMaxExtent, isEmptyBounds, padBounds, unionBounds } from '../../math/aabb.ts';
import { type Color, toLinear } from '../../math/color.ts';
import { type Animated, sampler } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import { simulate } from '../../scene/animation/simulate.ts';
import { alignTarget } from './alignment.ts';
import { createBandVolume, traceContours } from './extract-front.ts';
import { planMorph } from './morph-plan.ts';
import { GRID_MARGIN, NarrowBand } from './narrow-band.ts';
import { type Flow, LevelSetSolver, type Motion } from './solver.ts';

/** Options of `movingFront`. */
export interface FrontOptions {
  /** The speed along the outward normal, in units per second. */
  readonly speed?: Animated<number>;
  /** The front also moves inwards at this times its curvature, which is 2/r on a sphere. */
  readonly curvature?: Animated<number>;
  /** An additional speed along the normal, as a function of x, y, z and t. */
  readonly speedFunction?: Flow;
  /** An advection velocity: one function of x, y, z and t for each axis. */
  readonly velocity?: readonly [x: Flow, y: Flow, z?: Flow];
  /**
   * The target of a morph, of any position and size, reached after `duration`. The other motions fade out during the
   * morph.
   */
  readonly to?: Field | Mesh;
  /** The duration of a morph, and the time span that the resolution accounts for, in seconds. Default: 3. */
  readonly duration?: number;
  /** Cells along the longest side of the shapes, with what `speed` adds to them in `duration`. Default: 64. */
  readonly resolution?: number;
  /** Overrides `resolution`. */
  readonly cellSize?: number;
  /** Works in 2D, on the central slice of the shape along z. */
  readonly flat?: boolean;
  /** Colours a 3D front by its curvature, from the first colour at low curvature to the second at high curvature. */
  readonly colors?: readonly [gentle: Color, tight: Color];
}

/** The zero level set of an evolving function. It can be evaluated at any time, in any order. */
export interface Front {
  /** The initial cell size. A morph to a shape of another size scales the cells with the front. */
  readonly cellSize: number;
  cellSizeAt(t: number): number;
  /** The AABB that the resolution applies to. */
  readonly bounds: Bounds;
  /** A closed mesh, which is empty once the front has vanished. A flat front gives a slab. */
  meshAt(t: number): Mesh;
  /** The outline of a flat front: anticlockwise around the solid, and clockwise around its holes. */
  ringsAt(t: number): Ring[];
  /** The sample counts of the narrow band and of the whole grid, and the number of sample updates up to time `t`. */
  costAt(t: number): { band: number; grid: number; updates: number };
}

export const DEFAULT_DURATION = 3;

const FRONT_KEYS = new Set(
  'speed curvature speedFunction velocity to duration resolution cellSize flat colors'.split(' '),
);

/** Simulation states per second. Each takes as many substeps as stability requires. */
const STEP_RATE = 30;

/** The extra distance, in cells, that a morph may travel beyond its longest path to converge on its target. */
const SETTLING_CELLS = 12;

const GROWTH_SAMPLE_COUNT = 64;

/** The maximum outward displacement that a speed produces within `duration`. */
function computeMaxGrowth(getSpeed: (t: number) => number, duration: number): number {
  let displacement = 0;
  let maxDisplacement = 0;
  for (let i = 0.5; i < GROWTH_SAMPLE_COUNT; i++) {
    displacement += (getSpeed((duration * i) / GROWTH_SAMPLE_COUNT) * duration) / GROWTH_SAMPLE_COUNT;
    maxDisplacement = Math.max(maxDisplacement, displacement);
  }
  if (Number.isFinite(displacement)) return maxDisplacement;
  throw new InputError('the speed is not finite', { hint: 'Give a speed in units per second.' });
}

function projectBounds({ min, max }: Bounds): Bounds {
  return { min: [min[0], min[1], 0], max: [max[0], max[1], 0] };
}

function createSliceGrid({ origin, cellSize, cells }: SampleGrid, bounds: Bounds): SampleGrid {
  return { origin: [origin[0], origin[1], getCenter(bounds)[2]], cellSize, cells: [cells[0], cells[1], 0] };
}

/** Moves the surface of a field or a mesh by the level set method. */
export function movingFront(shape: Field | Mesh, options: FrontOptions = {}): Front {
  checkKeys(options, FRONT_KEYS, 'movingFront');
  const { speed = 0, curvature = 0, to, duration = DEFAULT_DURATION, resolution = 64, flat = false, colors } = options;
  checkResolution(resolution);
  const fields = (to ? [shape, to] : [shape]).map((input) => (isMesh(input) ? fromMesh(input) : input));
  const boxes = fields.map((field) => boundsOfField(field));
  if (boxes.some(isEmptyBounds)) throw createEmptyFieldError(fields[boxes.findIndex(isEmptyBounds)], 0, 0);
  // In 2D only the outlines are compared, so each shape keeps its own depth.
  const [source, target] = flat ? boxes.map(projectBounds) : boxes;
  const alignment = target && alignTarget(fields[1], target, source);
  if (alignment) {
    fields[1] = alignment.alignedTarget;
    boxes[1] = boundsOfField(alignment.alignedTarget);
  }
  const bounds = padBounds(unionBounds(boxes), computeMaxGrowth(sampler(speed), duration));
  const maxExtent = flat
    ? Math.max(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1])
    : getMaxExtent(bounds);
  const { cellSize = maxExtent / resolution } = options;
  checkPositive(cellSize, 'the cell size');
  const [sourceBand, targetBand] = fields.map((field, i) => {
    const grid = createEnclosingGrid(flat ? projectBounds(bounds) : bounds, cellSize, GRID_MARGIN + 1);
    const band = new NarrowBand().initialize(flat ? createSliceGrid(grid, boxes[i]) : grid, new CompiledField(field));
    if (band.size > 0) return band;
    throw flat
      ? new InputError('the central slice of the shape is empty', {
          hint: 'Rotate the shape, or raise the resolution.',
        })
      : createEmptyFieldError(field, 0, cellSize);
  });
  const plan = targetBand && planMorph(sourceBand, targetBand);
  const getProgress = (t: number): number => (duration > 0 ? clamp(t / duration) : 1);
  const motion: Motion = {
    getSpeed: sampler(speed),
    getCurvatureWeight: sampler(curvature),
    speedFunction: options.speedFunction,
    velocity: options.velocity && [0, 1, 2].map((axis) => options.velocity?.[axis] ?? (() => 0)),
    // Most of a front has a short distance to travel, so the speed starts low and increases.
    target: plan && {
      band: targetBand,
      getMorphSpeed: (t) => ((plan.maxDistance + SETTLING_CELLS) / duration) * (0.2 + 2.4 * getProgress(t) ** 2),
    },
    getMotionWeight: (t) => (plan ? Math.max(0, 1 - 2 * getProgress(t)) : 1),
  };
  const solver = new LevelSetSolver(motion);
  const start = sourceBand.save();
  const advance = (band: NarrowBand, from: number, until: number): number => {
    if (from === 0 && plan?.seeds.length) {
      for (const seed of plan.seeds) band.addSeed(seed);
      band.rebuild(0);
    }
    return solver.advance(band, from, until);
  };
  const simulation = simulate({
    rate: STEP_RATE,
    start: () => ({ band: sourceBand.restore(start), updates: 0 }),
    step(state, { time, dt }) {
      state.updates += advance(state.band, time - dt, time);
    },
    save: ({ band, updates }) => ({ band: band.save(), updates }),
    restore: (saved, spare) => ({ band: spare.band.restore(saved.band), updates: saved.updates }),
  });
  const scratchBand = new NarrowBand();
  function getBand(t: number): NarrowBand {
    if (targetBand && t >= duration - 1e-9) return targetBand;
    const { band } = simulation.at(t);
    const stepTime = Math.max(0, Math.floor(t * STEP_RATE + 1e-6) / STEP_RATE);
    if (t - stepTime < 1e-6) return band;
    advance(scratchBand.restore(band.save()), stepTime, t);
    return scratchBand;
  }
  const ringsAt = (t: number): Ring[] => {
    if (!flat) throw new InputError('a front in 3D has no outline', { hint: 'Pass flat: true.' });
    const rings = traceContours(getBand(t));
    if (!alignment) return rings;
    const { position, scale } = alignment.getTransform(getProgress(t));
    return rings.map((ring) => ring.map(([x, y]) => [position[0] + scale * x, position[1] + scale * y]));
  };
  const getScale = (t: number): number => alignment?.getTransform(getProgress(t)).scale ?? 1;
  const marchingCubes = new MarchingCubes();
  const curvatureColors = colors && {
    flatColor: toLinear(colors[0]),
    curvedColor: toLinear(colors[1]),
    radius: maxExtent / 18,
  };
  function computeMesh(t: number): Mesh {
    if (flat) {
      const rings = ringsAt(t);
      return rings.length > 0 ? extrude(rings, { depth: (maxExtent * getScale(t)) / 20 }) : createEmptyMesh();
    }
    const band = getBand(t);
    const mesh = marchingCubes.march(band.grid, createBandVolume(band, curvatureColors));
    if (!alignment) return mesh;
    const { position, scale } = alignment.getTransform(getProgress(t));
    return placed(mesh, position, undefined, scale);
  }
  return {
    cellSize,
    cellSizeAt: (t) => cellSize * getScale(t),
    bounds,
    ringsAt,
    meshAt: memoizeLast(computeMesh),
    costAt(t) {
      const { band, updates } = simulation.at(t);
      return { band: band.size, grid: band.phi.length, updates };
    },
  };
}
