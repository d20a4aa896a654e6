import type { View } from '../catalog/view.ts';
import { getCenter, getDiagonal } from '../math/aabb.ts';
import { type LinearColor, toLinear } from '../math/color.ts';
import { clamp, getUnitCirclePoint, RADIANS_PER_DEGREE } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';
import type { AnimationBounds } from './animation-bounds.ts';

/** A directional light that casts a soft shadow. */
export interface StudioLight {
  /** The unit vector toward the light. */
  readonly direction: Vec3;
  readonly color: LinearColor;
  /** Lux. */
  readonly intensity: number;
  /** The penumbra width, as a fraction of the scene's radius. */
  readonly blur: number;
  /** The opacity of its shadow on the floor. */
  readonly floorShadowOpacity: number;
}

/** The environment light: a gradient from the ground to the zenith, with softbox panels for metal to reflect. */
export interface Sky {
  readonly ground: LinearColor;
  readonly horizon: LinearColor;
  readonly zenith: LinearColor;
  readonly panels: readonly { readonly direction: Vec3; readonly degrees: number; readonly radiance: LinearColor }[];
}

/**
 * Interior lighting: a dim environment, a hemisphere fill that shades each wall differently, and a headlight for depth
 * cues.
 */
export interface IndoorLighting {
  readonly skyIntensity: number;
  /** The unit vector toward the hemisphere light's pole. */
  readonly direction: Vec3;
  /** Lux, from that direction and from the opposite one. */
  readonly above: LinearColor;
  readonly below: LinearColor;
  /** Lux at one metre. It falls off with distance to the power of `decay`. */
  readonly headlight: LinearColor;
  readonly decay: number;
}

/** The lights and floor of a scene, for any renderer. Colours pass through the Khronos PBR Neutral tone map. */
export interface LightingSetup {
  /** The bounding sphere of the whole animation. */
  readonly center: Vec3;
  readonly radius: number;
  readonly sky: Sky;
  readonly skyIntensity: number;
  readonly lights: readonly StudioLight[];
  /** Indoors, these replace the sky and the lights. They cast no shadows. */
  readonly indoors: IndoorLighting;
  /** The height of the shadow-catcher plane, if there is one. */
  readonly floor?: number;
  /** Not tone mapped. */
  readonly background: LinearColor;
}

export const DEFAULT_BACKGROUND = '#e8ebf0';

/** The direction at `azimuth` degrees from +Z toward +X, and `elevation` degrees above the horizon. */
export function directionFromAngles(azimuth: number, elevation: number): Vec3 {
  const [z, x] = getUnitCirclePoint(azimuth);
  const [horizontal, y] = getUnitCirclePoint(elevation);
  return [x * horizontal, y, z * horizontal];
}

const STUDIO_SKY: Sky = {
  ground: [0.44, 0.43, 0.42],
  horizon: [0.52, 0.53, 0.56],
  zenith: [0.3, 0.33, 0.4],
  panels: [
    { direction: directionFromAngles(-30, 45), degrees: 20, radiance: [2.6, 2.5, 2.3] },
    { direction: directionFromAngles(85, 12), degrees: 26, radiance: [1.2, 1.3, 1.5] },
    { direction: directionFromAngles(-75, -5), degrees: 24, radiance: [0.9, 0.85, 0.8] },
    { direction: directionFromAngles(200, 35), degrees: 18, radiance: [2.2, 2.2, 2.3] },
  ],
};

/** The radiance arriving from a unit direction. */
export function getSkyRadiance({ ground, horizon, zenith, panels }: Sky, direction: Vec3): LinearColor {
  const base = vec3.lerp(horizon, direction[1] < 0 ? ground : zenith, Math.sqrt(Math.abs(direction[1])));
  return panels.reduce((sum, { direction: panelDirection, degrees, radiance }) => {
    const offAxisDegrees = Math.acos(clamp(vec3.dot(direction, panelDirection), -1, 1)) / RADIANS_PER_DEGREE;
    return vec3.add(sum, vec3.scale(radiance, clamp((1.2 * degrees - offAxisDegrees) / (0.4 * degrees))));
  }, base);
}

/** Creates lights and a floor for a scene of any size. They are dimmed if the scene has its own lights. */
export function createLightingSetup({ bounds, points, hasLights }: AnimationBounds, view: View = {}): LightingSetup {
  const center = getCenter(bounds);
  let radius = 0;
  for (let i = 0; i < points.length / 3; i++)
    radius = Math.max(radius, 1.08 * vec3.distance(center, vec3.fromArray(points, i)));
  const intensityScale = hasLights ? 0.3 : 1;
  return {
    center,
    radius,
    sky: STUDIO_SKY,
    skyIntensity: hasLights ? 0.45 : 0.8,
    lights: [
      {
        direction: directionFromAngles(-22, 50),
        color: [1, 0.96, 0.9],
        intensity: 2.1 * intensityScale,
        blur: 0.028,
        floorShadowOpacity: 0.13,
      },
      {
        direction: directionFromAngles(20, 89),
        color: [0.92, 0.96, 1],
        intensity: 0.55 * intensityScale,
        blur: 0.16,
        floorShadowOpacity: 0.24,
      },
    ],
    indoors: {
      skyIntensity: 0.4,
      direction: directionFromAngles(22, 25),
      above: vec3.scale([1, 0.97, 0.92], 1.15 * intensityScale),
      below: vec3.scale([0.9, 0.93, 1], 0.3 * intensityScale),
      headlight: vec3.scale([1, 0.93, 0.82], hasLights ? 1.8 : 3),
      decay: 0.55,
    },
    floor:
      view.floor === false || view.shading === 'wireframe' ? undefined : bounds.min[1] - 0.002 * getDiagonal(bounds),
    background: toLinear(view.background ?? DEFAULT_BACKGROUND),
  };
}
