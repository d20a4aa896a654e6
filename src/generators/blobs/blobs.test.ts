import { describe, expect, test } from 'vitest';
import { triangleMesh } from '../../geometry/mesh/create-mesh.ts';
import { areaOf, boundsOf, topologyOf, volumeOf } from '../../geometry/mesh/measure.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { welded } from '../../geometry/mesh/weld.ts';
import { circle, rectangle } from '../../geometry/polygon/outline.ts';
import * as meshes from '../../geometry/primitives/primitives.ts';
import { findAmbiguousFaces, getCubePatches } from '../../geometry/voxel/marching-cubes-cases.ts';
import { keys } from '../../math/keyframes.ts';
import { createRandom, randomAt } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import {
  blobs,
  box,
  capsule,
  collider,
  compileField,
  cone,
  cylinder,
  FALLOFFS,
  fromFunction,
  fromMesh,
  halfSpace,
  isosurface,
  metaballs,
  polygon,
  polygonize,
  prism,
  proxyOf,
  segment,
  sphere,
  torus,
  union,
} from './index.ts';

const getPoints = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => vec3.fromArray(positions, i));
const createCubeBounds = (halfExtent) => ({
  min: [-halfExtent, -halfExtent, -halfExtent],
  max: [halfExtent, halfExtent, halfExtent],
});

/** Asserts that the mesh is closed, with one triangle fan around each vertex. */
function expectManifold(mesh) {
  expect(topologyOf(mesh)).toMatchObject({ closed: true, vertices: mesh.positions.length / 3 });
  const fans = getPoints(mesh).map(() => new Map());
  const corners = mesh.cornerVertices;
  corners.forEach((vertex, i) => {
    fans[vertex].set(corners[i - (i % 3) + ((i + 1) % 3)], corners[i - (i % 3) + ((i + 2) % 3)]);
  });
  const nonManifoldFans = fans.filter((fan) => {
    const [first] = fan.keys();
    let stepCount = 1;
    for (let neighbor = fan.get(first); neighbor !== first; neighbor = fan.get(neighbor)) stepCount++;
    return stepCount !== fan.size;
  });
  expect(nonManifoldFans.length).toBe(0);
}

function createRandomField(random, depth = 3) {
  const randomPosition = () => [0, 1, 2].map(() => random.between(-0.3, 0.3));
  const randomSize = () => random.between(0.15, 0.5);
  if (depth === 0)
    return random.pick([
      () => sphere(randomSize(), randomPosition()),
      () => box([randomSize(), randomSize(), 2 * randomSize()]),
      () => torus(randomSize(), 0.1),
      () => cylinder(randomSize(), randomSize(), { topRadius: randomSize() }),
      () => capsule(randomPosition(), randomPosition(), 0.1),
      () =>
        metaballs(
          [1, 1.5, -0.5].map((weight) => ({ center: randomPosition(), radius: 0.5, weight })),
          { falloff: random.pick(FALLOFFS) },
        ),
    ])();
  const createChild = () => createRandomField(random, depth - 1);
  const smooth = random.pick([0, 0.15]);
  return random.pick([
    () => union([createChild(), createChild(), createChild()], { smooth }),
    () => createChild().subtract(sphere(0.1, randomPosition()), { smooth }),
    () => createChild().intersect(sphere(0.6), { smooth }),
    () => createChild().rotate([30, 50, 70]).translate(randomPosition()),
    () => createChild().scale([1.4, -0.7, 1]),
    () => createChild().shell(0.06),
    () => createChild().twist(random.between(-200, 200)),
    () => createChild().bend(random.between(-200, 200)),
    () => createChild().repeat([2, 1, 2], 0.3, { smooth }),
    () => createChild().morph(createChild(), 0.1),
  ])();
}

