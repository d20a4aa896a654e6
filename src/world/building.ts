import { formatValue, InputError } from '../base/errors.ts';
import { checkKeys, suggestName } from '../base/suggest.ts';
import type { Box } from '../math/aabb.ts';
import type { Animated } from '../math/keyframes.ts';
import type { Vec3 } from '../math/vec3.ts';

/** A named AABB in a cell-and-portal graph. A node declares that it stays inside one by its `cell` property. */
export interface Cell extends Box {
  readonly name: string;
}

/** An opening between two cells: an AABB, usually flat, on their common boundary. */
export interface Portal extends Box {
  readonly from: string;
  /** If omitted, the portal is a window through which the whole scene may be visible. */
  readonly to?: string;
  /** False while a door closes it completely. A function may read a simulation. Default: true. */
  readonly open?: Animated<boolean>;
  /** Whether the portal is transparent only from `from`, like a back-face-culled polygon. */
  readonly oneWay?: boolean;
}

/** The position and view direction of a walker. */
export interface Stance {
  /** The position of the feet. */
  readonly position: Vec3;
  /** Degrees to the left of -Z. Default: 0. */
  readonly heading?: number;
  /** Degrees above the horizon. Default: 0. */
  readonly pitch?: number;
}

/** A table row: the facts about one named room or object. */
export interface FactRow {
  readonly name: string;
  readonly facts: Readonly<Record<string, string>>;
  readonly link?: string;
}

/** The cell-and-portal graph of a scene and its walkthrough settings, in world space. */
export interface Building {
  /** Rooms. Adjacent cells meet at the centre plane of their wall. */
  readonly cells?: readonly Cell[];
  /** Every opening between them. */
  readonly portals?: readonly Portal[];
  /** AABBs around objects that move through several cells. They do not occlude. */
  readonly zones?: readonly Cell[];
  /** If set, the studio and exported pages open in walk mode at this stance. */
  readonly start?: Stance;
  /** The walk is won when the walker's feet enter it. */
  readonly finish?: Box;
  /** Room occupants, one row each. If set, even to an empty list, every object can be queried. */
  readonly roster?: readonly FactRow[];
}

const BUILDING_KEYS = new Set(['cells', 'portals', 'zones', 'start', 'finish', 'roster']);

function isPoint(point: Vec3 | undefined): boolean {
  return point?.length === 3 && point.every(Number.isFinite);
}

function checkBox({ min, max }: Box, item: string): void {
  if (isPoint(min) && isPoint(max) && min.every((lower, axis) => lower <= max[axis])) return;
  throw new InputError(`invalid box: min is ${formatValue(min)} and max is ${formatValue(max)}`, {
    at: { item },
    hint: 'Expected three finite numbers in each of `min` and `max`, with `min` <= `max` on every axis.',
  });
}

export function checkBuilding(building: Building): void {
  checkKeys(building, BUILDING_KEYS, 'a building');
  const { cells = [], portals = [], zones = [], start, finish } = building;
  const names = new Set<string>();
  const registerCell = (cell: Cell): void => {
    checkBox(cell, `cell ${cell.name}`);
    if (names.has(cell.name))
      throw new InputError(`two cells are named ${formatValue(cell.name)}`, {
        hint: 'Use a unique name for each cell, and connect the parts of a room with a portal.',
      });
    names.add(cell.name);
  };
  cells.forEach(registerCell);
  portals.forEach((portal, i) => {
    const item = `portal ${i + 1}`;
    checkBox(portal, item);
    for (const name of [portal.from, portal.to ?? portal.from]) {
      if (!names.has(name))
        throw new InputError(`unknown cell ${formatValue(name)}`, {
          at: { item },
          hint: suggestName(String(name), names),
        });
    }
  });
  zones.forEach(registerCell);
  if (finish) checkBox(finish, 'finish');
  if (start && !(isPoint(start.position) && Number.isFinite((start.heading ?? 0) + (start.pitch ?? 0))))
    throw new InputError(`building.start is ${formatValue(start)}`, {
      hint: 'Expected { position: [x, y, z], heading: degrees }.',
    });
}
