import * as fc from 'fast-check';
import * as k from 'kineform';
import { BezierSurface, refine, subdivide, subdivideMesh } from 'kineform/subdivide';
import { subdivideGeometry } from 'kineform/three';
import { BoxGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { ANIMATION_CASES } from '../../../test/support/animation-cases.ts';
import { getClipPoints, getHausdorffDistance } from '../../../test/support/replay.ts';
import { getNormals } from '../../geometry/mesh/normals.ts';
import { transformPoints } from '../../math/affine.ts';
import * as vec3 from '../../math/vec3.ts';

const LINEAR_SCHEMES = ['catmull-clark', 'loop', 'doo-sabin', 'butterfly', 'corner-cut'];
const ALL_SCHEMES = [...LINEAR_SCHEMES, 'bezier'];
const getMaxDifference = (a, b) =>
  a.length === b.length ? a.reduce((max, value, i) => Math.max(max, Math.abs(value - b[i])), 0) : Infinity;
const getAngleDegrees = (a, b) => (Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b)) * 180) / Math.PI;

function jitterMesh(mesh, seed, amount = 0.04) {
  const random = k.createRandom(seed);
  return {
    ...mesh,
    uvs: undefined,
    normals: undefined,
    positions: mesh.positions.map((value) => value + random.between(-amount, amount)),
  };
}

const closedMesh = fc
  .tuple(
    fc.constantFrom(
      k.tetrahedron,
      k.dodecahedron,
      (n) => k.cylinder(0.5, 1, { segments: n }),
      (n) => k.torus(1, 0.4, { segments: n + 3 }),
      (n) => k.extrude(k.star(n), { depth: 0.5 }),
      (n) => k.mergeMeshes([k.cone(3, 3, { segments: n }), k.box()]),
    ),
    fc.integer({ min: 3, max: 8 }),
    fc.nat(),
  )
  .map(([create, n, seed]) => jitterMesh(create(n), seed));
const openMesh = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(), fc.boolean()).map(([n, seed, isTube]) =>
  jitterMesh(
    isTube
      ? k.revolve(
          [
            [1, 0],
            [1, 1],
            [0.5, 2],
          ],
          { segments: n + 2 },
        )
      : k.plane(2, { segments: n }),
    seed,
  ),
);

