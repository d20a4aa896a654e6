import { isEmptyBounds } from '../../math/aabb.ts';
import { getAffine } from '../../math/affine.ts';
import { extractRotation } from '../../math/decompose.ts';
import * as vec3 from '../../math/vec3.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { NodeProps, Scene, SceneNode } from '../../scene/graph/node-types.ts';
import type { SupportType } from '../interaction/role.ts';
import { createMovableRole } from '../interaction/role.ts';
import { type Entry, normalizeName } from '../interaction/tables.ts';
import { compileWorld } from '../world-clip.ts';
import { SceneQuery } from './scene-query.ts';
import { findFloor, findWall } from './supports.ts';

/**
 * In metres: the maximum width and height of furniture, and the maximum size of an object that can stand on other
 * furniture.
 */
const MAX_FURNITURE_WIDTH = 3;
const MAX_FURNITURE_HEIGHT = 2.3;
const MAX_SMALL_OBJECT_SIZE = 0.6;
/** Every movable object is tested at each step of a drag, so detection stops at this many. */
const MAX_MOVABLE_OBJECTS = 2000;
/** A name that ends in one of these words, ignoring numbers, is part of the building. */
const STRUCTURE_NAME =
  /(wall|floor|ceiling|roof|slab|door|window|stair|step|column|pillar|beam|railing|lift|elevator)s?[\W\d_]*$/i;

/** Options of `furnished`. */
export interface FurnishOptions {
  /** Room occupants, by room name. */
  readonly roster?: readonly Entry[];
  /** Facts and links, by the name of a definition or of an instance. */
  readonly facts?: readonly Entry[];
}

function detectSupportType(query: SceneQuery, node: number): SupportType | undefined {
  const instances = query.getSubtreeInstances(node);
  const bounds = query.computeBounds(instances);
  const [width, height, depth] = vec3.subtract(bounds.max, bounds.min);
  if (isEmptyBounds(bounds) || Math.max(width, depth) > MAX_FURNITURE_WIDTH || height > MAX_FURNITURE_HEIGHT)
    return undefined;
  if (findFloor(query, instances)) return Math.max(width, height, depth) <= MAX_SMALL_OBJECT_SIZE ? 'surface' : 'floor';
  return findWall(query, instances, extractRotation(getAffine(query.frame.worlds, node))) && 'wall';
}

/** A model's custom properties, which become its facts. */
function getCustomProperties({
  solid: _,
  title: __,
  link: ___,
  room: ____,
  facts,
  ...rest
}: JsonRecord = {}): JsonRecord {
  return (
    (facts as JsonRecord) ?? Object.fromEntries(Object.entries(rest).filter(([, value]) => typeof value !== 'object'))
  );
}

/**
 * Makes a model's objects queryable and movable. An object is the outermost named node of furniture size that stands on
 * something or hangs on a wall. A scene with its own cells or interactive objects keeps its own declarations.
 */
export function furnished(source: Scene, { roster, facts = [] }: FurnishOptions = {}): Scene {
  const isNamed = ({ props }: SceneNode): boolean => Boolean(props.name || (props as NodeProps).role?.definition);
  const hasDescendant = (node: SceneNode, predicate: (descendant: SceneNode) => boolean): boolean =>
    node.children.some((child) => predicate(child) || hasDescendant(child, predicate));
  const isModel =
    !source.building?.cells && !hasDescendant(source, ({ props }) => Boolean((props as NodeProps).role?.handlers));
  const query = isModel && hasDescendant(source, isNamed) ? new SceneQuery(compileWorld(source)) : undefined;
  const factRows = new Map(facts.map((row) => [normalizeName(row.name), row]));
  let nextIndex = 0;
  let movableCount = 0;

  const visit = (node: SceneNode, mayMove: boolean, parentDefinition = ''): SceneNode => {
    const index = nextIndex++;
    const { name = '', role, metadata }: NodeProps = node.props;
    const definition = role?.definition ?? name.replace(/[\s._-]*\d+$/, '');
    // An instance's mesh has the definition's name, but is not a separate object.
    const isInstanceMesh = node.kind === 'shape' && !role && name === parentDefinition;
    const isArray = !role && node.children.length > 0 && node.children.every(({ props }) => (props as NodeProps).role);
    const isObject = isNamed(node) && !isInstanceMesh && !isArray && (node.kind === 'group' || node.kind === 'shape');
    const isStructure = [name, role?.definition ?? ''].some((candidateName) => STRUCTURE_NAME.test(candidateName));
    const rests =
      query && mayMove && isObject && !isStructure && movableCount < MAX_MOVABLE_OBJECTS
        ? detectSupportType(query, index)
        : undefined;
    if (rests) movableCount++;
    // A skin references its joints by identity, so its siblings must not be replaced.
    const hasSkin = node.children.some((child) => child.kind === 'shape' && child.props.skin);
    const children = node.children.map((child) => visit(child, mayMove && !rests && !hasSkin, definition));
    const rows = [definition, name].flatMap(
      (candidateName) => (candidateName && !isInstanceMesh && factRows.get(normalizeName(candidateName))) || [],
    );
    const mergedFacts = Object.assign(
      {},
      query ? getCustomProperties(metadata) : metadata?.facts,
      ...rows.map((row) => row.facts),
    );
    const link = rows.findLast((row) => row.link)?.link;
    const hasFacts = node.kind !== 'scene' && (rows.length > 0 || (query && Object.keys(mergedFacts).length > 0));
    const isUnchanged = hasSkin || children.every((child, i) => child === node.children[i]);
    if (!rests && !hasFacts && isUnchanged) return node;
    const props = {
      ...node.props,
      ...(rests && { role: { definition, ...createMovableRole(rests) } }),
      ...(hasFacts && { metadata: { ...metadata, facts: mergedFacts, ...(link && { link }) } }),
    };
    return { ...node, props, children: isUnchanged ? node.children : children } as SceneNode;
  };

  const children = query || factRows.size > 0 ? source.children.map((child) => visit(child, true)) : source.children;
  const mergedRoster = roster ?? source.building?.roster ?? (query && []);
  return {
    ...source,
    children,
    building: mergedRoster ? { ...source.building, roster: mergedRoster } : source.building,
  };
}
