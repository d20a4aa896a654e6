import { type Affine, invertAffine, multiplyAffines } from '../../../math/affine.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { createLine, getLeftNormal, isOnLine, type Line, orientLine } from '../plane.ts';
import { findJoints, getFoldedEnds, getFoldedRing, isFolded, type Stack, type StackFacet } from './stack.ts';

// Reverse, squash and petal folds are one mechanism: a rigid degree-4 vertex, the apex.
//
//        spine           Two pages open about the hinge. Each has a crease at the angle α from it, and
//       /    crease      beyond the creases the pages are joined along a spine. When each page stands β
//      /  .-'            from the plane that is midway between them, the spine lies in that plane at γ
//     /.-'               from the hinge, where tan(γ/2) = tan α cos β. Nothing stretches.
//   apex ------- hinge

/**
 * The direction at `radians` from a line, measured from its forward (`sense` 1) or backward (-1) direction, in its left
 * half-plane rotated by `lift` radians.
 */
export function getRayDirection({ direction }: Line, sense: number, radians: number, lift: number): Vec3 {
  const [x, y] = getLeftNormal(direction);
  const lateral: Vec3 = [x * Math.cos(lift), y * Math.cos(lift), Math.sin(lift)];
  return vec3.add(vec3.scale([...direction, 0], sense * Math.cos(radians)), vec3.scale(lateral, Math.sin(radians)));
}

/** The transform about `apex` that maps the rays `from` to the rays `to`. */
export function mapRayPair(apex: Vec2, from: readonly [Vec3, Vec3], to: readonly [Vec3, Vec3]): Affine {
  const createFrame = ([a, b]: readonly [Vec3, Vec3]): Affine =>
    Float64Array.of(...a, ...b, ...vec3.normalize(vec3.cross(a, b)), ...apex, 0);
  return multiplyAffines(createFrame(to), invertAffine(createFrame(from)));
}

/** The lines of the 180-degree folds between facets, each directed so that the paper is on its left. */
export function findFoldLines(stack: Stack, predicate: (a: StackFacet, b: StackFacet) => boolean): Line[] {
  const lines: Line[] = [];
  for (const joint of findJoints(stack)) {
    const ends = getFoldedEnds(stack, joint);
    if (
      isFolded(stack, joint) &&
      predicate(stack[joint.a], stack[joint.b]) &&
      !lines.some((line) => isOnLine(line, ...ends))
    )
      lines.push(orientLine(createLine(...ends), vec2.centroid(getFoldedRing(stack[joint.a]))));
  }
  return lines;
}
