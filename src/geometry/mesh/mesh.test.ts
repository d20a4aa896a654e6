import * as fc from 'fast-check';
import * as k from 'kineform';
import { expect, test } from 'vitest';
import * as vec3 from '../../math/vec3.ts';
import { computeSignedArea } from '../polygon/outline.ts';
import { RenderMeshBuilder } from './render-mesh.ts';
import { triangulateHoledFaces } from './triangulate.ts';

const { PI, sqrt } = Math;
const highResolution = { segments: 128 };
const createCircleCurve = (radius) =>
  k.curveOf((u) => [radius * Math.cos(2 * PI * u), 0, radius * Math.sin(2 * PI * u)], { closed: true });

const SOLIDS = {
  box: (s) => [k.box([s, 2 * s, 3 * s]), 0, 6],
  'rounded box': (s) => [
    k.box(2 * s, { radius: s / 4 }),
    0,
    1.5 ** 3 + 6 * 1.5 ** 2 * 0.25 + (3 * 1.5 * PI) / 16 + (4 * PI) / 192,
  ],
  sphere: (s) => [k.sphere(s, highResolution), 0, (4 * PI) / 3],
  cylinder: (s) => [k.cylinder(s, 2 * s, highResolution), 0, 2 * PI],
  cone: (s) => [k.cone(s, 3 * s, highResolution), 0, PI],
  capsule: (s) => [k.capsule(s, 4 * s, highResolution), 0, 2 * PI + (4 * PI) / 3],
  torus: (s) => [k.torus(2 * s, s, highResolution), 1, 4 * PI ** 2],
  tetrahedron: (s) => [k.tetrahedron(s), 0, 8 / (9 * sqrt(3))],
  octahedron: (s) => [k.octahedron(s), 0, 4 / 3],
  icosahedron: (s) => [k.icosahedron(s), 0, 2.536151],
  dodecahedron: (s) => [k.dodecahedron(s), 0, 2.785164],
  'descending profile': (s) => [
    k.revolve(
      [
        [0, s],
        [s, s],
        [s, 0],
        [0, 0],
      ],
      highResolution,
    ),
    0,
    PI,
  ],
  'closed sweep': (s) => [k.sweep(k.rectangle(s), createCircleCurve(3 * s)), 1, 6 * PI],
  'twisted sweep': (s) => [
    k.sweep(
      k.rectangle(s).toReversed(),
      k.spline([
        [0, 0, 0],
        [0, 0, 4 * s],
      ]),
      { twist: 20 },
    ),
    0,
    4,
  ],
  'plate with two holes': (s) => [
    k.extrude(
      [k.rectangle(s).map(([x, y]) => [x - s, y]), k.rectangle(4 * s), k.rectangle(s).map(([x, y]) => [x + s, y])],
      { depth: s },
    ),
    2,
    14,
  ],
  'mirrored box': (s) => [k.transformMesh(k.box(s), Float64Array.of(-1, 0, 0, 1, 1, 0, 0, 0, 2, 0, 0, 0)), 0, 2],
};

test.each(Object.keys(SOLIDS).flatMap((name) => [1e-3, 1, 1e3].map((s) => [name, s])))(
  'a %s of scale %d is closed, with its genus and volume',
  (name, s) => {
    const [mesh, genus, volume] = SOLIDS[name](s);
    for (const variant of [mesh, k.triangulated(mesh), triangulateHoledFaces(mesh)]) {
      expect(k.topologyOf(variant)).toMatchObject({ closed: true, genus, components: 1 });
      expect(k.volumeOf(variant) / s ** 3 / volume).toBeCloseTo(1, 2);
    }
  },
);

test('a ring inside a hole is an island, and a bevel keeps the solid closed', () => {
  const mesh = k.extrude([k.rectangle(1), k.rectangle(3), k.rectangle(2)], { depth: 1, bevel: 0.1 });
  expect(k.topologyOf(mesh)).toMatchObject({ closed: true, components: 2, genus: 1 });
  expect(k.volumeOf(mesh)).toBeGreaterThan(5.8);
  expect(k.volumeOf(mesh)).toBeLessThan(6);
});

test('a self-intersecting outline or an oversized bevel is rejected', () => {
  expect(() =>
    k.extrude([
      [0, 0],
      [1, 1],
      [1, 0],
      [0, 1],
    ]),
  ).toThrow(/crosses itself/);
  expect(() => k.extrude([k.circle(1), k.circle(0.9, { center: [0.05, 0] })], { depth: 1, bevel: 0.04 })).toThrow(
    /does not fit/,
  );
});

