import { type Pixels, textureFromPixels } from '../../formats/image.ts';
import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Material } from '../../geometry/mesh/material.ts';
import { boundsOf } from '../../geometry/mesh/measure.ts';
import { sphere } from '../../geometry/primitives/primitives.ts';
import { getDiagonal } from '../../math/aabb.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { SceneNode } from '../../scene/graph/node-types.ts';
import { copies, group, shape } from '../../scene/graph/nodes.ts';
import { getRayDirection, type Pinhole, type Triangulated } from './cameras.ts';
import type { Shot } from './rectify.ts';

const CAMERA_COLOR = '#394150';

/** A photograph has baked lighting, so most of its colour is emissive, and the diffuse remainder shows the relief. */
export function createPhotoMaterial(image: Pixels): Material {
  const texture = { ...textureFromPixels(image), wrap: ['clamp', 'clamp'] as const };
  return { texture, color: '#909090', emissiveTexture: texture, emissive: '#d0d0d0', roughness: 1 };
}

/** A wireframe frustum of a camera, with its image on the far plane. */
export function createFrustumNode({ camera, picture }: Shot, name: string, depth: number): SceneNode {
  const uvs: Vec2[] = [
    [0, 1],
    [1, 1],
    [1, 0],
    [0, 0],
  ];
  const rayScale = depth / vec3.length(getRayDirection(camera, picture.width / 2, picture.height / 2));
  const corners = uvs.map(([u, v]) =>
    vec3.add(camera.position, vec3.scale(getRayDirection(camera, u * picture.width, v * picture.height), rayScale)),
  );
  return group({ name }, [
    shape(createMesh({ points: corners, faces: [[0, 1, 2, 3]], uvs }), {
      material: { ...createPhotoMaterial(picture), alpha: 0.5 },
    }),
    shape(
      createMesh({
        points: [...corners, camera.position],
        lines: [
          [0, 1, 2, 3, 0, 4, 1],
          [2, 4, 3],
        ],
      }),
      { color: CAMERA_COLOR },
    ),
  ]);
}

/** Triangulated points with the rays to them. Those behind a camera are red. */
export function createPointNodes(cameras: readonly Pinhole[], results: readonly Triangulated[]): SceneNode[] {
  const finitePoints = results.flatMap(({ position, behind }, index) =>
    position ? [{ position, behind, index }] : [],
  );
  const positions: Vec3[] = [...cameras, ...finitePoints].map(({ position }) => position);
  const rays = createMesh({ points: positions, lines: finitePoints.map((_, i) => [0, i + 2, 1]) });
  const radius = getDiagonal(boundsOf(rays)) / 150 || 0.01;
  const marker = sphere(radius, { segments: 16 });
  return [
    copies(
      marker,
      { name: 'points', count: finitePoints.length, copyName: (i) => `point-${finitePoints[i].index + 1}` },
      (pose, i) => {
        pose.position(...finitePoints[i].position);
        pose.color(finitePoints[i].behind ? '#e03c31' : '#2a7de1');
      },
    ),
    ...['left', 'right'].map((side, i) =>
      shape(marker, { name: `${side}-camera`, position: positions[i], scale: 1.6, color: CAMERA_COLOR }),
    ),
    shape(rays, { name: 'rays', color: '#9aa3b2' }),
  ];
}
