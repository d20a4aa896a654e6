import { box, sphere } from '../../geometry/primitives/primitives.ts';
import { clamp } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import { group } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { shapeInput } from '../../scene/params/inputs.ts';
import { choice, color, curve, integer, list, number, optional, text, toggle } from '../../scene/params/params.ts';
import { createBrickNodes } from './brick-nodes.ts';
import { fitBricks } from './fit.ts';
import { createFlockMotion } from './motion/flock-motion.ts';
import { createMotionLayout, type Motion } from './motion/layout.ts';
import { createPlannedMotion } from './motion/planned-motion.ts';
import { createJumpMotion, createStraightMotion } from './motion/simple-motions.ts';
import { VIAS } from './motion/waiting-positions.ts';
import { createReportAndOutputs } from './results.ts';
import { DEFAULT_SIZES, parseSizes } from './sizes.ts';

export { gridAround, type VoxelGrid, type Voxels } from '../../geometry/voxel/voxel-grid.ts';
export { type VoxelizeOptions, voxelize } from '../../geometry/voxel/voxelize.ts';
export type { Brick, BrickSize, Move, Volume } from './brick.ts';
export { type BrickStyle, brickMesh } from './brick-mesh.ts';
export { type FitOptions, type Fitted, fitBricks } from './fit.ts';
export { writeLdraw, writePartsList } from './ldraw.ts';
export { matchBricks } from './match.ts';
export { Flock, type FlockRules } from './motion/boids.ts';
export { type PackOptions, packBricks } from './pack.ts';
export type { Palette } from './palette.ts';
export { parseSizes } from './sizes.ts';
export { colorVoxels, type VolumeOptions } from './volume.ts';

const DEFAULT_DURATION = 8;

const params = {
  from: optional(
    shapeInput({ default: 'cube', doc: 'Source model. Without `from` and `to`, a cube transforms into a sphere.' }),
  ),
  to: optional(shapeInput({ default: 'sphere', doc: 'Target model. Without it, `from` assembles itself.' })),
  layers: integer({ default: 18, min: 1, max: 512, doc: 'Height of the taller shape, in bricks.' }),
  motion: choice(['planned', 'flock', 'straight', 'jump'], {
    doc: 'Motion of the bricks. `planned` is collision-free, and `flock` is a boids simulation.',
  }),
  via: choice(VIAS, { doc: 'Intermediate shape on which flocking bricks wait before they land.' }),
  viaCurve: optional(
    curve({
      default: [
        [-1.6, 1.6, 0.4],
        [-0.5, 2, -0.5],
        [0.5, 1.6, 0.5],
        [1.6, 2, -0.4],
      ],
      doc: 'Control points for `--via curve`. Default: a curve fitted to the shapes.',
    }),
  ),
  place: choice(['apart', 'together'], { doc: 'Whether the shapes are side by side or at the same position.' }),
  hold: number({
    default: 0,
    min: 0,
    max: 0.4,
    step: 0.01,
    doc: 'Fraction of the duration for which the first and the last pose are each held.',
  }),
  sizes: list(text({ default: '2x4' }), {
    default: DEFAULT_SIZES,
    doc: 'Allowed brick sizes, in either orientation. 1x1 is always allowed.',
  }),
  style: choice(['studded', 'plain'], { doc: 'Whether bricks have studs.' }),
  palette: choice(['kept', 'real'], { doc: 'Whether colours are kept, or quantised to those of real bricks.' }),
  fromColor: color({ default: '#f4f4f4', doc: 'Colour of the surfaces of `from` that have none.' }),
  toColor: color({ default: '#1e5aa8', doc: 'Colour of the surfaces of `to` that have none.' }),
  hollow: toggle({ default: false, doc: 'Omits interior bricks that are not needed.' }),
  fit: choice(['spare', 'scale'], {
    doc: 'If one interior cannot hold the other surface: add spare bricks, or increase the layers.',
  }),
  proportions: choice(['auto', 'kept', 'equal'], {
    doc: 'Whether the shapes keep their relative size. `auto` keeps it unless the ratio exceeds 2.',
  }),
};

/**
 * Builds a model from bricks and animates the same bricks into another, after L. Liu, "Using Blocks to Construct 3D
 * Shapes and Create Transformation Animations" (2006).
 */
export const bricks = defineGenerator({
  summary: 'Any model as toy bricks that assemble themselves or fly into another model.',
  params,
  async build(values, { seed, duration = DEFAULT_DURATION, notice, progress: reportProgress }) {
    const { from, to, via, hold } = values;
    const shapes = from && !to ? [from] : [from ?? box(), to ?? sphere()];
    const sizes = parseSizes(values.sizes);
    const colors = [values.fromColor, values.toColor];
    const fitted = await fitBricks(shapes, { ...values, sizes, colors, seed, notice });
    const layout = createMotionLayout(fitted, values.place === 'together', seed);
    const pitch = fitted.grids[0].cellSize[0];
    const progress = (fraction: number): void => reportProgress(fraction, 'planning trajectories');
    const motionFactories: Record<typeof values.motion, () => Motion> = {
      planned: () => createPlannedMotion(layout, { progress, notice }),
      flock: () =>
        createFlockMotion(layout, {
          via,
          curve: values.viaCurve?.map((point) => vec3.scale(point, 1 / pitch)),
          progress,
        }),
      straight: () => createStraightMotion(layout),
      jump: () => createJumpMotion(layout),
    };
    const motion = duration > 0 ? motionFactories[values.motion]() : createJumpMotion(layout);
    const getProgress = (t: number): number => (duration > 0 ? clamp((t / duration - hold) / (1 - 2 * hold)) : 1);
    return scene({ duration, ...createReportAndOutputs(layout, motion, getProgress) }, [
      group({ name: 'bricks', scale: pitch }, createBrickNodes(layout, motion, getProgress, values.style)),
    ]);
  },
});

export default bricks;
