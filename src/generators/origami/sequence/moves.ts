import { InputError } from '../../../base/errors.ts';
import { type Affine, identityAffine, invertAffine, multiplyAffines, transformPoint } from '../../../math/affine.ts';
import { ramp } from '../../../math/easing.ts';
import { lerp } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { computeMaxSeparation, type FacetEdgeStyle, type Motion, rotateAboutCrease, turnAboutLine } from '../motion.ts';
import { containsPoint, type Line } from '../plane.ts';
import {
  computeLayers,
  findFacetsContaining,
  findJoints,
  getFoldedRing,
  labelFlap,
  type Stack,
  type StackFacet,
  transformFacets,
} from './stack.ts';

/** One instruction of a folding sequence, as a transition between stacks. */
export interface Move {
  /** The initial stack, split wherever adjacent parts move differently. */
  readonly pieces: Stack;
  /** The resulting stack. */
  readonly after: Stack;
  /** Returns each piece's transform at `progress`. Undefined is the identity. */
  getTransforms(progress: number): (piece: StackFacet) => Affine | undefined;
  /** For a fold that is then unfolded: the fully folded stack. */
  readonly foldedStack?: Stack;
}

export function filterByRole(stack: Stack, role: string | undefined): StackFacet[] {
  return stack.filter((facet) => facet.role === role);
}

export function createMissError(): InputError {
  return new InputError('the fold line misses the paper', {
    hint: 'Use a line that crosses the layers to be folded.',
  });
}

export interface SimpleFoldOptions {
  /** In the folded plane. The paper on its left moves. */
  readonly line: Line;
  /** 1 for a valley and -1 for a mountain. */
  readonly sign: number;
  /** A point of the unfolded sheet. Only the flap that contains it moves, with any layers that obstruct it. */
  readonly flap?: Vec2;
  /** The number of layers that move, counted from the side that they fold toward. */
  readonly layers?: number;
  readonly degrees?: number;
  readonly unfolds?: boolean;
}

export function createSimpleFold(
  stack: Stack,
  { line, sign, flap, layers, degrees = 180, unfolds }: SimpleFoldOptions,
): Move {
  const selectSeeds = (parts: Stack): Stack => {
    const nearestFirst = sign > 0 ? parts.toReversed() : parts;
    if (flap) return findFacetsContaining(nearestFirst, flap).slice(0, 1);
    if (!layers || parts.length === 0) return parts;
    const [x, y] = vec2.centroid(getFoldedRing(nearestFirst[0]));
    // The probe is offset from any line of symmetry, where two facets of one layer would meet.
    return nearestFirst.filter((part) => containsPoint(getFoldedRing(part), [x + 3e-5, y + 7e-5], 0)).slice(0, layers);
  };
  const pieces = labelFlap(stack, line, { selectSeeds, obstructionSide: sign, label: { role: 'flap' } });
  const hinge = findJoints(pieces).find(({ a, b }) => pieces[a].role !== pieces[b].role);
  if (!hinge) throw createMissError();
  const getRotation = (fraction: number): Affine =>
    rotateAboutCrease(line, sign * degrees * fraction, pieces[hinge.a].bend);
  const fullRotation = getRotation(1);
  const fixedFacets = filterByRole(pieces, undefined);
  const rotatedFacets = transformFacets(filterByRole(pieces, 'flap'), fullRotation).reverse();
  const applyBend = (piece: StackFacet): StackFacet =>
    piece.role ? { ...piece, bend: multiplyAffines(fullRotation, piece.bend ?? identityAffine()) } : piece;
  const folded =
    degrees < 180
      ? pieces.map(applyBend)
      : sign > 0
        ? [...fixedFacets, ...rotatedFacets]
        : [...rotatedFacets, ...fixedFacets];
  return {
    pieces,
    after: unfolds ? pieces : folded,
    foldedStack: unfolds ? folded : undefined,
    getTransforms(progress: number): ReturnType<Move['getTransforms']> {
      const rotation = getRotation(progress);
      return ({ role }) => (role ? rotation : undefined);
    },
  };
}

/** Rotates the whole model about its centre: about z in the plane, or by 180 degrees about x or y to turn it over. */
export function createModelRotation(stack: Stack, axis: Vec3, degrees: number): Move {
  const vertices = stack.flatMap(getFoldedRing);
  const [x, y] = [0, 1].map((i) => {
    const values = vertices.map((vertex) => vertex[i]);
    return (Math.min(...values) + Math.max(...values)) / 2;
  });
  const getRotation = (fraction: number): Affine => turnAboutLine([x, y, 0], axis, degrees * fraction);
  const fullRotation = getRotation(1);
  const rotatedFacets = transformFacets(stack, fullRotation).map((facet) => ({
    ...facet,
    bend: facet.bend && multiplyAffines(fullRotation, multiplyAffines(facet.bend, invertAffine(fullRotation))),
  }));
  return {
    pieces: stack,
    after: transformPoint(fullRotation, [x, y, 1])[2] < 0 ? rotatedFacets.reverse() : rotatedFacets,
    getTransforms(progress: number): ReturnType<Move['getTransforms']> {
      const rotation = getRotation(progress);
      return () => rotation;
    },
  };
}

/** Converts a move to a `Motion`. Throws if it would tear the paper. */
export function createMotion(before: Stack, { pieces, after, foldedStack, getTransforms }: Move): Motion {
  const findContainingFacets = (stack: Stack): number[] =>
    pieces.map(({ ring }) => {
      const centroid = vec2.centroid(ring);
      return stack.findIndex((facet) => containsPoint(facet.ring, centroid, 0));
    });
  const getLayers = (stack: Stack, containingIndices = findContainingFacets(stack)): number[] => {
    const layers = computeLayers(stack);
    return containingIndices.map((index) => layers[index]);
  };
  const containingIndices = findContainingFacets(before);
  const startLayers = getLayers(before, containingIndices);
  const endLayers = getLayers(foldedStack ?? after);
  const joints = findJoints(pieces);
  const inks = pieces.map(({ ring }) => ring.map((): FacetEdgeStyle => 'thin'));
  for (const { a, b, sideA, sideB } of joints) {
    const edgeStyle =
      pieces[a].role !== pieces[b].role ? 'bold' : containingIndices[a] === containingIndices[b] ? 'none' : undefined;
    if (edgeStyle) {
      inks[a][sideA] = edgeStyle;
      inks[b][sideB] = edgeStyle;
    }
  }
  const startTransforms = pieces.map(({ transform, bend }) => (bend ? multiplyAffines(bend, transform) : transform));
  const motion: Motion = {
    facets: pieces.map(({ ring }, i) => ({ ring, inks: inks[i] })),
    joints,
    poseAt(progress: number): ReturnType<Motion['poseAt']> {
      const fraction = foldedStack ? Math.sin(Math.PI * progress) : progress;
      // Layer offsets change in mid-move, while the moving facets are clear of the rest.
      const getTransform = getTransforms(fraction);
      const layerBlend = ramp(fraction, 0.25, 0.75);
      return {
        places: pieces.map((piece, i) => {
          const delta = getTransform(piece);
          return delta ? multiplyAffines(delta, startTransforms[i]) : startTransforms[i];
        }),
        layers: startLayers.map((layer, i) => lerp(layer, endLayers[i], layerBlend)),
      };
    },
  };
  if (![0.3, 0.7, 1].every((progress) => computeMaxSeparation(motion, progress) < 1e-4))
    throw new InputError('the fold would tear the paper', { hint: 'Move the line, or choose another flap.' });
  return motion;
}
