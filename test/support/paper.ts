import { toSpace } from '../../src/generators/origami/motion.ts';
import { containsPoint, createLine, getLeftNormal } from '../../src/generators/origami/plane.ts';
import { getRingEdges } from '../../src/geometry/polygon/ring-pairs.ts';
import { invertAffine, transformPoint } from '../../src/math/affine.ts';
import * as vec2 from '../../src/math/vec2.ts';

/**
 * Brute-force check of a flat pose's layer order. At sample points along each fold, it lists the facets between the
 * fold's two layers that either continue through the fold or fold around only one of the two.
 */
export function findLayerCrossings({ facets, joints, poseAt }, progress) {
  const { places, layers } = poseAt(progress);
  const toFoldedPlane = (facet, point) => toSpace(places[facet], point).slice(0, 2);
  const outlines = facets.map(({ ring }, i) => ring.map((point) => toFoldedPlane(i, point)));
  const heights = facets.map((_, i) => layers[i] * Math.sign(places[i][8]));
  const foldedJoints = joints.map(({ a, b, ends }) => ({ a, b, ends: ends.map((end) => toFoldedPlane(a, end)) }));
  return foldedJoints.flatMap(({ a, b, ends }) => {
    if (places[a][8] * places[b][8] > 0) return [];
    if (heights[a] === heights[b]) return [`facets ${a} and ${b} are level`];
    const isWithin = (facet) => (heights[facet] - heights[a]) * (heights[facet] - heights[b]) < 0;
    return [0.13, 0.47, 0.91].flatMap((fraction) => {
      const sample = vec2.lerp(...ends, fraction);
      const [left, right] = [1e-5, -1e-5].map((offset) =>
        vec2.addScaled(sample, getLeftNormal(createLine(...ends).direction), offset),
      );
      const [inside, outside] = containsPoint(outlines[a], left, 0) ? [left, right] : [right, left];
      const coincidentJoints = foldedJoints.filter(
        ({ ends: [p, q] }) =>
          Math.abs(vec2.cross(vec2.subtract(p, sample), vec2.subtract(q, sample))) < 1e-9 &&
          vec2.distance(p, sample) + vec2.distance(sample, q) < vec2.distance(p, q) + 1e-9,
      );
      return [...facets.keys()]
        .filter((facet) => isWithin(facet) && containsPoint(outlines[facet], inside, 0))
        .filter((facet) => {
          const joint = coincidentJoints.find((candidate) => candidate.a === facet || candidate.b === facet);
          const next = joint ? joint.a + joint.b - facet : facet;
          return containsPoint(outlines[next], outside, 0) || !isWithin(next);
        })
        .map((facet) => `facet ${facet} passes through the fold of ${a} and ${b}`);
    });
  });
}

/** The maximum depth by which a facet edge penetrates the interior of another facet, in any pose. */
export function getMaxPenetration({ facets, poseAt }, progress) {
  const { places } = poseAt(progress);
  let maxDepth = 0;
  for (const [i, { ring }] of facets.entries()) {
    const inverse = invertAffine(places[i]);
    for (const [j, other] of facets.entries())
      for (const [p, q] of getRingEdges(
        other.ring.map((sample) => transformPoint(inverse, toSpace(places[j], sample))),
      )) {
        const depth = p[2] * q[2] < 0 ? Math.min(Math.abs(p[2]), Math.abs(q[2])) : 0;
        if (depth > maxDepth && containsPoint(ring, vec2.lerp(p, q, p[2] / (p[2] - q[2])), -1e-4)) maxDepth = depth;
      }
  }
  return maxDepth;
}
