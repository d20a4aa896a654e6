import { signal } from '@preact/signals';
import type { CSSProperties, JSX } from 'preact';
import { Plane, Vector3 } from 'three';
import { spline } from '../../math/curve.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Viewer } from '../../player/browser/viewer.ts';
import { trackPointerDrag } from '../components/controls.tsx';
import { type Binding, bindToCurrentTime, flattenBindings, paramBindings } from '../state/bindings.ts';

/** The number of frames that the viewer has drawn. Handles subscribe to it to follow the camera. */
export const drawCount = signal(0);

const SAMPLES_PER_SPAN = 16;
const KEY_DIRECTIONS: Readonly<Record<string, Vec3>> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};

/** Projects a point to viewport pixels. Returns undefined behind the camera. */
export function projectToViewport(
  { sceneRenderer: { camera, renderer } }: Viewer,
  point: Vec3,
): [x: number, y: number] | undefined {
  const { x, y } = new Vector3(...point).project(camera);
  if ('isPerspectiveCamera' in camera && new Vector3(...point).applyMatrix4(camera.matrixWorldInverse).z >= 0)
    return undefined;
  return [((1 + x) * renderer.domElement.clientWidth) / 2, ((1 - y) * renderer.domElement.clientHeight) / 2];
}

/** Rounds a point to about a thousandth of the camera's distance. */
export function roundPoint(viewer: Viewer, point: Vector3): Vec3 {
  const decimals = Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(viewer.controls.distance))));
  const [x, y, z] = point.toArray().map((value) => Number(value.toFixed(decimals)));
  return [x, y, z];
}

/** Drags a point in the plane with `normal`. Default: the image plane or, with Shift, the horizontal plane. */
export function dragPoint(
  viewer: Viewer,
  press: PointerEvent,
  start: Vec3,
  onMove: (point: Vec3) => void,
  normal: Vector3 = press.shiftKey
    ? new Vector3(0, 1, 0)
    : viewer.sceneRenderer.camera.getWorldDirection(new Vector3()),
): void {
  const origin = new Vector3(...start);
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal, origin);
  const intersectPointer = (event: PointerEvent): Vector3 | null =>
    viewer.getRaycaster(event).ray.intersectPlane(plane, new Vector3());
  const grabPoint = intersectPointer(press) ?? origin;
  // Disable automatic framing while the scene changes under the pointer.
  viewer.isMoved = true;
  trackPointerDrag(press, (event) => {
    const hitPoint = intersectPointer(event);
    if (hitPoint) onMove(roundPoint(viewer, hitPoint.sub(grabPoint).add(origin)));
  });
}

function isPoint(value: unknown): value is Vec3 {
  return Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
}

function PointSet({ viewer, binding }: { readonly viewer: Viewer; readonly binding: Binding }): JSX.Element | null {
  const { label, info, value, set } = bindToCurrentTime(binding);
  const points = info.kind === 'point' ? [value] : value;
  if (!Array.isArray(points) || !points.every(isPoint) || drawCount.value === 0) return null;
  const setPoints = (next: readonly Vec3[]): void => set(info.kind === 'point' ? next[0] : next);
  const removePoint = (i: number): void => {
    if (info.kind !== 'point' && points.length > (info.min ?? 0)) setPoints(points.toSpliced(i, 1));
  };
  const onKey = (event: KeyboardEvent, i: number): void => {
    const direction = KEY_DIRECTIONS[event.key];
    if (direction)
      setPoints(
        points.with(
          i,
          roundPoint(
            viewer,
            new Vector3(...direction).multiplyScalar(viewer.controls.distance / 200).add(new Vector3(...points[i])),
          ),
        ),
      );
    else if (event.key === 'Delete' || event.key === 'Backspace') removePoint(i);
    else return;
    event.preventDefault();
  };
  const getHandleStyle = (point: Vec3): CSSProperties => {
    const pixel = projectToViewport(viewer, point);
    return pixel ? { left: `${pixel[0]}px`, top: `${pixel[1]}px` } : { display: 'none' };
  };
  const curve =
    info.kind === 'curve' && points.some((point) => vec3.distance(point, points[0]) > 0)
      ? spline(points, info)
      : undefined;
  const samples = Array.from(
    { length: curve ? SAMPLES_PER_SPAN * points.length + 1 : 0 },
    (_, i) => curve?.pointAt(i / (SAMPLES_PER_SPAN * points.length)) as Vec3,
  );
  const spans = curve && points.length < (info.max ?? Infinity) ? points.slice(0, info.closed ? undefined : -1) : [];
  const midpoints = spans.map((point, i) => {
    const chordMidpoint = vec3.lerp(point, points[(i + 1) % points.length], 0.5);
    return samples.reduce((best, sample) =>
      vec3.distance(sample, chordMidpoint) < vec3.distance(best, chordMidpoint) ? sample : best,
    );
  });
  return (
    <>
      <svg aria-hidden="true">
        <polyline points={samples.flatMap((sample) => projectToViewport(viewer, sample) ?? []).join(' ')} />
      </svg>
      {midpoints.map((midpoint, i) => {
        const insertPoint = (point: Vec3): void => setPoints(points.toSpliced(i + 1, 0, point));
        const onPress = (press: PointerEvent): void => {
          insertPoint(roundPoint(viewer, new Vector3(...midpoint)));
          dragPoint(viewer, press, midpoint, insertPoint);
        };
        return (
          <button
            type="button"
            key={i}
            class="handle midpoint"
            tabIndex={-1}
            style={getHandleStyle(midpoint)}
            aria-label={`Add a point to ${label} after ${i + 1}`}
            onPointerDown={onPress}
          />
        );
      })}
      {points.map((point, i) => (
        <button
          type="button"
          key={i}
          class="handle"
          style={getHandleStyle(point)}
          aria-label={`${label} handle ${i + 1}`}
          title="Drag to move, with Shift along the floor. Double-click to remove."
          onPointerDown={(press) => dragPoint(viewer, press, point, (newPoint) => setPoints(points.with(i, newPoint)))}
          onDblClick={() => removePoint(i)}
          onKeyDown={(event) => onKey(event, i)}
        />
      ))}
    </>
  );
}

/** Viewport handles for every point and curve parameter. */
export function Handles({ viewer }: { readonly viewer: Viewer }): JSX.Element {
  const spatialBindings = flattenBindings(paramBindings.value).filter(({ info }) =>
    ['point', 'points', 'curve'].includes(info.kind),
  );
  return (
    <div class="handles">
      {spatialBindings.map((binding) => (
        <PointSet key={binding.id} viewer={viewer} binding={binding} />
      ))}
    </div>
  );
}
