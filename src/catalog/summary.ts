import { isEmptyBounds } from '../math/aabb.ts';
import type { Vec3 } from '../math/vec3.ts';
import type { JsonRecord } from '../scene/graph/json.ts';
import type { Child } from '../scene/graph/node-types.ts';
import { type Clip, toClip } from '../scene/runtime/clip.ts';
import { computeVisibleBounds, countVisibleTriangles } from '../scene/runtime/snapshot.ts';

/** The result of `summarize`. */
export interface Summary {
  readonly duration: number;
  readonly loops: boolean;
  readonly triangles: number;
  /** The AABB. Both corners are the origin if nothing is visible. */
  readonly bounds: { readonly min: Vec3; readonly max: Vec3 };
  readonly report: JsonRecord;
}

/** Measures a scene at `time`, by default its end, as `kineform info` does. */
export function summarize(content: Clip | Child, time?: number): Summary {
  const clip = toClip(content);
  const { layout } = clip;
  const frame = clip.seek(time ?? layout.duration);
  const bounds = computeVisibleBounds(layout, frame);
  return {
    duration: layout.duration,
    loops: layout.loops,
    triangles: countVisibleTriangles(layout, frame),
    bounds: isEmptyBounds(bounds) ? { min: [0, 0, 0], max: [0, 0, 0] } : bounds,
    report: clip.scene.reportAt(frame.time),
  };
}
