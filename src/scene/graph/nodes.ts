import { checkCount } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { checkLimit } from '../../base/limits.ts';
import { checkKeys, suggestName } from '../../base/suggest.ts';
import { isKeyframes } from '../../math/keyframes.ts';
import { MATERIAL_KEYS } from '../runtime/material.ts';
import type { NodeExtension } from './extension.ts';
import { type Geometry, isGeometry } from './geometry.ts';
import type {
  CameraNode,
  CameraProps,
  Child,
  CopiesNode,
  CopiesProps,
  GroupNode,
  GroupProps,
  LightNode,
  LightProps,
  LightType,
  SceneNode,
  ShapeNode,
  ShapeProps,
  SubtreeStats,
} from './node-types.ts';
import type { CopyFunction } from './pose.ts';
import { usesTime } from './pose.ts';

const NODE_KEYS = [
  'name',
  'position',
  'rotation',
  'scale',
  'pivot',
  'pose',
  'target',
  'visible',
  'time',
  'cell',
  'metadata',
  'role',
];
const GROUP_KEYS = new Set([...NODE_KEYS, ...MATERIAL_KEYS, 'material']);
const SHAPE_KEYS = new Set([...GROUP_KEYS, 'materials', 'skin']);
const COPIES_KEYS = new Set([...GROUP_KEYS, 'materials', 'count', 'copyName']);
const LIGHT_KEYS = new Set([...NODE_KEYS, 'color', 'intensity', 'range', 'angle', 'softness']);
const CAMERA_KEYS = new Set([...NODE_KEYS, 'fov', 'height', 'near', 'indoors']);
const LIGHT_TYPES: readonly LightType[] = ['sun', 'point', 'spot'];
const NO_CHILDREN: readonly SceneNode[] = [];

export function isNode(value: unknown): value is SceneNode {
  return typeof value === 'object' && value !== null && 'extent' in value;
}

export function flattenChildren(child: Child, nodes: SceneNode[] = []): SceneNode[] {
  if (Array.isArray(child)) for (const item of child) flattenChildren(item, nodes);
  else if (isNode(child)) nodes.push(child);
  else if (isGeometry(child)) nodes.push(shape(child));
  else if (child) {
    const isPromise = child instanceof Promise;
    throw new InputError(`${isPromise ? 'a promise' : formatValue(child)} is not a valid child of a scene`, {
      hint: isPromise ? 'Put `await` before the call.' : 'Expected a node, a scene, a mesh or a list of them.',
    });
  }
  return nodes;
}

export function computeSubtreeStats(
  props: object,
  children: readonly SceneNode[],
  localCount = 1,
  hasLocalAnimation = false,
): SubtreeStats {
  const stats = { nodeCount: localCount, depth: 1, endTime: 0, isAnimated: hasLocalAnimation, interactive: false };
  const include = (values: object): void => {
    for (const key in values) {
      const value: unknown = values[key as keyof object];
      if (typeof value === 'function') stats.isAnimated ||= key !== 'copyName';
      else if (isKeyframes(value)) for (const { time } of value.keys) stats.endTime = Math.max(stats.endTime, time);
      else if (key === 'role') stats.interactive ||= Boolean((value as NodeExtension | undefined)?.handlers?.length);
      else if (key === 'material') include(value as object);
      else if (key === 'materials') (value as object[] | undefined)?.forEach(include);
    }
  };
  include(props);
  for (const { extent: childStats } of children) {
    stats.nodeCount += childStats.nodeCount;
    stats.depth = Math.max(stats.depth, childStats.depth + 1);
    stats.endTime = Math.max(stats.endTime, childStats.endTime);
    stats.isAnimated ||= childStats.isAnimated;
    stats.interactive ||= childStats.interactive;
  }
  checkLimit('nodes', stats.nodeCount, 'the scene has # nodes and copies', {
    hint: 'Lower the counts, or nest fewer repeats.',
  });
  checkLimit('nesting', stats.depth, 'nodes are nested # deep', { hint: 'Flatten the hierarchy, or use copies.' });
  return stats;
}

function checkGeometry(geometry: Geometry): void {
  if (isGeometry(geometry)) return;
  throw new InputError(
    `${isNode(geometry) ? `a ${(geometry as SceneNode).kind}` : formatValue(geometry)} is not geometry`,
    {
      hint: 'Expected a mesh such as box(), or deforming(…) or remeshed(…). toMesh(scene) converts a scene to a mesh.',
    },
  );
}

/** Creates a node that transforms its descendants and sets their default material. */
export function group(children: readonly Child[]): GroupNode;
export function group(props: GroupProps, children?: Child): GroupNode;
export function group(first: GroupProps | readonly Child[], second?: Child): GroupNode {
  const [props, content] = Array.isArray(first) ? [{}, first] : [first as GroupProps, second];
  checkKeys(props, GROUP_KEYS, 'a group');
  // An array that was pushed to has spare capacity; a copy does not.
  const children = flattenChildren(content).slice();
  return { kind: 'group', props, children, extent: computeSubtreeStats(props, children) };
}

/** Creates a node that draws geometry with a transform and a material. */
export function shape(geometry: Geometry, props: ShapeProps = {}, content?: Child): ShapeNode {
  checkGeometry(geometry);
  checkKeys(props, SHAPE_KEYS, 'a shape');
  const children = content ? flattenChildren(content) : NO_CHILDREN;
  return {
    kind: 'shape',
    props,
    children,
    extent: computeSubtreeStats(props, children, 1, 'kind' in geometry),
    geometry,
  };
}

/**
 * Creates instances of one geometry, each posed by `place`. They are drawn in one call and stored once. They are
 * animated if `place` declares its third parameter, the time.
 */
export function copies(geometry: Geometry, props: CopiesProps, poseInstance: CopyFunction): CopiesNode {
  checkGeometry(geometry);
  checkKeys(props, COPIES_KEYS, 'a batch of copies');
  checkCount(props.count, 0, 'copies count');
  const extent = computeSubtreeStats(
    props,
    NO_CHILDREN,
    props.count || 1,
    'kind' in geometry || usesTime(poseInstance),
  );
  return { kind: 'copies', props, children: NO_CHILDREN, extent, geometry, poseInstance };
}

/** Creates a light that is exported with the scene. A sun or a spot shines along -Z, or at its `target`. */
export function light(type: LightType, props: LightProps = {}): LightNode {
  if (!LIGHT_TYPES.includes(type))
    throw new InputError(`unknown light type ${formatValue(type)}`, { hint: suggestName(String(type), LIGHT_TYPES) });
  checkKeys(props, LIGHT_KEYS, 'a light');
  return { kind: 'light', props, children: NO_CHILDREN, extent: computeSubtreeStats(props, NO_CHILDREN), type };
}

/** Creates a camera that is exported with the scene. It faces -Z, or its `target`. */
export function camera(props: CameraProps = {}): CameraNode {
  checkKeys(props, CAMERA_KEYS, 'a camera');
  return { kind: 'camera', props, children: NO_CHILDREN, extent: computeSubtreeStats(props, NO_CHILDREN) };
}
