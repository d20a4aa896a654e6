import { checkPositive } from '../../base/checks.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Environment, Query } from './turtle/queries.ts';

function writeResponse({ values }: Query, response: readonly number[]): void {
  values.set(response.slice(0, values.length));
}

/**
 * Creates an environment that answers `?E(inside, distance, x, y, z)`: 1 inside `shape` and 0 outside, the signed
 * distance, and the direction to the closest surface point.
 */
export function pruning(shape: Mesh): Environment {
  const field = new MeshDistance(shape);
  return (queries) => {
    for (const query of queries) {
      const distance = field.computeSignedDistance(...query.position);
      const direction =
        query.values.length > 2
          ? vec3.normalize(vec3.subtract(field.findClosestPoint(query.position), query.position))
          : [];
      writeResponse(query, [Number(distance <= 0), distance, ...direction]);
    }
  };
}

/**
 * Creates an environment that answers `?E(distance, x, y, z)`: the signed distance to `obstacle`, and a heading that is
 * deflected along its surface within `margin`.
 */
export function avoiding(obstacle: Mesh, margin: number): Environment {
  checkPositive(margin, 'the margin');
  const field = new MeshDistance(obstacle);
  return (queries) => {
    for (const query of queries) {
      const { position, heading } = query;
      const distance = field.computeSignedDistance(...position);
      const normal = vec3.scale(
        vec3.normalize(vec3.subtract(position, field.findClosestPoint(position))),
        distance < 0 ? -1 : 1,
      );
      const tangent = vec3.dot(heading, normal) < 0 ? vec3.perpendicular(normal, heading) : heading;
      const steered = vec3.normalize(vec3.add(tangent, vec3.scale(normal, clamp(1 - (2 * distance) / margin, 0, 2))));
      writeResponse(query, [distance, ...(distance < margin ? steered : heading)]);
    }
  };
}

const SHADOW = { layerCount: 4, strength: 0.12, falloff: 2.2 };

/**
 * Creates an environment that answers `?E(light, x, y, z)`: the light exposure from 0 to 1, and its gradient direction.
 * Uses the shadow propagation grid of Palubicki et al., "Self-organizing tree models for image synthesis", 2009: each
 * query casts a pyramid of shadow into the cells below it.
 */
export function competingForLight(cellSize: number): Environment {
  checkPositive(cellSize, 'the cell size');
  const hashCell = (x: number, y: number, z: number): number => (x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20);
  const getCell = ({ position }: Query): number[] => position.map((value) => Math.round(value / cellSize));
  return (queries) => {
    const shadowGrid = new Map<number, number>();
    const getShadow = (x: number, y: number, z: number): number => shadowGrid.get(hashCell(x, y, z)) ?? 0;
    for (const [x, y, z] of queries.map(getCell)) {
      for (let layer = 0; layer <= SHADOW.layerCount; layer++) {
        const amount = SHADOW.strength / SHADOW.falloff ** layer;
        for (let i = x - layer; i <= x + layer; i++)
          for (let k = z - layer; k <= z + layer; k++)
            shadowGrid.set(hashCell(i, y - layer, k), getShadow(i, y - layer, k) + amount);
      }
    }
    for (const query of queries) {
      const [x, y, z] = getCell(query);
      const getDifference = (i: number, j: number, k: number): number =>
        getShadow(x - i, y - j, z - k) - getShadow(x + i, y + j, z + k);
      const gradient: Vec3 = [getDifference(1, 0, 0), getDifference(0, 1, 0), getDifference(0, 0, 1)];
      writeResponse(query, [Math.exp(SHADOW.strength - getShadow(x, y, z)), ...vec3.normalize(gradient)]);
    }
  };
}