describe.each(ALL_SCHEMES)('%s', (scheme) => {
  const toCage = (mesh) => (['loop', 'butterfly', 'bezier'].includes(scheme) ? k.triangulated(mesh) : mesh);

  test('gives the right counts, keeps the genus, and keeps a closed mesh closed and outward', () => {
    fc.assert(
      fc.property(closedMesh, (mesh) => {
        const cage = toCage(mesh);
        const { vertices: v, edges: e, faces: f, genus, components } = k.topologyOf(cage);
        const [vertices, faces] = {
          'catmull-clark': [v + e + f, 2 * e],
          'doo-sabin': [2 * e, v + e + f],
          'corner-cut': [2 * e, v + f],
        }[scheme] ?? [v + e, 4 * f];
        expect(k.topologyOf(subdivideMesh(mesh, { scheme, levels: 1 }))).toMatchObject({
          vertices,
          faces,
          closed: true,
          genus,
          components,
        });
        const finer = subdivideMesh(mesh, { scheme, levels: 3 });
        expect([k.topologyOf(finer), k.volumeOf(finer) > 0]).toMatchObject([{ closed: true, genus, components }, true]);
      }),
      { numRuns: 20 },
    );
  });

  test('keeps the holes of an open mesh, and keeps a flat one flat', () => {
    const getInvariants = (mesh) =>
      (({ vertices, edges, faces, nonManifoldEdges }) => [vertices - edges + faces, nonManifoldEdges])(
        k.topologyOf(mesh),
      );
    fc.assert(
      fc.property(openMesh, (mesh) => {
        expect(getInvariants(subdivideMesh(mesh, { scheme, levels: 2 }))).toEqual(getInvariants(mesh));
      }),
      { numRuns: 20 },
    );
    expect(k.boundsOf(subdivideMesh(k.plane(1, { segments: 3 }), { scheme }))).toMatchObject({
      min: [-0.5, 0, -0.5].map((x) => expect.closeTo(x, 1)),
      max: [0.5, 0, 0.5].map((x) => expect.closeTo(x, 1)),
    });
  });

  // A Bézier patch is built on normals, which only a similarity preserves.
  test(`commutes with ${scheme === 'bezier' ? 'a similarity' : 'any affine map'}, also for a moved cage`, () => {
    const matrix =
      scheme === 'bezier'
        ? Float64Array.of(0, 2, 0, -1.2, 0, 1.6, 1.6, 0, 1.2, 3, 1, 2)
        : Float64Array.of(1, 0.3, 0, -0.5, 2, 0.2, 0.1, 0, 0.7, 3, 1, 2);
    fc.assert(
      fc.property(fc.oneof(closedMesh, openMesh), (mesh) => {
        const refiner = refine(toCage(mesh), { scheme });
        const transformedPositions = new Float32Array(refiner.mesh.positions.length);
        refiner.apply(transformedPositions, transformPoints(matrix, mesh.positions));
        expect(getMaxDifference(transformedPositions, transformPoints(matrix, refiner.mesh.positions))).toBeLessThan(
          1e-4,
        );
        expect(transformedPositions).toEqual(
          subdivideMesh(k.transformMesh(toCage(mesh), matrix), { scheme }).positions,
        );
      }),
      { numRuns: 20 },
    );
  });

  test('welds a split surface, and keeps each face in its own UV chart and material', () => {
    const sides = [0, 1, 2, 3, 4, 5].map((side) => {
      const cube = k.box();
      const points = Array.from(cube.cornerVertices.subarray(4 * side, 4 * side + 4), (vertex) =>
        vec3.fromArray(cube.positions, vertex),
      );
      return k.painted(
        k.createMesh({
          points,
          faces: [[0, 1, 2, 3]],
          uvs: [
            [0, 0],
            [1, 0],
            [1, 1],
            [0, 1],
          ].map(([u, v]) => [u + 10 * side, v]),
        }),
        { name: String(side) },
      );
    });
    const mesh = subdivideMesh(k.mergeMeshes(sides), { scheme });
    expect(k.topologyOf(mesh)).toMatchObject({ closed: true, genus: 0 });
    mesh.faceMaterials.forEach((side, face) => {
      for (const index of mesh.uvs.cornerIndices.subarray(mesh.faceStarts[face], mesh.faceStarts[face + 1]))
        expect(Math.abs(mesh.uvs.values[2 * index] - 10 * side - 0.5)).toBeLessThan(0.7);
    });
  });

  test('counts a non-manifold edge', async () => {
    const nonManifoldMesh = k.createMesh({
      points: [
        [0, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
        [-1, 0, 1],
        [-1, 0, -1],
      ],
      faces: [
        [0, 1, 2],
        [1, 0, 3],
        [0, 1, 4],
      ],
    });
    expect(k.summarize(await subdivide({ mesh: nonManifoldMesh, scheme })).report).toMatchObject({
      nonManifoldEdges: 1,
      cageFaces: 3,
    });
  });
});

test.each(['catmull-clark', 'loop'])('%s keeps two boxes that share an edge within their bounds', (scheme) => {
  const createBox = (x, y) => k.transformMesh(k.box(), Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, x, y, 0));
  const cage = k.welded(k.mergeMeshes([createBox(100, 0), createBox(101, 1)]));
  const { min, max } = k.boundsOf(subdivideMesh(cage, { scheme }));
  expect(k.topologyOf(cage).nonManifoldEdges).toBe(1);
  expect([min[0] > 99.5, max[0] < 101.5]).toEqual([true, true]);
});

