import { weighted } from '../geometry/mesh/joint-weights.ts';
import type { Material } from '../geometry/mesh/material.ts';
import { mergeMeshes, painted } from '../geometry/mesh/merge.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import { smoothed } from '../geometry/mesh/normals.ts';
import { placed } from '../geometry/mesh/transform.ts';
import { ramp } from '../math/easing.ts';
import type { Quat } from '../math/quaternion.ts';
import type { Vec3 } from '../math/vec3.ts';
import { createEllipsoid } from './primitives.ts';
import type { Bone, Figure } from './skeleton.ts';

/** The name of the bone that a part is rigidly bound to, or a function from a position to skin weights by bone name. */
export type SkinBinding = string | ((point: Vec3) => Readonly<Record<string, number>>);

/** Skin weights that blend from each bone to the next as the coordinate on `axis` crosses the range [from, to]. */
export function createBlendedBinding(
  axis: number,
  firstBone: string,
  ...transitions: readonly [bone: string, from: number, to: number][]
): SkinBinding {
  return (point) => {
    const weights: Record<string, number> = { [firstBone]: 1 };
    for (const [bone, from, to] of transitions) {
      const weight = ramp((point[axis] - from) / (to - from), 0, 1);
      for (const name of Object.keys(weights)) weights[name] *= 1 - weight;
      weights[bone] = weight;
    }
    return weights;
  };
}

/** A mesh with its material and skin binding. Without a material it inherits the colour of the figure's node. */
export type FigurePart = readonly [mesh: Mesh, material: Material | undefined, binding: SkinBinding];

/** Returns left-side (+x) parts followed by their mirror images, with `Left` replaced by `Right` in bone names. */
export function mirrorParts(parts: readonly FigurePart[]): FigurePart[] {
  const toRightName = (name: string): string => name.replace('Left', 'Right');
  const rightParts = parts.map(
    ([mesh, material, binding]): FigurePart => [
      placed(mesh, [0, 0, 0], undefined, [-1, 1, 1]),
      material,
      typeof binding === 'string'
        ? toRightName(binding)
        : ([x, y, z]) =>
            Object.fromEntries(
              Object.entries(binding([-x, y, z])).map(([name, weight]) => [toRightName(name), weight]),
            ),
    ],
  );
  return [...parts, ...rightParts];
}

/** Returns left-side bones followed by their mirror images. */
export function mirrorBones(left: readonly Bone[]): Bone[] {
  const mirrorPoint = ([x, y, z]: Vec3): Vec3 => [-x, y, z];
  const right = left.map(({ name, parent, at, pole }) => ({
    name: name.replace('Left', 'Right'),
    parent: parent?.replace('Left', 'Right'),
    at: mirrorPoint(at),
    pole: pole && mirrorPoint(pole),
  }));
  return [...left, ...right];
}

/** Smooths, skins and merges parts into one figure. */
export function assembleFigure(bones: readonly Bone[], parts: readonly FigurePart[]): Figure {
  const meshes = parts.map(([mesh, material, binding]) => {
    const smoothMesh = smoothed({ ...mesh, uvs: undefined, normals: undefined }, 75);
    return weighted(material ? painted(smoothMesh, material) : smoothMesh, (point) => {
      const weights = typeof binding === 'string' ? { [binding]: 1 } : binding(point);
      return bones.map(({ name }) => weights[name] ?? 0);
    });
  });
  return { bones, mesh: mergeMeshes(meshes) };
}

export const WHITE: Material = { name: 'white', color: '#fbf8f2', roughness: 0.45 };
export const DARK: Material = { name: 'dark', color: '#241a1c', roughness: 0.25 };

/** Creates an eye that faces the +Z axis of `rotation`, with a pupil and a specular highlight. */
export function createEyeParts(
  center: Vec3,
  [width, height, depth]: Vec3,
  rotation: Quat,
  bone: string,
  segments = 16,
): FigurePart[] {
  const transformToEye = (mesh: Mesh): Mesh => placed(mesh, center, rotation, [width, height, depth]);
  return [
    [transformToEye(createEllipsoid([0, 0, 0], 1, undefined, segments)), WHITE, bone],
    [transformToEye(createEllipsoid([-0.1, -0.04, 0.56], [0.66, 0.66, 0.52], undefined, segments)), DARK, bone],
    [transformToEye(createEllipsoid([0.08, 0.22, 0.98], [0.19, 0.16, 0.12], undefined, 8)), WHITE, bone],
  ];
}
