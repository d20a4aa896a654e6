import { InputError } from '../../../base/errors.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { identityAffine, multiplyAffines } from '../../../math/affine.ts';
import { ramp } from '../../../math/easing.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { rotateAboutCrease } from '../motion.ts';
import {
  containsPoint,
  EPSILON,
  getSignedDistance,
  intersectLines,
  isOnLine,
  type Line,
  reverseLine,
} from '../plane.ts';
import { findFoldLines, getRayDirection, mapRayPair } from './degree-4-vertex.ts';
import { createMissError, filterByRole, type Move } from './moves.ts';
import { openAlongSpine, openNearTip } from './opening.ts';
import {
  findFacetsContaining,
  findJoints,
  findOverlaps,
  findReachable,
  getFoldedEnds,
  getFoldedRing,
  labelFlap,
  type Stack,
  type StackFacet,
  toUndirectedEdges,
  transformFacets,
} from './stack.ts';

/** The partitions of a flap into a front and a back half that are joined only along the spine. */
function findBipartitions(flap: Stack, spine: Line): { front: Set<StackFacet>; imbalance: number }[] {
  if (flap.flatMap(getFoldedRing).some((vertex) => getSignedDistance(spine, vertex) < -EPSILON)) return [];
  const joints = findJoints(flap).filter((joint) => !isOnLine(spine, ...getFoldedEnds(flap, joint)));
  const edges = [...toUndirectedEdges(joints), ...findOverlaps(flap)];
  const getArea = (facets: Stack): number => facets.reduce((sum, { ring }) => sum + computeSignedArea(ring), 0);
  return flap.flatMap((_, i) => {
    const front = Array.from(findReachable([i], edges), (facet) => flap[facet]);
    const imbalance = Math.abs(2 * getArea(front) - getArea(flap));
    return front.length < flap.length ? [{ front: new Set(front), imbalance }] : [];
  });
}

/**
 * The angles β and γ, in radians, at `fraction` from fully open to closed. The sum of their normalised values is linear
 * in `fraction`.
 */
function solveClosingAngles(tangent: number, fraction: number): [lift: number, swing: number] {
  const getSwing = (lift: number): number => 2 * Math.atan(tangent * Math.cos(lift));
  let low = 0;
  let high = Math.PI / 2;
  for (let i = 0; i < 56; i++) {
    const lift = (low + high) / 2;
    if (1 - (2 * lift) / Math.PI + getSwing(lift) / getSwing(0) > 2 * fraction) low = lift;
    else high = lift;
  }
  return [low, getSwing(low)];
}

/** The fraction of a reverse fold in which the flap opens. */
const OPENING_FRACTION = 0.35;

/** Reverse-folds the part left of `line` of the flap that contains the sheet point `tip`. */
export function createReverseFold(stack: Stack, line: Line, tip: Vec2, isInside: boolean): Move {
  const splitStack = labelFlap(stack, line, {
    selectSeeds: (parts) => findFacetsContaining(parts, tip),
    label: { role: 'tip' },
  });
  const flap = filterByRole(splitStack, 'tip');
  if (flap.length === 0 || flap.length === splitStack.length) throw createMissError();
  const candidates = findFoldLines(flap, () => true)
    .flatMap((spine) => findBipartitions(flap, spine).map((halves) => ({ spine, ...halves })))
    .sort((a, b) => a.imbalance - b.imbalance);
  let isOtherKind = false;
  for (const { spine, front } of candidates) {
    const apex = intersectLines(spine, line);
    if (!apex) continue;
    // The hinge is the spine's current line, and angles are measured from its tip end.
    const sense = Math.sign(getSignedDistance(line, vec2.addScaled(apex, spine.direction, 1)));
    const crease = getSignedDistance(spine, vec2.addScaled(apex, line.direction, 1)) > 0 ? line : reverseLine(line);
    const cosine = sense * vec2.dot(crease.direction, spine.direction);
    const halved = splitStack.map((facet) =>
      facet.role ? { ...facet, role: front.has(facet) ? 'front' : 'back' } : facet,
    );
    const opening = openAlongSpine(halved, spine) ?? openNearTip(halved, spine, sense, line);
    if (!opening) continue;
    const { pieces, getBend } = opening;
    if ((isInside ? cosine : -cosine) < -EPSILON) {
      isOtherKind = true;
      continue;
    }
    const tangent = (isInside ? 1 : -1) * Math.min(1e7, Math.sqrt(1 - cosine ** 2) / Math.abs(cosine));
    const getRay = (radians: number, lift: number): Vec3 => getRayDirection(spine, sense, radians, lift);
    const alpha = Math.acos(cosine);
    const fixedFacets = filterByRole(halved, undefined);
    const frontCentroids = pieces.filter(({ page }) => page === 'front').map(({ ring }) => vec2.centroid(ring));
    const inFront = fixedFacets.flatMap(({ ring }, i) =>
      frontCentroids.some((centroid) => containsPoint(ring, centroid, 0)) ? [i] : [],
    );
    const upper = findReachable(inFront, findOverlaps(fixedFacets));
    const [backTip, frontTip] = ['back', 'front'].map((role) =>
      transformFacets(filterByRole(halved, role), rotateAboutCrease(line, 180)).reverse(),
    );
    return {
      pieces,
      after: isInside
        ? [
            ...fixedFacets.filter((_, i) => !upper.has(i)),
            ...backTip,
            ...frontTip,
            ...fixedFacets.filter((_, i) => upper.has(i)),
          ]
        : [...backTip, ...fixedFacets, ...frontTip],
      getTransforms(progress: number): ReturnType<Move['getTransforms']> {
        const [lift, swing] =
          progress < OPENING_FRACTION
            ? [(Math.PI / 2) * ramp(progress, 0, OPENING_FRACTION), 0]
            : solveClosingAngles(tangent, ramp(progress, OPENING_FRACTION, 1));
        const [frontTransforms, backTransforms] = [lift, -lift].map((signedLift) => {
          const { flexing, pitch = identityAffine() } = getBend?.(signedLift) ?? {};
          const tip = mapRayPair(apex, [getRay(alpha, 0), getRay(0, 0)], [getRay(alpha, signedLift), getRay(swing, 0)]);
          return {
            flexing,
            page: multiplyAffines(pitch, rotateAboutCrease(spine, signedLift / RADIANS_PER_DEGREE)),
            tip: multiplyAffines(pitch, tip),
          };
        });
        return ({ role, page, isFlexing }) =>
          page && (page === 'front' ? frontTransforms : backTransforms)[role ? 'tip' : isFlexing ? 'flexing' : 'page'];
      },
    };
  }
  if (isOtherKind)
    throw new InputError(`a line at this angle makes an ${isInside ? 'outside' : 'inside'} reverse fold`, {
      hint: 'Use that instruction, or tilt the line in the other direction.',
    });
  throw new InputError('the flap has no spine to open along', {
    hint: 'A reverse fold needs a flap that is folded in two, and a line that crosses that fold.',
  });
}
