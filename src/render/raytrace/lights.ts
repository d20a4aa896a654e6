import type { CameraDescription } from '../../math/camera.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { LightingSetup } from '../lighting-setup.ts';
import type { SceneCache } from './scene-cache.ts';

/**
 * A light of the lighting setup or of the scene. All have the same fields, which keeps the shading loop monomorphic.
 */
export interface TraceLight {
  /** Illuminance in lux, at one metre for a positional light. */
  readonly color: Vec3;
  /** The position; or, for a directional light, the unit vector toward it. */
  readonly position: Vec3;
  readonly isDirectional: boolean;
  /** The tangent of its angular radius, which sets the penumbra. With 0 it casts no shadow. */
  readonly angularRadius: number;
  readonly decay: number;
  readonly range: number;
  /** The negated axis of a spot light, and the cosines of its outer and inner cone angles. */
  readonly spotAxis: Vec3;
  readonly outerCosine: number;
  readonly innerCosine: number;
  readonly floorShadowOpacity: number;
}

const DEFAULT_LIGHT: TraceLight = {
  color: [1, 1, 1],
  position: [0, 1, 0],
  isDirectional: false,
  angularRadius: 0,
  decay: 2,
  range: Infinity,
  spotAxis: [0, 1, 0],
  outerCosine: -3,
  innerCosine: -2,
  floorShadowOpacity: 0,
};
const SUN_ANGULAR_RADIUS = 0.03;
/** A penumbra matches that of the three.js view when the occluder is this fraction of the scene radius away. */
const TYPICAL_OCCLUDER_DISTANCE = 0.36;

/**
 * The lights of the lighting setup and of the scene, with the same intensities as in the three.js view. A sun casts a
 * shadow. Point and spot lights do not, since they are usually inside the geometry of their fixtures.
 */
export function collectLights(
  lightingSetup: LightingSetup,
  { layout, lights }: SceneCache,
  { position, indoors }: CameraDescription,
): TraceLight[] {
  const defaultLights = indoors
    ? [{ ...DEFAULT_LIGHT, color: lightingSetup.indoors.headlight, position, decay: lightingSetup.indoors.decay }]
    : lightingSetup.lights.map(({ direction, color, intensity, blur, floorShadowOpacity }) => ({
        ...DEFAULT_LIGHT,
        color: vec3.scale(color, intensity),
        position: direction,
        isDirectional: true,
        angularRadius: blur / TYPICAL_OCCLUDER_DISTANCE,
        floorShadowOpacity,
      }));
  const sceneLights = lights.flatMap(({ color, intensity, world, isVisible }, i): TraceLight[] => {
    const { type, range, angle, softness } = layout.lights[i];
    const light = { ...DEFAULT_LIGHT, color: vec3.scale(color, intensity) };
    const spotAxis = vec3.normalize(vec3.fromArray(world, 2));
    if (!isVisible || intensity <= 0) return [];
    if (type === 'sun')
      return [{ ...light, position: spotAxis, isDirectional: true, angularRadius: indoors ? 0 : SUN_ANGULAR_RADIUS }];
    const [outerCosine, innerCosine] = [1, 1 - softness].map((fraction) =>
      Math.cos(angle * fraction * RADIANS_PER_DEGREE),
    );
    return [
      {
        ...light,
        position: vec3.fromArray(world, 3),
        range: range || Infinity,
        ...(type === 'spot' && { spotAxis, outerCosine, innerCosine }),
      },
    ];
  });
  return [...defaultLights, ...sceneLights];
}
