import { InputError } from '../../base/errors.ts';
import { buildEdges } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { icosahedron, octahedron } from '../../geometry/primitives/primitives.ts';
import { quatFromAxes } from '../../math/quaternion.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

// After Séquin's analysis in "Procedural Modeling", 1994. A rack is a row of scissor units in a wedge. Each unit is two
// angulated links pinned at their centres, and every pin slides on a ray from the wedge's apex. The apex is offset
// radially to clear the hubs, and laterally, so that the rack meets the midpoint of a side of each hub's rhombus.

export const BASES = ['icosidodecahedron', 'cuboctahedron', 'octahedron', 'ring'] as const;
/** The polyhedron along whose edges a linkage is built, or a planar ring. */
export type Base = (typeof BASES)[number];

/** The dimensions of a `Linkage`. */
export interface LinkageOptions {
  readonly base: Base;
  /** Scissor units per edge or, for a ring, in total. */
  readonly units: number;
  /** The length L of each of a link's two legs. */
  readonly linkLength: number;
  /** H: the distance from the centre of a hub's rhombus to its sides, where the pins are. */
  readonly hubSize: number;
  /** Whether links end in points at their pins, as in Séquin's design, instead of eyes around them. */
  readonly pointed?: boolean;
}

interface Rack {
  /** The wedge's bisector, and the in-plane direction perpendicular to it. */
  readonly x: Vec3;
  readonly y: Vec3;
  readonly apex: Vec3;
}

/** Where a rack meets a hub, in the hub's plane. */
export interface Pin {
  /** The angle, in radians, from the hub's x axis to the rack's direction. */
  readonly angle: number;
  /** s: the rack's offset to the left of that direction. */
  readonly aside: number;
}

/**
 * The maximum eye radius as a fraction of a leg, and the fraction of the distance between two pins that their eyes
 * fill.
 */
const MAX_EYE_RADIUS = 0.08;
const EYE_FILL_FRACTION = 0.94;

function getEdgeMidpoints(mesh: Mesh): Vec3[] {
  const { vertices } = buildEdges(mesh);
  const getEndpoint = (i: number): Vec3 => vec3.fromArray(mesh.positions, vertices[i]);
  return Array.from({ length: vertices.length / 2 }, (_, edge) =>
    vec3.normalize(vec3.add(getEndpoint(2 * edge), getEndpoint(2 * edge + 1))),
  );
}

/** Unit vectors. A mesh is single precision, so each coordinate is snapped to its exact value. */
function getBaseVertices(base: Base): Vec3[] {
  const golden = (1 + Math.sqrt(5)) / 2;
  const exact = [0, 1, 0.5, Math.SQRT1_2, golden / 2, 1 / (2 * golden)].flatMap((value) => [value, -value]);
  const snap = (value: number): number => exact.find((candidate) => Math.abs(candidate - value) < 1e-5) ?? value;
  const octahedronVertices = Array.from({ length: 6 }, (_, i) =>
    vec3.normalize(vec3.fromArray(octahedron().positions, i)),
  );
  const points =
    base === 'octahedron'
      ? octahedronVertices
      : getEdgeMidpoints(base === 'cuboctahedron' ? octahedron() : icosahedron());
  return base === 'ring' ? [] : points.map(([x, y, z]) => [snap(x), snap(y), snap(z)]);
}

/** The kinematics of a Hoberman structure: the placement of every link and hub at any opening. */
export class Linkage {
  /** η, in radians: half the angle that one scissor unit spans. */
  readonly halfAngle: number;
  /** The distance from a rack's apex to the centre pins: when the inner pins reach the apex, and when fully open. */
  readonly minRadius: number;
  readonly maxRadius: number;
  /** The same distance at an opening of 0. Eyes touch before their pins reach the apex. */
  readonly shutRadius: number;
  /** The radius of a link around each end pin. */
  readonly eyeRadius: number;
  /** The minimum distance between an inner pin and the outer one on its ray, reached when fully open. */
  readonly pinGap: number;
  readonly linkCount: number;
  readonly hubCount: number;
  readonly pins: readonly Pin[];
  readonly options: LinkageOptions;
  private readonly racks: readonly Rack[];
  private readonly hubs: readonly { readonly x: Vec3; readonly z: Vec3 }[];
  private readonly apexOffset: number;

