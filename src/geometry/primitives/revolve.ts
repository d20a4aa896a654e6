import { formatValue, InputError } from '../../base/errors.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { welded } from '../mesh/weld.ts';
import { computeSignedArea } from '../polygon/outline.ts';
import { surface } from './parametric-surface.ts';

/** Options of `revolve`. */
export interface RevolveOptions {
  readonly segments?: number;
  /** Whether the last point of the profile joins the first, as for a ring. */
  readonly closed?: boolean;
}

/**
 * Creates a surface of revolution about the y axis from a profile of [radius, height] points, in either order. Points
 * on the axis become single vertices, so a profile that starts and ends there gives a closed solid.
 */
export function revolve(profile: readonly Vec2[], { segments = 48, closed = false }: RevolveOptions = {}): Mesh {
  const invalidPoint = profile.find(([radius]) => !(radius >= 0));
  if (invalidPoint || profile.length < 2) {
    throw new InputError(
      invalidPoint ? `the profile has the point ${formatValue(invalidPoint)}` : 'the profile has fewer than two points',
      {
        hint: 'Give two or more [radius, height] points, with no radius below 0.',
      },
    );
  }
  const closedProfile: Vec2[] = closed
    ? [...profile]
    : [[0, profile[0][1]], ...profile, [0, profile[profile.length - 1][1]]];
  const points = computeSignedArea(closedProfile) < 0 ? profile.toReversed() : profile;
  const grid = surface(
    (u, _v, _column, row) => {
      const [cosine, sine] = getUnitCirclePoint(360 * u);
      return [-points[row][0] * sine, points[row][1], -points[row][0] * cosine];
    },
    { columns: segments, rows: closed ? points.length : points.length - 1, closedU: true, closedV: closed },
  );
  return welded(grid, 0);
}
