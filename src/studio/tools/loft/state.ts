import { computed, signal } from '@preact/signals';
import type { Plane, PlanePoint } from '../../../generators/loft/plane.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import {
  type Binding,
  bindToCurrentTime,
  getChildBindings,
  getKeyframes,
  paramBindings,
} from '../../state/bindings.ts';

type ContourRecord = Readonly<Record<string, unknown>>;

/** A contour with its values at the current time and its edit operations. */
export interface EditableContour {
  readonly index: number;
  readonly fields: Readonly<Record<string, Binding>>;
  readonly plane: Plane;
  /** Empty if the contour comes from an SVG file. */
  readonly points: readonly Vec3[];
  readonly corners: readonly number[];
  /** Moves one point. If the points are keyframed, sets a key. */
  move(index: number, point: Vec3): void;
  /** Inserts or removes points in every key. */
  splice(index: number, deleteCount: number, ...added: Vec3[]): void;
  /** Replaces the points, and removes all keys and corners. */
  replace(points: readonly Vec2[]): void;
}

export const selectedContourIndex = signal(0);
export const selectedPointIndex = signal(0);
/** The points of the contour that is being drawn. */
export const sketch = signal<readonly Vec2[] | undefined>(undefined);
export const dragsAlongNormal = signal(false);

export const contours = computed(() => {
  const binding = paramBindings.value.find(({ id }) => id === 'contours');
  return Array.isArray(binding?.value) ? (binding as Binding<readonly ContourRecord[]>) : undefined;
});

function toPoints3d(points: unknown): Vec3[] {
  const list = Array.isArray(points) && points.every(Array.isArray) ? (points as unknown as PlanePoint[]) : [];
  return list.map(([x, y, lift = 0]) => [x, y, lift]);
}

export function getContour(index: number): EditableContour | undefined {
  const contour = contours.value && getChildBindings(contours.value as Binding)[index];
  if (!contour) return undefined;
  const fields = Object.fromEntries(
    getChildBindings(contour).map((part) => [part.id.split('.').at(-1), part]),
  ) as EditableContour['fields'];
  const keys = getKeyframes(fields.points)?.map((key) => ({ ...key, value: toPoints3d(key.value) }));
  const pointsBinding = bindToCurrentTime(keys ? { ...fields.points, value: { keys } } : fields.points);
  const points = fields.svg.isSet ? [] : toPoints3d(pointsBinding.value);
  const cornersValue = fields.corners.value;
  const corners =
    cornersValue === 'all' ? [...points.keys()] : Array.isArray(cornersValue) ? (cornersValue as number[]) : [];
  const updateContour = (changes: ContourRecord): void =>
    contour.set({ ...(contour.value as ContourRecord), ...changes });
  return {
    index,
    fields,
    plane: {
      height: Number(bindToCurrentTime(fields.height).value),
      scale: Number(bindToCurrentTime(fields.scale).value),
    },
    points,
    corners,
    move: (pointIndex, point) => pointsBinding.set(points.with(pointIndex, point)),
    splice(pointIndex: number, deleteCount: number, ...added: Vec3[]): void {
      // In other keys, a new point keeps its current offset from the midpoint of its two neighbours.
      const splicePoints = (shape: readonly Vec3[]): Vec3[] => {
        const getNeighborOffset = (k: number): number =>
          [pointIndex - 1, pointIndex % shape.length].reduce(
            (sum, i) => sum + ((shape.at(i) as Vec3)[k] - (points.at(i) as Vec3)[k]) / 2,
            0,
          );
        return shape.toSpliced(
          pointIndex,
          deleteCount,
          ...added.map(
            ([x, y, z]): Vec3 => [x + getNeighborOffset(0), y + getNeighborOffset(1), z + getNeighborOffset(2)],
          ),
        );
      };
      updateContour({
        points: keys ? { keys: keys.map((key) => ({ ...key, value: splicePoints(key.value) })) } : splicePoints(points),
        corners: corners.flatMap((i) =>
          i < pointIndex ? [i] : i < pointIndex + deleteCount ? [] : [i + added.length - deleteCount],
        ),
      });
    },
    replace: (sketchPoints) => updateContour({ points: sketchPoints, corners: undefined, svg: undefined }),
  };
}

export const selectedContour = computed(() =>
  getContour(Math.min(selectedContourIndex.value, (contours.value?.value.length ?? 0) - 1)),
);

export function finishSketch(): void {
  const sketchPoints = sketch.value ?? [];
  if (sketchPoints.length >= 3) selectedContour.value?.replace(sketchPoints);
  sketch.value = undefined;
}