// One level at a time, every face is a patch of one cell, so only the general rules apply.
test.each(['catmull-clark', 'loop'])('%s on regular patches matches one level at a time', (scheme) => {
  const getEdgeKeys = ({ positions, cornerVertices, faceStarts }) => {
    const size = faceStarts[1];
    return Float64Array.from(cornerVertices, (vertex, i) => {
      const next = cornerVertices[i - (i % size) + ((i + 1) % size)];
      return (
        vec3.dot(vec3.fromArray(positions, vertex), [3, 5, 7]) + vec3.dot(vec3.fromArray(positions, next), [11, -2, 1])
      );
    }).sort();
  };
  fc.assert(
    fc.property(fc.oneof(closedMesh, openMesh), (mesh) => {
      const stepwise = [1, 2, 3].reduce((cage) => subdivideMesh(cage, { scheme, levels: 1 }), mesh);
      expect(
        getMaxDifference(getEdgeKeys(subdivideMesh(mesh, { scheme, levels: 3 })), getEdgeKeys(stepwise)),
      ).toBeLessThan(1e-4);
    }),
    { numRuns: 20, seed: 1 },
  );
});

test.each(['butterfly', 'bezier'])('%s keeps the original vertices', (scheme) => {
  fc.assert(
    fc.property(fc.oneof(closedMesh, openMesh), (mesh) => {
      expect(subdivideMesh(mesh, { scheme }).positions.subarray(0, mesh.positions.length)).toEqual(mesh.positions);
    }),
    { numRuns: 20 },
  );
});

test('butterfly reproduces a cubic on a regular grid, and along a boundary', () => {
  const getHeight = (x, y) => x ** 3 - 2 * x * x * y + y * y;
  const { positions } = subdivideMesh(
    k.surface((u, v) => [u, v, getHeight(u, v)], { columns: 8 }),
    { scheme: 'butterfly', levels: 1 },
  );
  const points = Array.from({ length: positions.length / 3 }, (_, i) => vec3.fromArray(positions, i)).filter(
    ([x, y]) => x > 0.2 && x < 0.8 && (y === 0 || (y > 0.2 && y < 0.8)),
  );
  expect([points.length, Math.max(...points.map(([x, y, z]) => Math.abs(z - getHeight(x, y))))]).toEqual([
    90,
    expect.closeTo(0, 5),
  ]);
});

