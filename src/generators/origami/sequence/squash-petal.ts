import { InputError } from '../../../base/errors.ts';
import type { Affine } from '../../../math/affine.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { rotateAboutCrease } from '../motion.ts';
import { createLine, getSignedDistance, intersectLines, isOnLine, type Line, orientLine } from '../plane.ts';
import { findFoldLines, getRayDirection, mapRayPair } from './degree-4-vertex.ts';
import { createMissError, filterByRole, type Move } from './moves.ts';
import {
  findFacetsContaining,
  findJoints,
  getFoldedEnds,
  isFolded,
  labelFlap,
  type Stack,
  type StackFacet,
  transformFacets,
} from './stack.ts';

/**
 * Lifts the top layer that contains `tip` over the line, and flattens each folded edge that joins it to the layer
 * below. One such edge makes a squash fold, and two a petal fold.
 */
export function createSquashOrPetalFold(stack: Stack, line: Line, tip: Vec2, kind: 'squash' | 'petal'): Move {
  let pieces = labelFlap(stack, line, {
    selectSeeds: (parts) => findFacetsContaining(parts, tip).slice(-1),
    isConnected: (parts, joint) => !isFolded(parts, joint),
    label: { role: 'lid' },
  });
  if (filterByRole(pieces, 'lid').length % pieces.length === 0) throw createMissError();
  const spines = findFoldLines(pieces, (a, b) => a.role !== b.role).filter(
    ({ origin, direction }) => !isOnLine(line, origin, vec2.addScaled(origin, direction, 1)),
  );
  const expectedCount = kind === 'squash' ? 1 : 2;
  if (spines.length !== expectedCount || spines.some((spine) => !intersectLines(spine, line)))
    throw new InputError(
      `a ${kind} fold needs a top layer with ${expectedCount} folded edge${expectedCount > 1 ? 's' : ''}`,
      {
        hint: `The layer has ${spines.length} beyond the line. Each must intersect the line.`,
      },
    );
  const vertices = spines.map((spine, k) => {
    const apex = intersectLines(spine, line) as Vec2;
    const sense = Math.sign(getSignedDistance(spine, vec2.addScaled(apex, line.direction, 1)));
    const outward = Math.sign(getSignedDistance(line, vec2.addScaled(apex, spine.direction, 1)));
    const onHinge = vec2.addScaled(apex, line.direction, sense);
    const onSpine = vec2.addScaled(apex, spine.direction, outward);
    const crease = orientLine(createLine(apex, vec2.midpoint(onHinge, onSpine)), onSpine);
    const getAttachedFacets = (parts: Stack, isLid: boolean): StackFacet[] =>
      findJoints(parts)
        .filter((joint) => isOnLine(spine, ...getFoldedEnds(parts, joint)))
        .map(({ a, b }) => [parts[a], parts[b]])
        .filter(([a, b]) => Boolean(a.role) !== Boolean(b.role))
        .flatMap((pair) => pair.filter(({ role }) => Boolean(role) === isLid));
    for (const isLid of [true, false])
      pieces = labelFlap(pieces, crease, {
        selectSeeds: (parts) => getAttachedFacets(parts, isLid),
        isConnected: (parts, joint) =>
          parts[joint.a].role === parts[joint.b].role && !isOnLine(line, ...getFoldedEnds(parts, joint)),
        label: { role: `${isLid ? 'upper' : 'lower'} ${k}` },
      });
    const alpha = Math.acos(sense * outward * vec2.dot(line.direction, spine.direction)) / 2;
    return {
      apex,
      crease,
      alpha,
      getRay: (radians: number, lift: number): Vec3 => getRayDirection(line, sense, radians, lift),
    };
  });
  const flip = rotateAboutCrease(line, 180);
  const getFoldedFacets = (role: string): StackFacet[] =>
    vertices.flatMap(({ crease }, k) =>
      transformFacets(filterByRole(pieces, `${role} ${k}`), rotateAboutCrease(crease, 180)),
    );
  return {
    pieces,
    after: [
      ...filterByRole(pieces, undefined),
      ...getFoldedFacets('lower').reverse(),
      ...transformFacets(filterByRole(pieces, 'lid'), flip).reverse(),
      ...transformFacets(getFoldedFacets('upper'), flip),
    ],
    getTransforms(progress: number): ReturnType<Move['getTransforms']> {
      const lift = Math.PI * progress;
      const transformsByRole = new Map<string | undefined, Affine>([['lid', rotateAboutCrease(line, 180 * progress)]]);
      vertices.forEach(({ apex, alpha, getRay }, k) => {
        const start = [getRay(alpha, 0), getRay(2 * alpha, 0)] as const;
        const spine = getRay(2 * Math.atan(Math.tan(alpha) * Math.cos(lift / 2)), lift / 2);
        transformsByRole.set(`upper ${k}`, mapRayPair(apex, start, [getRay(alpha, lift), spine]));
        transformsByRole.set(`lower ${k}`, mapRayPair(apex, start, [start[0], spine]));
      });
      return ({ role }) => transformsByRole.get(role);
    },
  };
}
