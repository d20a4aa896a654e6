import * as k from 'kineform';
import { hoberman, Linkage } from 'kineform/hoberman';
import { describe, expect, test } from 'vitest';
import { findEdgeIntersection } from '../../geometry/polygon/outline.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import * as vec3 from '../../math/vec3.ts';
import { createHubMesh, createLinkMesh, createPlateOutline } from './parts.ts';

const HUB_SIZE = 0.32492;
const OPENINGS = [0.001, 0.2, 0.7, 1];
const applyPlacement = ({ position, rotation }, point) => vec3.add(position, rotateVector(rotation, point));
const createIndices = (count) => [...Array(count).keys()];

test("the counts and radii match Séquin's analysis", async () => {
  const [sphere, ring] = await Promise.all([hoberman(), hoberman({ base: 'ring' })]);
  expect(sphere.reportAt(0)).toMatchObject({ links: 360, hubs: 60, minRadius: 1 });
  expect(sphere.reportAt(0).maxRadius).toBeCloseTo(9.5536613, 6);
  expect(ring.reportAt(0)).toMatchObject({ links: 24, hubs: 0 });
  expect(ring.reportAt(0).maxRadius).toBeCloseTo(3.8306488, 6);
});

describe.each([
  ['icosidodecahedron', 3],
  ['cuboctahedron', 2],
  ['octahedron', 1],
  ['octahedron', 4],
  ['ring', 12],
])('a %s of %i units', (base, units) => {
  const linkage = new Linkage({ base, units, linkLength: 1, hubSize: HUB_SIZE });
  const [x, y] = linkage.linkEnd;
  const getLinkPins = (link, opening) =>
    [
      [x, y, 0],
      [0, 0, 0],
      [x, -y, 0],
    ].map((pin) => applyPlacement(linkage.linkAt(link, opening), pin));
  const getPins = (opening) => [
    ...createIndices(linkage.linkCount).flatMap((link) => getLinkPins(link, opening)),
    ...createIndices(linkage.hubCount).flatMap((hub) =>
      linkage.pins.map(({ angle, aside }) =>
        applyPlacement(
          linkage.hubAt(hub, opening),
          rotateVector(quatFromAxisAngle([0, 0, 1], (angle * 180) / Math.PI), [HUB_SIZE, aside, 0]),
        ),
      ),
    ),
  ];

  test('has exactly one partner for every pin, the same at every opening', () => {
    const halfOpenPins = getPins(0.5);
    const partners = halfOpenPins.map((pin, i) =>
      createIndices(halfOpenPins.length).filter((j) => j !== i && vec3.distance(pin, halfOpenPins[j]) < 1e-3),
    );
    expect(new Set(partners.map((indices) => indices.length))).toEqual(new Set([1]));
    for (const pins of [0, ...OPENINGS].map(getPins))
      expect(Math.max(...pins.map((pin, i) => vec3.distance(pin, pins[partners[i][0]])))).toBeLessThan(1e-6);
  });

  test('moves its hubs on rays from the origin, and its pins on rays from their apex', () => {
    const getRays = (opening) => [
      ...createIndices(linkage.hubCount).map((hub) => linkage.hubAt(hub, opening).position),
      ...createIndices(linkage.linkCount).flatMap((link) =>
        getLinkPins(link, opening).map((pin) => vec3.subtract(pin, linkage.apexOf(link))),
      ),
    ];
    const open = getRays(1);
    for (const rays of OPENINGS.map(getRays))
      expect(
        Math.max(...rays.map((ray, i) => vec3.length(vec3.subtract(vec3.normalize(ray), vec3.normalize(open[i]))))),
      ).toBeLessThan(1e-6);
  });
});

test("the radial and lateral rack offsets match Séquin's analysis", () => {
  const linkage = new Linkage({ base: 'icosidodecahedron', units: 3, linkLength: 1, hubSize: HUB_SIZE, pointed: true });
  expect(linkage.pins[0].aside).toBeCloseTo(HUB_SIZE / 2, 9);
  expect(vec3.length(linkage.apexOf(0))).toBeCloseTo(Math.hypot(1.05146, HUB_SIZE / 2), 4);
  expect([linkage.shutRadius, vec3.length(linkage.hubAt(1, 0).position)]).toEqual([1, expect.closeTo(1, 4)]);
});

/** The maximum depth by which a nearby part's surface penetrates one of the first rack's links or one of two hubs. */
function getMaxPenetration(linkage, opening, shapes = linkage) {
  const createProbe = (mesh) => {
    const { positions, cornerVertices } = k.triangulated(mesh);
    const samples = createIndices(cornerVertices.length).flatMap((i) => {
      const [a, b] = [i, i % 3 === 2 ? i - 2 : i + 1].map((corner) =>
        vec3.fromArray(positions, cornerVertices[corner]),
      );
      return [0.1, 0.5].map((fraction) => vec3.add(a, vec3.scale(vec3.subtract(b, a), fraction)));
    });
    return { samples, field: new MeshDistance(mesh) };
  };
  const [link, hub] = [createLinkMesh, createHubMesh].map((createMesh) => createProbe(createMesh(shapes)));
  const links = createIndices(linkage.linkCount).map((i) => ({ ...link, ...linkage.linkAt(i, opening) }));
  const hubs = createIndices(linkage.hubCount).map((i) => ({ ...hub, ...linkage.hubAt(i, opening) }));
  let maxDepth = 0;
  for (const part of [...links.slice(0, 4), ...hubs.slice(0, 2)]) {
    const [x, y, z, w] = part.rotation;
    for (const other of [...links, ...hubs])
      for (const sample of other !== part && vec3.distance(part.position, other.position) < 2.2 ? other.samples : []) {
        const point = rotateVector([-x, -y, -z, w], vec3.subtract(applyPlacement(other, sample), part.position));
        if (part.field.contains(...point)) maxDepth = Math.max(maxDepth, part.field.computeDistance(...point));
      }
  }
  return maxDepth;
}

describe.each([
  ['icosidodecahedron', 3],
  ['icosidodecahedron', 1],
  ['cuboctahedron', 1],
  ['octahedron', 1],
  ['octahedron', 6],
  ['ring', 4],
  ['ring', 12],
])('the parts of a %s of %i units', (base, units) => {
  const createLinkage = (pointed) => new Linkage({ base, units, linkLength: 1, hubSize: HUB_SIZE, pointed });

  test.each([false, true])('never intersect (pointed: %s)', (pointed) => {
    for (const opening of [0, 0.05, 0.5, 1])
      expect(getMaxPenetration(createLinkage(pointed), opening)).toBeLessThan(1e-5);
  });

  test('would intersect if links with eyes closed as far as pointed ones', () => {
    expect(getMaxPenetration(createLinkage(true), 0, createLinkage(false))).toBeGreaterThan(0.01);
  });

  test('have notches that fit in the plate', () => {
    expect(findEdgeIntersection(createPlateOutline(createLinkage(false), true))).toBeUndefined();
  });
});

test('the outlines are to scale, and have their counts', async () => {
  const svg = await (await hoberman({ linkLength: 40 })).outputs['.svg'](0);
  const [, height, box] = /height="([\d.]+)mm" viewBox="(.*?)"/.exec(svg);
  expect(box.split(' ')[3]).toBe(height);
  expect(svg).toContain('link x 360, hub plate x 60, hub arm x 240');
});
