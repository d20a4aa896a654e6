import type { GLTF } from '@gltf-transform/core';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { CameraLayout, LightFrame, LightLayout } from '../../../scene/runtime/layout.ts';
import { roundToFloat32Digits } from './material-table.ts';

export function toGltfLight({ type, range, angle, softness }: LightLayout, { color, intensity }: LightFrame): object {
  const outerConeAngle = angle * RADIANS_PER_DEGREE;
  return {
    type: type === 'sun' ? 'directional' : type,
    color: color.map(roundToFloat32Digits),
    intensity,
    range: (type !== 'sun' && range) || undefined,
    spot:
      type === 'spot' ? { outerConeAngle, innerConeAngle: outerConeAngle * (1 - Math.max(softness, 1e-3)) } : undefined,
  };
}

/** The clipping planes scale with the scene's `diagonal`. */
export function toGltfCamera({ orthographic, near }: CameraLayout, span: number, diagonal: number): GLTF.ICamera {
  const planes = {
    znear: roundToFloat32Digits(near ?? (diagonal || 1) / 2000),
    zfar: roundToFloat32Digits((diagonal || 1) * 100),
  };
  if (orthographic)
    return { type: 'orthographic', orthographic: { xmag: (span / 2) * (16 / 9), ymag: span / 2, ...planes } };
  return { type: 'perspective', perspective: { yfov: span * RADIANS_PER_DEGREE, ...planes } };
}
