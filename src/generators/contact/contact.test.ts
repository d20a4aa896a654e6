import { expect, test } from 'vitest';
import { boundsOf, topologyOf, volumeOf } from '../../geometry/mesh/measure.ts';
import { transformMesh } from '../../geometry/mesh/transform.ts';
import { box as boxMesh } from '../../geometry/primitives/primitives.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { getAffine } from '../../math/affine.ts';
import * as vec3 from '../../math/vec3.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { box, halfSpace, metaballs, sphere } from '../blobs/index.ts';
import { contact, softBodies } from './index.ts';

const getPoints = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => vec3.fromArray(positions, i));

/** The maximum depth of any vertex of one mesh inside another. */
function computeMaxPenetration(meshes) {
  let maxDepth = 0;
  for (const mesh of meshes) {
    const query = new MeshDistance(mesh);
    for (const point of meshes.filter((other) => other !== mesh).flatMap(getPoints))
      if (query.contains(...point)) maxDepth = Math.max(maxDepth, query.computeDistance(...point));
  }
  return maxDepth;
}

test.each([1e-2, 1, 1e2])(
  'two spheres of radius %d meet in one plane, bulge around it, and preserve their volume',
  (r) => {
    const bodies = softBodies([-1, 1].map((side) => sphere(r, (t) => [side * r * (1.2 - t), 0, 0])));
    const [apart, pressed] = [0, 0.55].map((t) => bodies.map((getMesh) => getMesh(t)));
    const left = getPoints(pressed[0]);
    expect(Math.max(...left.map(([x]) => x)) / r).toBeCloseTo(0, 3);
    const contactRadius = Math.max(...left.filter(([x]) => x > -1e-3 * r).map(([, y, z]) => Math.hypot(y, z)));
    expect(contactRadius / r).toBeGreaterThan(0.95 * Math.sqrt(1 - 0.65 ** 2));
    expect(Math.max(...left.map(([, y]) => y)) / r).toBeGreaterThan(1.02);
    expect(Math.abs(volumeOf(pressed[0]) / volumeOf(apart[0]) - 1)).toBeLessThan(0.02);
  },
);

test('arbitrary fields deform against each other and against a rigid field', () => {
  const fields = [
    box(1, { radius: 0.2 }).translate([0, 0.4, 0]),
    metaballs([{ center: [0.1, 1.2, 0] }, { center: [0.7, 1.4, 0] }]),
  ];
  const meshes = softBodies(fields, { rigid: [halfSpace()] }).map((getMesh) => getMesh(0));
  expect(computeMaxPenetration(meshes)).toBeLessThan(0.01);
  expect(Math.min(...getPoints(meshes[0]).map(([, y]) => y))).toBeCloseTo(0, 3);
  fields.forEach((field, i) => {
    expect(Math.abs(volumeOf(meshes[i]) / volumeOf(softBodies([field])[0](0)) - 1)).toBeLessThan(0.05);
  });
});

test.each([{}, { softness: 1, gravity: 30, bounce: 1 }])(
  'dropped balls preserve their volume and do not interpenetrate: %o',
  async (params) => {
    const clip = compile(await contact(params));
    const cellSize = 0.84 / 24;
    for (let frame = 0; frame <= 120; frame += 3) {
      const { meshes, worlds } = clip.seek(frame / 30);
      for (const volume of clip.scene.reportAt(frame / 30).volumes) expect(Math.abs(volume - 1)).toBeLessThan(0.05);
      if (frame % 60 !== 24 && frame !== 120) continue;
      const worldMeshes = clip.layout.shapes.map(({ geometry, node }) =>
        transformMesh(meshes[geometry], getAffine(worlds, node)),
      );
      expect(worldMeshes.every((mesh) => topologyOf(mesh).genus === 0)).toBe(true);
      expect(computeMaxPenetration(worldMeshes)).toBeLessThan(cellSize / 2);
    }
  },
);

test('a ball falls freely, squashes on an obstacle and bounces lower', async () => {
  const clip = compile(
    await contact({ balls: [{ center: [0, 2, 0], radius: 0.3 }], obstacles: boxMesh(), resolution: 8 }),
  );
  const getHeight = (t) => clip.seek(t).worlds[12 * clip.layout.shapes[1].node + 10];
  expect(getHeight(0.5)).toBeCloseTo(2 - (6 * 0.25) / 2, 2);
  const heights = Array.from({ length: 50 }, (_, i) => getHeight(0.6 + i / 40));
  expect(Math.min(...heights)).toBeGreaterThan(0.5 + 0.1);
  expect(Math.min(...heights)).toBeLessThan(0.5 + 0.2);
  expect(Math.max(...heights.slice(10))).toBeGreaterThan(1);
  expect(Math.max(...heights)).toBeLessThan(2);
});

test('a ball pressed on a thin plate does not appear beneath it', async () => {
  const balls = [{ center: [0, 1, 0], radius: 0.3 }];
  const clip = compile(await contact({ balls, obstacles: boxMesh([2, 0.02, 2]), ground: 'none' }));
  const heights = [0.5, 0.55, 0.6, 0.65].map((t) => {
    const { meshes, worlds } = clip.seek(t);
    const { geometry, node } = clip.layout.shapes[1];
    return boundsOf(transformMesh(meshes[geometry], getAffine(worlds, node))).min[1];
  });
  expect(Math.min(...heights)).toBeCloseTo(0.01, 3);
});