describe('marching cubes', () => {
  test('each case uses each crossed edge once, for every resolution of its ambiguous faces', () => {
    for (let inside = 0; inside < 256; inside++) {
      const crossed = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((c) =>
        [1, 2, 4].filter((bit) => !(c & bit) && ((inside >> c) ^ (inside >> (c | bit))) & 1),
      );
      for (let joined = 0; joined < 64; joined++) {
        if (joined & ~findAmbiguousFaces(inside)) continue;
        const edges = getCubePatches(inside, joined).flatMap((patch) => patch.loop);
        expect([edges.length, new Set(edges).size]).toEqual([crossed.length, crossed.length]);
      }
    }
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'noise with seed %d is closed and manifold, including samples equal to the isovalue',
    (seed) => {
      const noise = (x, y, z) => {
        const sample = randomAt(seed, Math.round(x) + 64 * Math.round(y), Math.round(z));
        return seed % 2 ? Math.floor(3 * sample) - 1 : sample - 0.5;
      };
      const field = fromFunction(noise, { bounds: createCubeBounds(7) });
      const mesh = polygonize(field, { cellSize: 1, sharp: seed > 4 });
      expectManifold(mesh);
      if (seed <= 4) expect(topologyOf(welded(mesh))).toEqual(topologyOf(mesh));
    },
  );

  test('the asymptotic decider determines whether two corners of an ambiguous face are connected', () => {
    const parts = (depth) => {
      const field = fromFunction((x, y, z) => (z === 0 && x === y && (x === 0 || x === 1) ? -depth : 1), {
        bounds: createCubeBounds(3),
      });
      return topologyOf(polygonize(field, { cellSize: 1 })).components;
    };
    expect([parts(0.9), parts(1.1)]).toEqual([2, 1]);
  });

  test.each(Array.from({ length: 24 }, (_, i) => i))(
    'random field tree %d gives the same mesh as dense sampling',
    (seed) => {
      const field = createRandomField(createRandom(seed));
      const mesh = polygonize(field, { cellSize: 1 / 16 });
      const evaluate = compileField(field);
      const dense = polygonize(fromFunction(evaluate, { bounds: createCubeBounds(2) }), { cellSize: 1 / 16 });
      expectManifold(mesh);
      expect(topologyOf(mesh)).toEqual(topologyOf(dense));
      expect(volumeOf(mesh)).toBeCloseTo(volumeOf(dense), 6);
    },
  );

  test('empty space is skipped, and an underestimated slope still gives a closed mesh', () => {
    let callCount = 0;
    const evaluateAndCount = (x, y, z) => ++callCount && Math.hypot(x, y, z) - 0.9;
    polygonize(fromFunction(evaluateAndCount, { slope: 1, bounds: createCubeBounds(1) }), { resolution: 128 });
    expect(callCount).toBeLessThan(128 ** 3 / 2);
    expectManifold(
      polygonize(fromFunction(evaluateAndCount, { slope: 0.3, bounds: createCubeBounds(1) }), { resolution: 32 }),
    );
  });

  test.each([
    ['sphere', sphere(1), (4 / 3) * Math.PI, 4 * Math.PI, 0],
    ['torus', torus(1, 0.4), 2 * Math.PI ** 2 * 0.16, 4 * Math.PI ** 2 * 0.4, 1],
  ])('the volume and area of a %s converge at second order', (_, field, volume, area, genus) => {
    const [coarse, fine] = [0.083, 0.083 / 4].map((cellSize) => polygonize(field, { cellSize }));
    expect(topologyOf(fine).genus).toBe(genus);
    for (const [measure, expected] of [
      [volumeOf, volume],
      [areaOf, area],
    ])
      expect(Math.log((measure(coarse) - expected) / (measure(fine) - expected)) / Math.log(4)).toBeCloseTo(2, 0.7);
  });

  test.each([1e-3, 1, 1e3])('a sphere of radius %d has exact normals, and spans its resolution', (radius) => {
    const mesh = polygonize(sphere(radius), { resolution: 32 });
    for (const [i, point] of getPoints(mesh).entries())
      expect(vec3.dot(vec3.normalize(point), vec3.fromArray(mesh.normals.values, i))).toBeGreaterThan(0.9999);
    expect(Math.abs(mesh.positions.length / 3 / (1.5 * Math.PI * 32 ** 2) - 1)).toBeLessThan(0.03);
  });

  test('sharp keeps the corners, volume and area of a tilted cube', () => {
    const mesh = polygonize(box(1).rotate([20, 30, 40]), { resolution: 24, sharp: true });
    expectManifold(mesh);
    expect(volumeOf(mesh)).toBeCloseTo(1, 3);
    expect(areaOf(mesh)).toBeCloseTo(6, 1);
    expect(Math.max(...getPoints(mesh).map((point) => Math.hypot(...point)))).toBeCloseTo(Math.sqrt(3) / 2, 2);
  });
});

describe('fields', () => {
  test('one Wyvill ball at threshold 0.5 has radius R/2', async () => {
    const mesh = toMesh(await blobs({ balls: [{ center: [0, 0, 0], radius: 1, weight: 1 }], threshold: 0.5 }));
    expect(Math.max(...getPoints(mesh).map((point) => Math.abs(Math.hypot(...point) - 0.5)))).toBeLessThan(2e-4);
  });

  test('two balls go from two components to one, and blend their colours', () => {
    const pair = metaballs([
      { center: keys({ 0: [-0.9, 0, 0], 1: [-0.5, 0, 0] }), color: 'red' },
      { center: (t) => [0.9 - 0.4 * t, 0, 0], color: 'blue' },
    ]);
    const { meshAt } = isosurface(pair, { duration: 1, resolution: 32 });
    expect([0, 1].map((t) => topologyOf(meshAt(t)).components)).toEqual([2, 1]);
    const waist = getPoints(meshAt(1)).findIndex(([x]) => Math.abs(x) < 1e-6);
    expect(vec3.distance(vec3.fromArray(meshAt(1).colors.values, waist), [0.5, 0, 0.5])).toBeLessThan(1e-5);
  });

  test('the sum of many metaballs matches the formula', () => {
    const random = createRandom(5);
    const balls = Array.from({ length: 30 }, () => ({
      center: [random(), random(), random()],
      radius: random.between(0.2, 0.4),
      weight: random.between(-0.5, 1.5),
    }));
    const density = (...point) =>
      balls.reduce((sum, { center, radius, weight }) => {
        const a = Math.min(1, (vec3.distance(point, center) / radius) ** 2);
        return sum + weight * (1 - (22 * a) / 9 + (17 * a * a) / 9 - (4 * a ** 3) / 9);
      }, 0);
    const referenceMesh = polygonize(
      fromFunction((x, y, z) => 0.5 - density(x, y, z), { bounds: { min: [-0.4, -0.4, -0.4], max: [1.4, 1.4, 1.4] } }),
      { cellSize: 0.06 },
    );
    const mesh = polygonize(metaballs(balls), { cellSize: 0.06 });
    expect(topologyOf(mesh)).toEqual(topologyOf(referenceMesh));
    expect(volumeOf(mesh)).toBeCloseTo(volumeOf(referenceMesh), 6);
  });

  test.each(FALLOFFS)('the fast paths for %s point metaballs give the same mesh as the general code', (falloff) => {
    const field = metaballs(
      [{}, { center: [0.8, 0.2, 0.1], radius: 0.7, weight: 2 }, { center: [0, 0.5, 0], radius: 0.4, weight: -1 }],
      { falloff },
    );
    const [fastMesh, referenceMesh] = [field, field.offset(0)].map((variant) =>
      polygonize(variant, { cellSize: 0.061 }),
    );
    expect(fastMesh.cornerVertices).toEqual(referenceMesh.cornerVertices);
    const getMaxDifference = (a, b) => a.reduce((max, value, i) => Math.max(max, Math.abs(value - b[i])), 0);
    expect(getMaxDifference(fastMesh.positions, referenceMesh.positions)).toBeLessThan(1e-6);
    expect(getMaxDifference(fastMesh.normals.values, referenceMesh.normals.values)).toBeLessThan(0.01);
  });

  const sphereVolume = (4 / 3) * Math.PI * 0.1 ** 3;
  const createSkeletalField = (skeleton) => metaballs([{ skeleton, radius: 0.2 }]);
  const boxMesh = triangulated(meshes.box());
  test.each([
    ['a segment skeleton', createSkeletalField(segment([0, 0, 0], [1, 0, 0])), Math.PI * 0.01 + sphereVolume],
    [
      'a polygon skeleton',
      createSkeletalField(polygon(rectangle().map(([x, y]) => [x, y, 0]))),
      0.2 + 2 * Math.PI * 0.01 + sphereVolume,
    ],
    ['a polyhedron skeleton', createSkeletalField(fromMesh(meshes.box())), 1.6 + 3 * Math.PI * 0.01 + sphereVolume],
    [
      'a mesh with a hole',
      fromMesh(triangleMesh(boxMesh.positions, boxMesh.cornerVertices.slice(6))).rotate([5, 6, 7]),
      1,
    ],
    ['a cone', cone(), Math.PI / 12],
    ['a washer', prism([circle(0.5, { segments: 99 }), rectangle(0.3)], 0.5), (Math.PI / 4 - 0.09) / 2],
    ['a shell', sphere().shell(0.2), (4 / 3) * Math.PI * (0.6 ** 3 - 0.4 ** 3)],
    ['a twisted bar', box([0.5, 1, 0.3]).twist(120), 0.15],
    ['a bent bar', box([2, 0.4, 0.4]).bend(-100), 0.32],
    ['repeats', sphere(0.1).repeat([3, 2, 1], 0.25), 6 * sphereVolume],
    ['a ring of repeats', sphere(0.1, [0.3, 0, 0]).repeatAround(5), 5 * sphereVolume],
    ['a hemisphere', sphere().intersect(halfSpace()), Math.PI / 12],
    ['a formula far from the origin', fromFunction('(x - 3)^2 + y^2 + z^2 - 1'), 1000 * sphereVolume],
  ])('%s has the expected volume', (_, field, volume) => {
    const mesh = polygonize(field, { resolution: 48, sharp: true });
    expect(topologyOf(mesh).closed).toBe(true);
    expect(Math.abs(volumeOf(mesh) / volume - 1)).toBeLessThan(0.025);
  });

  test('a smooth union is the quadratic blend, and does not depend on order', () => {
    const parts = [sphere(0.3), sphere(0.3, [0.7, 0, 0]), box(0.4).translate([0.3, 0.5, 0])];
    expect(compileField(parts[0].union(parts[1], { smooth: 0.2 }))(0.35, 0, 0)).toBeCloseTo(0.05 - 0.2 / 4, 12);
    const [forward, backward] = [parts, parts.toReversed()].map((variant) =>
      compileField(union(variant, { smooth: 0.3 })),
    );
    expect(forward(0.33, 0.2, 0.1)).toBeCloseTo(backward(0.33, 0.2, 0.1), 12);
  });

  test('a steep function keeps its surface when it is intersected with a signed distance field', () => {
    const halfExtent = fromFunction('300 * (x*x + y*y + z*z - 0.25)').intersect(halfSpace([0, 1, 0], [0, 0.01, 0]));
    const dome = getPoints(polygonize(halfExtent, { resolution: 24 })).filter(([, y]) => y < -0.05);
    expect(Math.max(...dome.map((point) => Math.abs(Math.hypot(...point) - 0.5)))).toBeLessThan(1e-3);
  });

  test('bounds clip a solid and keep it closed', () => {
    const mesh = polygonize(halfSpace(), { bounds: createCubeBounds(1), resolution: 9, sharp: true });
    expect([topologyOf(mesh).genus, boundsOf(mesh).min[1]]).toEqual([0, expect.closeTo(-1, 2)]);
  });

  test.each([
    [metaballs([{ weight: 0.3 }]), /density peaks at about 0.3, and the threshold is 0.5/],
    [metaballs([{ weight: -1 }]), /no ball has a positive weight/],
    [sphere().intersect(sphere(0.5, [3, 0, 0])), /do not overlap/],
    [sphere(0.3).subtract(sphere()), /nowhere negative/],
    [union([sphere(0.001, [0.31, 0.43, 0.57]), sphere(0.001, [1.33, 1.17, 1.71])]), /thinner than a cell/],
    [halfSpace(), /is unbounded/],
    [fromFunction('sqrt(x) - 1'), /NaN at the point \[-0\.\d+, /],
  ])('error %# names its cause', (field, reason) => {
    expect(() => polygonize(field, { resolution: 8 })).toThrow(reason);
  });

  test('a non-finite input names its node and the time', () => {
    const { meshAt } = isosurface(
      box((t) => (t > 5 ? NaN : 1)),
      { resolution: 8 },
    );
    expect(() => meshAt(6)).toThrow('a box has the non-finite input NaN and 0 at 6 s');
  });
});

describe('collisions', () => {
  test('penetration depth is a distance, even for a density field', () => {
    const { contains, penetration } = collider(metaballs([{ center: (t) => [t, 0, 0], radius: 2, weight: 1 }]));
    expect([contains([0.99, 0, 0]), contains([1.01, 0, 0]), contains([1.01, 0, 0], 1)]).toEqual([true, false, true]);
    for (const y of [0, 0.05, 0.7]) expect(penetration([0, y, 0]).depth).toBeCloseTo(1 - y, 5);
    expect(penetration([0, 0, -0.5]).normal[2]).toBeCloseTo(-1, 6);
    expect(penetration([0, 2, 0])).toBeUndefined();
  });

  test('a penetrating face is detected when no vertex is inside', () => {
    const { meshPenetration } = collider(sphere(0.2, (t) => [0.1, 0.65 + t, 0.23]));
    expect(meshPenetration(meshes.box()).depth).toBeCloseTo(0.05, 3);
    expect(meshPenetration(meshes.box(), 0.06)).toBeUndefined();
  });

  test('a proxy encloses its mesh, and equals a small convex mesh', () => {
    const evaluate = compileField(proxyOf(meshes.torus(), { margin: 0.01 }));
    expect(Math.max(...getPoints(meshes.torus()).map((point) => evaluate(...point)))).toBeCloseTo(-0.01, 6);
    const variant = polygonize(proxyOf(meshes.dodecahedron()), { resolution: 32, sharp: true });
    expect(volumeOf(variant) / volumeOf(meshes.dodecahedron())).toBeCloseTo(1, 2);
  });
});
