import { memoizeLast } from '../../base/memo.ts';
import { volumeOf } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { CompiledField } from '../../geometry/sdf/compile.ts';
import type { Field } from '../../geometry/sdf/field.ts';
import { fromMesh } from '../../geometry/sdf/host-fields.ts';
import { getDraftResolution, polygonize } from '../../geometry/sdf/polygonize.ts';
import { cylinder, halfSpace, sphere } from '../../geometry/sdf/primitives.ts';
import { createCenteredBounds } from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { remeshed } from '../../scene/graph/geometry.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { shapeInput } from '../../scene/params/inputs.ts';
import { choice, color, integer, list, number, optional, point, record, vector } from '../../scene/params/params.ts';
import { simulateBalls } from './ball-simulation.ts';
import { ContactDeformer } from './deformer.ts';
import { extractLargestComponent } from './largest-component.ts';
import { DEFAULT_SPREAD } from './soft-bodies.ts';

export { type ContactOptions, softBodies } from './soft-bodies.ts';

/** Small balls get smaller cells, so that they are at least this many cells across. */
const MIN_CELLS_PER_BALL = 14;

const DEFAULT_BALLS = [
  { center: [-0.4, 1.85, -0.05] as Vec3, radius: 0.42, color: '#ff5d5d' },
  { center: [0.5, 1.9, -0.45] as Vec3, radius: 0.36, color: '#ffbe2e' },
  { center: [0.3, 0.9, -0.45] as Vec3, radius: 0.32, color: '#2ec4a6' },
  { center: [-0.05, 0.95, 0.35] as Vec3, radius: 0.3, color: '#4d8dff' },
  { center: [0.45, 1.55, 0.15] as Vec3, radius: 0.29, color: '#a56bff' },
];

function createBowl(): Field {
  const block = cylinder(1.04, 0.42, { topRadius: 1.2 }).offset(0.04).translate([0, 0.25, 0]);
  return block.subtract(sphere(1.85, [0, 2, 0]), { smooth: 0.08 });
}

/** Generates soft balls that fall, deform and bounce, with Cani's implicit contact model. */
export const contact = defineGenerator({
  summary: 'Soft balls that drop, squash against each other and bounce.',
  params: {
    balls: list(
      record({
        center: point({ default: [0, 1.5, 0], doc: 'The initial position.' }),
        radius: number({ default: 0.3, min: 0.001, step: 0.01 }),
        velocity: vector({ default: [0, 0, 0] }),
        color: color({ default: '#ff5d5d' }),
      }),
      { default: DEFAULT_BALLS, min: 1, max: 200, doc: 'Each has a center, radius, velocity and color.' },
    ),
    ground: choice(['bowl', 'floor', 'none'], {
      doc: 'The static ground. The floor is at y = 0, and the bowl stands on it.',
    }),
    obstacles: optional(shapeInput({ default: 'torus', doc: 'A rigid shape that replaces the bowl.' })),
    gravity: number({ default: 6, min: 0, max: 30, step: 0.1, unit: 'm/s²', doc: 'The downward acceleration.' }),
    softness: number({ default: 0.9, min: 0, max: 1, step: 0.01, doc: 'How much the balls flatten on contact.' }),
    bounce: number({
      default: 0.88,
      min: 0,
      max: 1,
      step: 0.01,
      doc: 'How much of their speed the balls keep in a collision.',
    }),
    spread: number({
      default: DEFAULT_SPREAD,
      min: 0.5,
      max: 1.5,
      step: 0.01,
      doc: 'The width of the bulge around a contact, in ball diameters.',
    }),
    resolution: integer({ evolves: false, default: 24, min: 8, max: 256, doc: 'Cells across the largest ball.' }),
  },
  build(params, context) {
    const { balls, ground, obstacles, spread } = params;
    const hasBowl = ground === 'bowl' && !obstacles;
    const rigid = [ground !== 'none' && halfSpace(), hasBowl && createBowl(), obstacles && fromMesh(obstacles)]
      .flatMap((field) => field || [])
      .map((field) => new CompiledField(field));
    const getCenters = memoizeLast(simulateBalls(balls, rigid, params));
    const ballFields = balls.map(({ radius }, i) => new CompiledField(sphere(radius, (t) => getCenters(t)[i])));
    const resolution = context.isDraft() ? getDraftResolution(params.resolution) : params.resolution;
    const maxRadius = Math.max(...balls.map(({ radius }) => radius));
    // Each ball is meshed around its own centre, so that a ball in free flight is one mesh on a moving node.
    const bodies = balls.map(({ radius }, i) => {
      const deformer = new ContactDeformer(new CompiledField(sphere(radius)));
      const bounds = createCenteredBounds([radius, radius, radius]);
      const cellSize = 2 * Math.min(maxRadius / resolution, radius / Math.min(resolution, MIN_CELLS_PER_BALL));
      const restMesh = deformer.computeRestMesh(bounds, cellSize);
      const meshAt = memoizeLast((t): Mesh => {
        const centers = getCenters(t);
        const isNear = (j: number): boolean =>
          j !== i && vec3.distance(centers[i], centers[j]) < 2 * (radius + balls[j].radius);
        const others = [
          ...ballFields.filter((_, j) => isNear(j)).map((field) => ({ field: field.seek(t), rigid: false })),
          ...rigid.map((field) => ({ field, rigid: true })),
        ];
        const deformedMesh = deformer.computeDeformedMesh(bounds, others, centers[i], 2 * spread * radius, cellSize);
        return deformedMesh ? extractLargestComponent(deformedMesh) : restMesh;
      });
      return { meshAt, volume: volumeOf(restMesh) };
    });
    const report = (t: number): JsonRecord => ({
      volumes: bodies.map(({ meshAt, volume }) => Number((volumeOf(meshAt(t)) / volume).toFixed(4))),
    });
    const staticMesh = obstacles ?? (hasBowl && polygonize(createBowl(), { resolution: context.isDraft() ? 40 : 88 }));
    return scene({ duration: context.duration ?? 4, report }, [
      staticMesh &&
        shape(staticMesh, {
          name: hasBowl ? 'bowl' : 'obstacle',
          ...(hasBowl && { color: '#f1ede6', roughness: 0.35 }),
        }),
      bodies.map(({ meshAt }, i) =>
        shape(remeshed(meshAt), {
          name: `ball ${i + 1}`,
          position: (t) => getCenters(t)[i],
          color: balls[i].color,
          roughness: 0.22,
        }),
      ),
    ]);
  },
});

export default contact;