describe.each(['catmull-clark', 'loop'])('creases and limits of %s', (scheme) => {
  test('a cube with every edge creased stays a cube, and a finite sharpness rounds it less as it grows', () => {
    const volumes = [0, 0.5, 1, 2.5, 10].map((sharpness) =>
      k.volumeOf(subdivideMesh(k.box(), { scheme, levels: 4, creaseAngle: 45, sharpness })),
    );
    expect([volumes, volumes[4]]).toEqual([volumes.toSorted((a, b) => a - b), expect.closeTo(1, 5)]);
    expect(new Set(volumes).size).toBe(5);
  });

  test('one level after another is the same as all at once', () => {
    const once = subdivideMesh(jitterMesh(k.box(), 1), { scheme, levels: 1, creaseAngle: 88, sharpness: 2.3 });
    const stepwise = subdivideMesh(once, { scheme, levels: 2 });
    const direct = subdivideMesh(jitterMesh(k.box(), 1), { scheme, levels: 3, creaseAngle: 88, sharpness: 2.3 });
    expect(getHausdorffDistance([stepwise.positions], [direct.positions], 1e-3)).toBeLessThan(1e-6);
  });

  test('a non-manifold edge stays straight', () => {
    const nonManifoldMesh = k.createMesh({
      points: [
        [0, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
        [-1, 0, 1],
        [-2, 0, -1],
      ],
      faces: [
        [0, 1, 2],
        [1, 0, 3],
        [0, 1, 4],
      ],
    });
    const { positions } = subdivideMesh(nonManifoldMesh, { scheme, levels: 3 });
    expect(positions.filter((x, i) => i % 3 === 0 && x === 0 && positions[i + 2] === 0)).toHaveLength(9);
  });

  test('the boundary mode pins corners, or drops the boundary faces', () => {
    const areas = ['edges', 'edges-and-corners', 'none'].map((boundary) =>
      k.areaOf(subdivideMesh(k.plane(3, { segments: 3 }), { scheme, boundary, levels: 3 })),
    );
    expect(areas[0]).toBeLessThan(8.8);
    expect(areas[2]).toBeCloseTo(1, 1);
    expect(areas[1]).toBeGreaterThan(areas[0]);
  });

  test('limit positions and normals are the same from every level, and deep subdivision converges to them', () => {
    fc.assert(
      fc.property(fc.oneof(closedMesh, openMesh), (mesh) => {
        const [coarse, fine] = [0, 2].map((levels) => subdivideMesh(mesh, { scheme, levels, limit: true }));
        const getNormal = ({ normals, cornerVertices }, vertex) =>
          vec3.fromArray(normals.values, normals.cornerIndices[cornerVertices.indexOf(vertex)]);
        expect(getMaxDifference(coarse.positions, fine.positions.subarray(0, mesh.positions.length))).toBeLessThan(
          1e-5,
        );
        for (let vertex = 0; vertex < k.vertexCountOf(mesh); vertex++)
          expect(getAngleDegrees(getNormal(coarse, vertex), getNormal(fine, vertex))).toBeLessThan(0.05);
      }),
      { numRuns: 25 },
    );
    const cage = jitterMesh(
      k.revolve(
        [
          [1, 0],
          [1.2, 1],
          [0, 2],
        ],
        { segments: 5 },
      ),
      3,
      0.2,
    );
    const limit = subdivideMesh(cage, { scheme, levels: 0, limit: true });
    const deep = subdivideMesh(cage, { scheme, levels: 6 });
    const deepNormals = getNormals(deep);
    expect(getMaxDifference(limit.positions, deep.positions.subarray(0, cage.positions.length))).toBeLessThan(1e-3);
    limit.cornerVertices.forEach((vertex, corner) => {
      const deepNormal = vec3.fromArray(
        deepNormals.values,
        deepNormals.cornerIndices[deep.cornerVertices.indexOf(vertex)],
      );
      expect(
        getAngleDegrees(vec3.fromArray(limit.normals.values, limit.normals.cornerIndices[corner]), deepNormal),
      ).toBeLessThan(1);
    });
  });
});

describe('Bézier patches', () => {
  const smoothMesh = fc
    .tuple(
      fc.constantFrom(
        k.icosahedron(),
        k.octahedron(),
        k.torus(1, 0.4, { segments: 12 }),
        k.plane(2, { segments: 3 }),
        k.box(),
      ),
      fc.nat(),
    )
    .map(([mesh, seed]) => k.triangulated(jitterMesh(mesh, seed)));

  test('meet with one tangent plane across every edge, inner ones too', () => {
    fc.assert(
      fc.property(smoothMesh, fc.integer({ min: 0, max: 100 }), (mesh, percent) => {
        const surface = new BezierSurface(mesh);
        const { cornerVertices } = mesh;
        const s = percent / 100;
        const evaluate = (corner, ...weights) =>
          surface.at(Math.floor(corner / 3), ...weights.map((_, i) => weights[(i + 3 - (corner % 3)) % 3]));
        const next = (corner) => cornerVertices[corner - (corner % 3) + ((corner + 1) % 3)];
        cornerVertices.forEach((vertex, corner) => {
          const twin = cornerVertices.findIndex((other, i) => other === next(corner) && next(i) === vertex);
          const inner = [1e-9, -1e-9].map((epsilon) =>
            evaluate(corner, 1 - (2 * s) / 3, s / 3 + epsilon, s / 3 - epsilon),
          );
          for (const [a, b] of [
            inner,
            twin < 0 ? inner : [evaluate(corner, 1 - s, s, 0), evaluate(twin, s, 1 - s, 0)],
          ]) {
            expect([vec3.distance(a.position, b.position) < 1e-7, getAngleDegrees(a.normal, b.normal) < 0.01]).toEqual([
              true,
              true,
            ]);
          }
        });
      }),
      { numRuns: 25 },
    );
  });

  test('have the normals of their own surface, and make an icosahedron nearly a sphere', () => {
    const surface = new BezierSurface(k.icosahedron(1));
    const origin = surface.at(3, 0.5, 0.3, 0.2);
    const along = surface.at(3, 0.5 - 1e-6, 0.3 + 1e-6, 0.2);
    expect(
      getAngleDegrees(
        origin.normal,
        along.position.map((value, i) => value - origin.position[i]),
      ),
    ).toBeCloseTo(90, 3);
    expect(
      k.volumeOf(subdivideMesh(k.icosahedron(1), { scheme: 'bezier', levels: 4 })) / ((4 * Math.PI) / 3),
    ).toBeCloseTo(1, 1);
  });

  test('change only within two rings of a vertex that moves', () => {
    const mesh = k.triangulated(jitterMesh(k.torus(1, 0.4, { segments: 16 }), 5));
    const triangles = Array.from({ length: k.faceCountOf(mesh) }, (_, i) => [
      ...mesh.cornerVertices.subarray(3 * i, 3 * i + 3),
    ]);
    const ring = new Set(triangles.filter((vertices) => vertices.includes(20)).flat());
    const [before, after] = [mesh, { ...mesh, positions: mesh.positions.with(61, mesh.positions[61] + 0.1) }].map(
      (variant) => new BezierSurface(variant),
    );
    const changed = triangles.map(
      (_, i) => vec3.distance(before.at(i, 0.3, 0.3, 0.4).position, after.at(i, 0.3, 0.3, 0.4).position) > 0,
    );
    expect(changed).toEqual(triangles.map((vertices) => vertices.some((vertex) => ring.has(vertex))));
  });
});

describe('the generator', () => {
  test('a deforming cage matches the subdivision of its pose at each time', async () => {
    const cage = ANIMATION_CASES['nested morphs']();
    const clip = k.compile(await subdivide({ mesh: cage, levels: 2, limit: true }));
    expect(clip.layout.geometries.map(({ varies }) => varies)).toEqual(['vertices', 'vertices']);
    expect(
      getHausdorffDistance(
        getClipPoints(clip, 0.4),
        [subdivideMesh(k.toMesh(cage, 0.4), { limit: true }).positions],
        1e-3,
      ),
    ).toBeLessThan(1e-5);
  });

  test('a skinned cage stays skinned', async () => {
    const cage = ANIMATION_CASES['a moved skin']();
    const clip = k.compile(await subdivide({ mesh: cage, levels: 1 }));
    expect(
      getHausdorffDistance(
        getClipPoints(clip, 0.4),
        [subdivideMesh(k.toMesh(cage, 0.4), { levels: 1 }).positions],
        0.1,
      ),
    ).toBeLessThan(0.04);
  });

  test.each(ALL_SCHEMES)('a reveal by %s starts as the cage, never jumps, and ends as the result', async (scheme) => {
    const clip = k.compile(await subdivide({ mesh: 'octahedron', scheme, levels: 2, reveal: true }, { duration: 3 }));
    const volumes = Array.from({ length: 181 }, (_, n) => k.volumeOf(k.toMesh(clip, n / 60)));
    expect([volumes[0], volumes[180]]).toEqual([
      expect.closeTo(1 / 6, 6),
      expect.closeTo(k.volumeOf(subdivideMesh(k.octahedron(), { scheme })), 6),
    ]);
    expect(getMaxDifference(volumes.slice(1), volumes.slice(0, -1))).toBeLessThan(0.03);
    expect(clip.layout.markers).toHaveLength(4);
  });

  test('too many levels are rejected with the resulting face count', async () => {
    await expect(subdivide({ mesh: 'cube', levels: 14 })).rejects.toThrow(
      /14 levels make 1,610,612,736 faces.*\n {2}Lower --levels to 10 or less/,
    );
  });

  test('one call subdivides a three.js geometry, with its groups', () => {
    const geometry = subdivideGeometry(new BoxGeometry(), { levels: 2 });
    expect([
      geometry.index.count / 3,
      geometry.groups.map(({ materialIndex }) => materialIndex),
      Object.keys(geometry.attributes),
    ]).toEqual([192, [0, 1, 2, 3, 4, 5], ['position', 'normal', 'uv']]);
  });
});
