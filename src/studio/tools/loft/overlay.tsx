import type { JSX } from 'preact';
import { type Mesh, Plane, Vector3 } from 'three';
import { toPlane, toWorld } from '../../../generators/loft/plane.ts';
import { rectangle } from '../../../geometry/polygon/outline.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import type { Viewer } from '../../../player/browser/viewer.ts';
import { dragPoint, drawCount, projectToViewport, roundPoint } from '../../editors/handles.tsx';
import { viewer as openViewer } from '../../state/engine.ts';
import {
  dragsAlongNormal,
  type EditableContour,
  finishSketch,
  selectedContour,
  selectedPointIndex,
  sketch,
} from './state.ts';

/** The normal of the displayed surface at its closest vertex to `point`. */
function findNearestNormal({ sceneRenderer }: Viewer, point: Vector3): Vector3 {
  const normal = new Vector3(0, 1, 0);
  const vertex = new Vector3();
  let minDistanceSquared = Infinity;
  sceneRenderer.content?.traverse((object) => {
    const { position, normal: normals } = (object as Mesh).isMesh ? (object as Mesh).geometry.attributes : {};
    for (let i = 0; normals && i < position.count; i++) {
      const distanceSquared = vertex.fromBufferAttribute(position, i).distanceToSquared(point);
      if (distanceSquared >= minDistanceSquared) continue;
      minDistanceSquared = distanceSquared;
      normal.fromBufferAttribute(normals, i);
    }
  });
  return normal;
}

function dragOnSurface(
  viewer: Viewer,
  press: PointerEvent,
  { plane, points, move }: EditableContour,
  index: number,
): void {
  const start = toWorld(points[index], plane);
  const origin = new Vector3(...start);
  const normal = findNearestNormal(viewer, origin);
  const viewDirection = viewer.sceneRenderer.camera.getWorldDirection(new Vector3());
  const isAlongNormal = press.shiftKey !== dragsAlongNormal.value;
  const handleMove = (point: Vec3): void => {
    const displacement = new Vector3(...point).sub(origin);
    const end = (isAlongNormal ? displacement.projectOnVector(normal) : displacement.projectOnPlane(normal)).add(
      origin,
    );
    move(index, roundPoint(viewer, new Vector3(...toPlane([end.x, end.y, end.z], plane))));
  };
  // Edge-on, the intersection with the tangent plane is ill-conditioned, so drag in the image plane instead.
  const isFacingCamera = Math.abs(viewDirection.dot(normal)) > 0.3;
  selectedPointIndex.value = index;
  dragPoint(viewer, press, start, handleMove, isFacingCamera && !isAlongNormal ? normal : viewDirection);
}

function addToSketch(viewer: Viewer, press: PointerEvent, { plane }: EditableContour): void {
  const hit = viewer
    .getRaycaster(press)
    .ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -plane.height), new Vector3());
  const [x, y] = hit ? roundPoint(viewer, new Vector3(...toPlane([hit.x, hit.y, hit.z], plane))) : [];
  if (x !== undefined && y !== undefined) sketch.value = [...(sketch.value ?? []), [x, y]];
}

/** Draws the selected contour's plane and points over the viewport. */
export function LoftOverlay(): JSX.Element | null {
  const viewer = openViewer.value;
  const contour = selectedContour.value;
  const sketchPoints = sketch.value;
  if (!viewer || !contour || drawCount.value === 0) return null;
  const { plane } = contour;
  const points = sketchPoints ?? contour.points;
  const planeSize = 2.4 * Math.max(1, ...contour.points.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]));
  const getPixelPoints = (ring: typeof points): string =>
    ring.flatMap((point) => projectToViewport(viewer, toWorld(point, plane)) ?? []).join(' ');
  return (
    <div class="handles">
      <svg
        aria-hidden="true"
        class={sketchPoints ? 'drawing' : ''}
        onPointerDown={(press) => addToSketch(viewer, press, contour)}
      >
        <polygon points={getPixelPoints(rectangle(planeSize))} />
        {sketchPoints && <polyline points={getPixelPoints(sketchPoints)} />}
      </svg>
      {points.map((point, i) => {
        const pixel = projectToViewport(viewer, toWorld(point, plane));
        return (
          <button
            type="button"
            key={i}
            class="handle"
            style={pixel ? { left: `${pixel[0]}px`, top: `${pixel[1]}px` } : { display: 'none' }}
            aria-label={`Contour point ${i + 1}`}
            title={sketchPoints ? 'Click to close the contour.' : 'Drag along the surface. With Shift, drag out of it.'}
            onPointerDown={(press) => (sketchPoints ? finishSketch() : dragOnSurface(viewer, press, contour, i))}
          />
        );
      })}
    </div>
  );
}