test('the triangles of a concave face cover it exactly once, in any orientation', () => {
  const radii = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 4, maxLength: 30 });
  fc.assert(
    fc.property(radii, fc.integer({ min: 0, max: 2 }), fc.boolean(), (vertexRadii, axis, isReversed) => {
      const ring = vertexRadii.map((r, i) => [
        r * Math.cos((2 * PI * i) / vertexRadii.length),
        r * Math.sin((2 * PI * i) / vertexRadii.length),
      ]);
      const face = k.createMesh({
        points: ring.map((point) => point.toSpliced(axis, 0, 0)),
        faces: [isReversed ? [...ring.keys()].reverse() : [...ring.keys()]],
      });
      const { positions, cornerVertices } = k.triangulated(face);
      const areas = Array.from({ length: cornerVertices.length / 3 }, (_, i) => {
        const [a, b, c] = [0, 1, 2].map((corner) => vec3.fromArray(positions, cornerVertices[3 * i + corner]));
        return (
          (vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))[axis] / 2) * (isReversed === (axis === 1) ? 1 : -1)
        );
      });
      expect(Math.min(...areas)).toBeGreaterThan(-1e-4);
      expect(areas.reduce((a, b) => a + b) / computeSignedArea(ring)).toBeCloseTo(1, 4);
    }),
  );
});

test('welding merges the same points as a brute-force search', () => {
  const point = fc
    .tuple(fc.nat(3), fc.nat(3), fc.nat(3), fc.nat(9))
    .map(([x, y, z, jitter]) => [x + jitter * 1e-4, y - jitter * 1e-4, z]);
  fc.assert(
    fc.property(fc.array(point, { minLength: 1, maxLength: 80 }), (points) => {
      const distinct = new Set(points.map((position) => position.map(Math.round).join()));
      expect(k.vertexCountOf(k.welded(k.createMesh({ points }), 1e-3))).toBe(distinct.size);
    }),
  );
});

test('normals are smooth on curves and split at edges, and follow a deformation', () => {
  const cube = new RenderMeshBuilder({ ...k.box(), uvs: undefined });
  expect(cube.restMesh.positions).toHaveLength(3 * 24);
  const sphere = k.smoothed(k.sphere(1), 40);
  const deformed = new RenderMeshBuilder(sphere).computeVertices({
    ...sphere,
    positions: sphere.positions.map((value, i) => (i % 3 === 0 ? 2 * value : value)),
  });
  for (let i = 0; i < deformed.positions.length / 3; i++) {
    const [x, y, z] = vec3.fromArray(deformed.positions, i);
    expect(vec3.dot(vec3.fromArray(deformed.normals, i), vec3.normalize([x / 4, y, z]))).toBeGreaterThan(0.995);
  }
});

test('merging keeps each part’s colours, materials and lines', () => {
  const painted = k.painted(k.box(), { color: 'red' });
  const wire = k.createMesh({
    points: [
      [0, 0, 0],
      [1, 0, 0],
    ],
    lines: [[0, 1]],
    colors: ['black', 'black'],
  });
  const merged = k.mergeMeshes([k.tetrahedron(), painted, wire]);
  expect([...merged.faceMaterials]).toEqual([-1, -1, -1, -1, 0, 0, 0, 0, 0, 0]);
  expect([...merged.lines.vertices]).toEqual([12, 13]);
  expect([...merged.colors.values.slice(33)]).toEqual([1, 1, 1, 0, 0, 0, 0, 0, 0]);
});

test('an invalid mesh is rejected with its face or vertex index', () => {
  const points = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ];
  expect(() =>
    k.createMesh({
      points,
      faces: [
        [0, 1, 2],
        [0, 1, 7],
      ],
    }),
  ).toThrow(/face 1 uses vertex 7/);
  expect(() => k.createMesh({ points: [...points, [0, NaN, 0]] })).toThrow(/vertex 3 is at \[0, NaN, 0\]/);
  expect(() => k.sphere(1, { segments: 1e6 })).toThrow(/limit is 50,000,000/);
});

test('a plate with any holes on a grid stays closed when triangulated', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(15), { maxLength: 9 }), (cells) => {
      const holes = cells.map((cell) =>
        k.rectangle(1).map(([x, y]) => [x + 2 * (cell % 4) - 3, y + 2 * (cell >> 2) - 3]),
      );
      const plate = k.triangulated(k.extrude([[...k.rectangle(9), [0, -4.5]], ...holes], { depth: 1 }));
      expect(k.topologyOf(plate)).toMatchObject({ closed: true, genus: cells.length });
      expect(k.areaOf(plate)).toBeCloseTo(2 * (81 - cells.length) + 36 + 4 * cells.length, 6);
    }),
  );
});
