import type { Affine } from '../../../math/affine.ts';
import { quatFromAxisAngle, rotateVector } from '../../../math/quaternion.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { turnAboutLine } from '../motion.ts';
import {
  createLine,
  EPSILON,
  getLeftNormal,
  getSignedDistance,
  intersectLines,
  isOnLine,
  type Line,
  orientLine,
} from '../plane.ts';
import { getRayDirection, mapRayPair } from './degree-4-vertex.ts';
import { filterByRole } from './moves.ts';
import { findJoints, getFoldedEnds, getFoldedRing, labelFlap, type Stack, type StackFacet } from './stack.ts';

// How a flap opens for a reverse fold. Where it cannot open along its whole spine, it stays closed behind a line.
//
//     held                 Each page bends along the ray from the pivot to the fold line's end, θ from the spine, and
//      |  flexes  open     along the closed line, ψ from it. As the pages lift, the spine pitches toward that line so
//      |      .-'  \       that the angle between the two stays ψ - θ. That keeps the paper rigid if ψ is at least 2θ.
//      |  .-'  page \ tip
//    pivot -------- apex ---- spine

export interface Opening {
  readonly pieces: Stack;
  /**
   * For a page lifted by `lift` radians: the transform of its flexing pieces, and the pitch of the others and of the
   * tip.
   */
  readonly getBend?: (lift: number) => { flexing: Affine; pitch: Affine };
}

/** The angles from the spine of the closed lines that are tried after those parallel to the fold line. */
const CLOSED_LINE_DEGREES = [90, 120, 150];

/**
 * Assigns a page to the facets connected to each half of the tip, left of `line`. Undefined if the halves cannot
 * separate.
 */
function assignPages(halved: Stack, spine: Line, line: Line): Stack | undefined {
  const labelPage = (facets: Stack, page: 'front' | 'back'): StackFacet[] =>
    labelFlap(facets, line, {
      selectSeeds: (parts) => filterByRole(parts, page),
      obstructionSide: page === 'front' ? 1 : -1,
      isConnected: (parts, joint) => !isOnLine(spine, ...getFoldedEnds(parts, joint)),
      label: { page },
    });
  const pieces = labelPage(labelPage(halved, 'front'), 'back');
  const isClear = (piece: StackFacet): boolean =>
    getFoldedRing(piece).every((vertex) => getSignedDistance(spine, vertex) > -EPSILON);
  return pieces.every((piece) => (piece.role ?? piece.page) === piece.page && (!piece.page || isClear(piece)))
    ? pieces
    : undefined;
}

/** Opens the model rigidly along the entire spine. */
export function openAlongSpine(halved: Stack, spine: Line): Opening | undefined {
  const pieces = assignPages(halved, spine, spine);
  return pieces && { pieces };
}

/**
 * Opens the flap at the fold line and keeps it closed behind `closedLine`. `stretch` is at most 1 if the motion is
 * rigid.
 */
function openUpToLine(
  halved: Stack,
  spine: Line,
  sense: number,
  line: Line,
  closedLine: Line,
): (Opening & { stretch: number }) | undefined {
  const paged = assignPages(halved, spine, closedLine);
  const vertices = paged?.filter(({ page }) => page).flatMap(getFoldedRing) ?? [];
  const [openVertex, closedVertex] = [line, closedLine].map(
    (boundary) =>
      vertices
        .filter((vertex) => isOnLine(boundary, vertex))
        .sort((a, b) => getSignedDistance(spine, b) - getSignedDistance(spine, a))[0],
  );
  if (!paged || !openVertex || !closedVertex || isOnLine(spine, closedVertex) || isOnLine(closedLine, openVertex))
    return undefined;
  const pivot = intersectLines(spine, closedLine) as Vec2;
  const pieces = labelFlap(paged, orientLine(createLine(pivot, openVertex), closedVertex), {
    selectSeeds: (parts) => parts.filter(({ page, role }) => page && !role),
    isConnected: () => false,
    label: { isFlexing: true },
  });
  const [theta, psi] = [openVertex, closedVertex].map((point) =>
    Math.atan2(getSignedDistance(spine, point), sense * vec2.dot(vec2.subtract(point, pivot), spine.direction)),
  );
  // Stationary facets may constrain the spine to stay straight.
  const canPitch = findJoints(paged).every(
    (joint) =>
      Boolean(paged[joint.a].page) === Boolean(paged[joint.b].page) ||
      isOnLine(closedLine, ...getFoldedEnds(paged, joint)),
  );
  const getPitch = (lift: number): number => {
    const forward = Math.cos(theta);
    const lateral = Math.sin(theta) * Math.cos(lift);
    const remainder = Math.acos(Math.min(1, Math.cos(psi - theta) / Math.hypot(forward, lateral)));
    return canPitch ? psi - Math.atan2(lateral, forward) - remainder : 0;
  };
  const getRay = (radians: number, lift: number): Vec3 => getRayDirection(spine, sense, radians, lift);
  const maxAngle = canPitch ? theta : Math.acos(Math.cos(theta) * Math.cos(psi));
  return {
    pieces,
    stretch: maxAngle / (psi - theta),
    getBend(lift: number): { flexing: Affine; pitch: Affine } {
      const degrees = (sense * getPitch(lift)) / RADIANS_PER_DEGREE;
      const pitch = turnAboutLine([...pivot, 0], [0, 0, 1], degrees);
      const lifted = rotateVector(quatFromAxisAngle([0, 0, 1], degrees), getRay(theta, lift));
      return { pitch, flexing: mapRayPair(pivot, [getRay(psi, 0), getRay(theta, 0)], [getRay(psi, 0), lifted]) };
    },
  };
}

/** Chooses the farthest closed line that needs no stretching, or else the one with the least. */
export function openNearTip(halved: Stack, spine: Line, sense: number, line: Line): Opening | undefined {
  const apex = intersectLines(spine, line) as Vec2;
  const slantedDirections = CLOSED_LINE_DEGREES.map((degrees) =>
    getRayDirection(spine, sense, degrees * RADIANS_PER_DEGREE, 0),
  );
  let best: ReturnType<typeof openUpToLine>;
  for (const [x, y] of [line.direction, ...slantedDirections]) {
    const { direction } = orientLine({ origin: apex, direction: [x, y] }, vec2.addScaled(apex, spine.direction, sense));
    for (let distance = 1; distance > 0.02; distance *= 0.9) {
      const opening = openUpToLine(halved, spine, sense, line, {
        origin: vec2.addScaled(apex, getLeftNormal(direction), -distance),
        direction,
      });
      if (opening && opening.stretch <= 1) return opening;
      if (opening && opening.stretch < (best?.stretch ?? Infinity)) best = opening;
    }
  }
  return best;
}
