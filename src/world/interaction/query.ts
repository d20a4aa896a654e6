import { createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getAncestry } from '../../scene/graph/paths.ts';
import { DOWN, type Ray, type SceneQuery } from '../associations/scene-query.ts';
import { hasQueryData } from './interaction-flags.ts';
import { type Entry, normalizeName } from './tables.ts';

/** One section of a query result. It is plain text, and its link is not validated. */
export interface CardSection {
  readonly title: string;
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly link?: string;
}

/** The result of a query. */
export interface QueryResult extends CardSection {
  /** The name of its definition, if that differs from its title. */
  readonly kind?: string;
  readonly room?: string;
  readonly occupants: readonly CardSection[];
}

/** A number in a name counts as a room number from this length on, so that `chair-2` is not in room 2. */
const MIN_ROOM_NUMBER_LENGTH = 3;

/** The normalized URL if it is safe to open, which only http and https URLs are. */
export function getSafeUrl(link: string): string | undefined {
  return URL.canParse(link) && /^https?:$/.test(new URL(link).protocol) ? new URL(link).href : undefined;
}

function formatFact(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function listFacts(facts: unknown): [string, string][] {
  const record = typeof facts === 'object' ? (facts ?? {}) : facts === undefined ? {} : { About: facts };
  return Object.entries(record).map(([label, value]) => [label, formatFact(value)]);
}

function createOccupantSection({ facts, link }: Entry): CardSection {
  const pairs = listFacts(facts);
  const names = pairs.filter(([label]) =>
    /^((first|last|full|given|family)[\s_-]?|sur)?name$|^(occupant|person)s?$/i.test(label),
  );
  const heading = names.length > 0 ? names : pairs.slice(0, 1);
  return {
    title: heading.map(([, value]) => value).join(' '),
    facts: pairs.filter((pair) => !heading.includes(pair)),
    link,
  };
}

/**
 * The roster rows for a point: by its cell, else by the names of the floor below it, else by the node's own names, as
 * in Keller (1997).
 */
function findRosterRows(query: SceneQuery, node: number, point: Vec3): Entry[] {
  const { layout, scene } = query.clip;
  const { cells = [], roster = [] } = scene.building ?? {};
  const floor = query.raycast({ origin: point, direction: DOWN }, (instance) => query.getOwner(instance) >= 0);
  const listNames = (descendant: number): string[] => {
    const names = getAncestry(layout, descendant).map((ancestor) => layout.names[ancestor]);
    const parts = names
      .toReversed()
      .flatMap((name) => name.replace(/\.\d{3}$/, '').match(/\d+[a-z]?(?![a-z])|\d+/gi) ?? []);
    return [...names, ...parts.filter((part) => part.length >= MIN_ROOM_NUMBER_LENGTH)];
  };
  const keys = [
    ...cells
      .filter(({ min, max }) => createOverlapTest([...point, ...point])([...min, ...max], 0))
      .map(({ name }) => name),
    ...(floor ? listNames(query.instanceTable.getShape(floor.instance).node) : []),
    ...listNames(node),
  ].map(normalizeName);
  const rooms = roster.map(({ name }) => normalizeName(name));
  const room = keys.find((key) => key !== '' && rooms.includes(key));
  return roster.filter((_, i) => rooms[i] === room);
}

/** Creates the query result for the node that a ray hit at `point`. */
export function createQueryResult(query: SceneQuery, node: number, point: Vec3, ray: Ray): QueryResult {
  const { layout, roles } = query.clip;
  const ancestors = getAncestry(layout, node);
  const getName = (ancestor: number): string => layout.names[ancestor] || (roles.get(ancestor)?.definition ?? '');
  const subject =
    ancestors.find((ancestor) => hasQueryData(layout.metadata.get(ancestor)) || roles.get(ancestor)?.rests) ??
    ancestors.find((ancestor) => roles.get(ancestor)?.definition) ??
    ancestors.find(getName) ??
    node;
  const { title = getName(subject) || 'Unnamed', facts, link } = layout.metadata.get(subject) ?? {};
  const pairs = listFacts(facts);
  if (pairs.length === 0) {
    const { min, max } = query.computeBounds(query.getSubtreeInstances(subject));
    const [width, height, depth] = vec3.subtract(max, min).map((side) => Number(side.toFixed(2)));
    pairs.push(['Size', `${width} × ${depth} m, ${height} m high`]);
  }
  const kind = roles.get(subject)?.definition;
  const rows = findRosterRows(query, node, vec3.add(point, vec3.scale(ray.direction, -0.01)));
  return {
    title: formatFact(title),
    kind: kind && !normalizeName(formatFact(title)).includes(normalizeName(kind)) ? kind : undefined,
    facts: pairs,
    link: link === undefined ? undefined : formatFact(link),
    room: rows[0]?.name,
    occupants: rows.map(createOccupantSection),
  };
}
