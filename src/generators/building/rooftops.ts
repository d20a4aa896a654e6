import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval } from '../../geometry/primitives/solid-builder.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { BuildContext } from './build-context.ts';
import { addAtticWindow, getRoofSurfaceHeight, type PitchedRoof } from './pitched-roofs.ts';

// Dormers and chimneys, in the space of their pitched roof.

/** Adds dormers where the roof rises enough to hide their backs and no other roof covers them. */
export function addDormers(
  context: BuildContext,
  pitchedRoof: PitchedRoof,
  isUncovered: (x: number, z: number) => boolean,
): void {
  const {
    builders: { roof, walls },
    materials,
  } = context;
  const { length, span } = pitchedRoof;
  const dormerCount = Math.floor(length / 2.9);
  const z = span / 2 - (pitchedRoof.kind === 'gabled' ? 0.5 : 0.15);
  for (let i = 0; i < dormerCount; i++) {
    const x = ((i + 0.5) / dormerCount - 0.5) * length;
    const baseY = getRoofSurfaceHeight(pitchedRoof, x, z);
    const depth = [0.25, 0.5, 0.75, 1]
      .map((fraction) => fraction * z)
      .find((candidateDepth) =>
        createCenteredInterval(x, 1.5).every(
          (edgeX) => getRoofSurfaceHeight(pitchedRoof, edgeX, z - candidateDepth) > baseY + 1.65,
        ),
      );
    const canHoldDormer = (side: number): boolean =>
      pitchedRoof.overhangs[side] > 0 &&
      createCenteredInterval(x, 2.4).every((edgeX) => isUncovered(edgeX, side ? -z : z));
    for (const side of depth ? [0, 2].filter(canHoldDormer) : []) {
      const origin: Vec3 = [x, baseY, side ? -z : z];
      const createGableRing = (halfWidth: number, eaveY: number): Ring => [
        [-halfWidth, eaveY],
        [0, 1.45 + (halfWidth - 0.55)],
        [halfWidth, eaveY],
      ];
      walls.withTransform(origin, 90 * side, () =>
        walls.addPlate(
          materials.trim,
          [[[-0.55, -0.3], ...createGableRing(0.55, 1.1), [0.55, -0.3]]],
          [-(depth as number), 0],
        ),
      );
      roof.withTransform(origin, 90 * side, () =>
        roof.addPlate(
          materials.sheet,
          [[...createGableRing(0.72, 1.08), ...createGableRing(0.55, 1.08).toReversed()]],
          [-(depth as number), 0.14],
        ),
      );
      addAtticWindow(context, [x, baseY + 0.18, origin[2]], 90 * side, 'square', 0.8);
    }
  }
}

export function addChimneys(
  { style, builders, materials }: BuildContext,
  pitchedRoof: PitchedRoof,
  count: number,
): void {
  for (const end of [-1, 1].slice(0, count)) {
    const x = 0.3 * end * pitchedRoof.length;
    const z = -0.1 * pitchedRoof.span;
    const top = Math.max(getRoofSurfaceHeight(pitchedRoof, x, z) + 1.3, 0.8 * pitchedRoof.rise);
    builders.walls.addBox(
      style.accented === 'ground' ? materials.accent : materials.main,
      createCenteredInterval(x, 0.7),
      [0, top],
      createCenteredInterval(z, 1),
    );
    builders.trim.addBox(
      materials.base,
      createCenteredInterval(x, 0.86),
      [top, top + 0.14],
      createCenteredInterval(z, 1.16),
    );
    for (const potZ of createCenteredInterval(z, 0.46))
      builders.trim.addLathe(
        materials.sheet,
        [x, top, potZ],
        [
          [0.15, 0],
          [0.11, 0.55],
        ],
        6,
      );
  }
}
