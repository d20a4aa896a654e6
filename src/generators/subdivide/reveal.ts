import { formatCount } from '../../base/limits.ts';
import { buildEdges } from '../../geometry/mesh/measure.ts';
import { faceCountOf, type Mesh } from '../../geometry/mesh/mesh.ts';
import { refine, type SubdivideOptions } from '../../geometry/subdivision/refiner.ts';
import { createRange } from '../../math/arrays.ts';
import { ramp } from '../../math/easing.ts';
import { sequence } from '../../scene/animation/retime.ts';
import { deforming, type Geometry } from '../../scene/graph/geometry.ts';
import type { Scene, SceneNode, ShapeProps } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';

const SECONDS = { cage: 0.8, level: 1.3, result: 0.8 };

/** Above this face count, a wireframe would only darken the surface. */
const MAX_WIREFRAME_FACES = 8000;

export const WIREFRAME_COLOR = '#1d2433';

/** A mesh's edges as lines. */
export function createWireframe(mesh: Mesh): Mesh {
  const { vertices } = buildEdges(mesh);
  return {
    positions: mesh.positions,
    jointWeights: mesh.jointWeights,
    faceStarts: new Uint32Array(1),
    cornerVertices: new Uint32Array(0),
    lines: { starts: createRange(vertices.length / 2 + 1, 2), vertices },
  };
}

function createWireframeNode(geometry: Geometry): SceneNode {
  return shape(geometry, { name: 'net', color: WIREFRAME_COLOR });
}

/** Animates the cage, then each level as it is split and smoothed, and finally the smooth result. */
export function createRevealScene(
  cage: Mesh,
  options: SubdivideOptions & { readonly levels: number },
  duration: number | undefined,
  props: ShapeProps,
): Scene {
  const { levels } = options;
  const result = refine(cage, options);
  const refiners = Array.from({ length: levels + 1 }, (_, level) =>
    level === levels && !options.limit ? result : refine(cage, { ...options, limit: false, levels: level }),
  );
  const timeScale = duration === undefined ? 1 : duration / (SECONDS.cage + levels * SECONDS.level + SECONDS.result);
  const stages = refiners.map((refiner, level) => {
    const mesh: Mesh = { ...refiner.mesh, normals: undefined, smoothAngle: 0 };
    const seconds = timeScale * (level === 0 ? SECONDS.cage : SECONDS.level);
    const start = level === 0 ? undefined : refiner.positionsOn(refiners[level - 1]);
    const animateSmoothing = (target: Mesh): Geometry =>
      start
        ? deforming(target, (positions, t) => {
            const remaining = 1 - ramp(t, 0.2 * seconds, 0.85 * seconds, 'in-out');
            for (let i = 0; i < positions.length; i++) positions[i] += remaining * (start[i] - positions[i]);
          })
        : target;
    const caption = `${level === 0 ? 'The cage' : `Level ${level}`}: ${formatCount(faceCountOf(mesh))} faces`;
    return scene({ duration: seconds, markers: [{ time: 0, caption }] }, [
      shape(animateSmoothing(mesh), props),
      faceCountOf(mesh) <= MAX_WIREFRAME_FACES && createWireframeNode(animateSmoothing(createWireframe(mesh))),
    ]);
  });
  const caption = options.limit ? 'On the limit surface' : 'Shaded smoothly';
  return sequence(
    ...stages,
    scene({ duration: timeScale * SECONDS.result, markers: [{ time: 0, caption }] }, shape(result.mesh, props)),
  );
}