  constructor(options: LinkageOptions) {
    const { base, units, linkLength, hubSize, pointed } = options;
    if (base === 'ring' && units < 4)
      throw new InputError(`a ring of ${units} scissor units cannot open`, {
        at: { item: 'parameter units' },
        hint: 'Use 4 or more.',
      });
    const vertices = getBaseVertices(base);
    const neighborCosine = Math.max(...vertices.slice(1).map((vertex) => vec3.dot(vertex, vertices[0])));
    const getNeighbors = (a: Vec3): Vec3[] => vertices.filter((b) => Math.abs(vec3.dot(a, b) - neighborCosine) < 1e-4);
    const span = base === 'ring' ? 2 * Math.PI : Math.acos(neighborCosine);
    const halfAngle = span / (2 * units);
    this.options = options;
    this.halfAngle = halfAngle;
    this.apexOffset = base === 'ring' ? 0 : hubSize / Math.sin(span / 2);
    this.minRadius = linkLength;
    this.maxRadius = (linkLength * Math.cos(halfAngle / 2)) / Math.sin(halfAngle);
    this.pinGap = 2 * linkLength * Math.sin(halfAngle / 2);
    this.eyeRadius = pointed ? 0 : Math.min(MAX_EYE_RADIUS * linkLength, (EYE_FILL_FRACTION * this.pinGap) / 2);
    const closedPinDistance = this.eyeRadius / EYE_FILL_FRACTION;
    this.shutRadius = closedPinDistance / Math.tan(halfAngle) + Math.sqrt(linkLength ** 2 - closedPinDistance ** 2);
    // Two great circles cross at each hub. Its x axis bisects the smaller angle between them, so that all hubs are
    // identical.
    const hubs = vertices.map((z) => {
      const [first, ...others] = getNeighbors(z).map((b) => vec3.perpendicular(z, b));
      const second = others.reduce((best, other) => (vec3.dot(other, first) > vec3.dot(best, first) ? other : best));
      return { z, x: vec3.normalize(vec3.add(first, second)), spread: Math.acos(vec3.dot(first, second)) / 2 };
    });
    this.hubs = hubs;
    const spread = hubs[0]?.spread ?? Math.PI / 4;
    const aside = hubSize / Math.tan(2 * spread);
    this.pins = [spread, Math.PI - spread, Math.PI + spread, -spread].map((angle, i) => ({
      angle,
      aside: i % 2 ? -aside : aside,
    }));
    // Each edge has a triangle on one side, and its rack is offset away from it.
    const createRack = (a: Vec3, b: Vec3): Rack => {
      const x = vec3.normalize(vec3.add(a, b));
      const y = vec3.normalize(vec3.subtract(b, a));
      const third = getNeighbors(a).find((vertex) => getNeighbors(b).includes(vertex)) as Vec3;
      const z = vec3.cross(x, y);
      return {
        x,
        y,
        apex: vec3.add(vec3.scale(x, this.apexOffset), vec3.scale(z, -aside * Math.sign(vec3.dot(z, third)))),
      };
    };
    this.racks =
      base === 'ring'
        ? [{ x: [1, 0, 0], y: [0, 1, 0], apex: [0, 0, 0] }]
        : vertices.flatMap((a, i) =>
            getNeighbors(a)
              .filter((b) => vertices.indexOf(b) > i)
              .map((b) => createRack(a, b)),
          );
    this.linkCount = 2 * units * this.racks.length;
    this.hubCount = 2 * hubs.length;
  }

  /** The position of a link's end pins (x, ±y) in its own plane, with its centre pin at the origin. */
  get linkEnd(): readonly [x: number, y: number] {
    return [-this.options.linkLength * Math.sin(this.halfAngle), this.options.linkLength * Math.cos(this.halfAngle)];
  }

  /** R, and the link rotation ρ in radians. */
  private getState(opening: number): [radius: number, linkAngle: number] {
    const radius = lerp(this.shutRadius, this.maxRadius, clamp(opening));
    return [radius, Math.acos((radius * Math.sin(this.halfAngle)) / this.options.linkLength)];
  }

  apexOf(link: number): Vec3 {
    return this.racks[Math.floor(link / (2 * this.options.units))].apex;
  }

  /** Links come in pairs. The second is the first rotated by 180 degrees about the ray through their common pin. */
  linkAt(link: number, opening: number): Placement {
    const { units } = this.options;
    const { x, y } = this.racks[Math.floor(link / (2 * units))];
    const [radius, linkAngle] = this.getState(opening);
    const side = link % 2 ? -1 : 1;
    const getDirection = (angle: number): Vec3 =>
      vec3.add(vec3.scale(x, Math.cos(angle)), vec3.scale(y, Math.sin(angle)));
    const angle = (2 * ((link >> 1) % units) + 1 - units) * this.halfAngle;
    const linkX = getDirection(angle + side * linkAngle);
    const z = vec3.scale(vec3.cross(x, y), side);
    return {
      position: vec3.add(this.apexOf(link), vec3.scale(getDirection(angle), radius)),
      rotation: quatFromAxes(linkX, vec3.cross(z, linkX), z),
    };
  }

  /** Hubs come in pairs: the outer one, and the inner one, which faces the opposite direction. */
  hubAt(hub: number, opening: number): Placement {
    const { units, linkLength } = this.options;
    const { x, z } = this.hubs[hub >> 1];
    const [radius, linkAngle] = this.getState(opening);
    const side = hub % 2 ? -1 : 1;
    const radialDistance =
      this.apexOffset * Math.cos(units * this.halfAngle) +
      radius * Math.cos(this.halfAngle) +
      side * linkLength * Math.sin(linkAngle);
    return {
      position: vec3.scale(z, radialDistance),
      rotation: quatFromAxes(x, vec3.scale(vec3.cross(z, x), side), vec3.scale(z, side)),
    };
  }
}
