import { checkPositive } from '../../base/checks.ts';
import { checkKeys } from '../../base/suggest.ts';
import { getCenter, getMaxExtent, isEmptyBounds } from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Child, GroupNode } from '../graph/node-types.ts';
import { group } from '../graph/nodes.ts';
import { compile } from './clip.ts';
import { computeVisibleBounds } from './snapshot.ts';

/** Options of `fitted`. */
export interface FitOptions {
  /** Length of the longest side of its AABB, in metres. Default: unchanged. */
  readonly size?: number;
  /** Position of the centre of its AABB's bottom face. Default: the origin. */
  readonly on?: Vec3;
  /** Yaw in degrees about +Y. */
  readonly turn?: number;
  /** The time at which the AABB is measured. Default: the end. */
  readonly time?: number;
}

const FIT_KEYS = new Set(['size', 'on', 'turn', 'time']);

/**
 * Scales any content to a size and places it on a point, keeping its animation. Use it to combine generators, which
 * each have their own scale.
 */
export function fitted(content: Child, options: FitOptions = {}): GroupNode {
  checkKeys(options, FIT_KEYS, 'fitted');
  const clip = compile(content);
  const bounds = computeVisibleBounds(clip.layout, clip.seek(options.time ?? clip.layout.duration));
  const maxExtent = getMaxExtent(bounds) || 1;
  const { size = maxExtent, on = [0, 0, 0], turn = 0 } = options;
  checkPositive(size, 'fitted size');
  const [x, , z] = getCenter(bounds);
  const centered = group({ position: vec3.scale([x, isEmptyBounds(bounds) ? 0 : bounds.min[1], z], -1) }, content);
  return group({ position: on, rotation: [0, turn, 0], scale: size / maxExtent }, centered);
}
