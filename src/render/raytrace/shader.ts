import type { HitFilter, Raycaster } from '../../geometry/spatial/bvh-raycaster.ts';
import { clamp } from '../../math/scalar.ts';
import type { IndoorLighting, LightingSetup } from '../lighting-setup.ts';
import type { EnvironmentMap } from './environment-map.ts';
import type { TraceLight } from './lights.ts';
import type { TraceScene } from './scene-cache.ts';
import { SurfaceInteraction } from './surface-interaction.ts';

export interface Lighting {
  readonly setup: LightingSetup;
  readonly sky: EnvironmentMap;
  readonly lights: readonly TraceLight[];
  readonly indoors: IndoorLighting | undefined;
  readonly isFlat: boolean;
}

/**
 * Offsets into the sample vector, which has a pair of numbers from 0 to 1 for the pixel filter, ambient occlusion, the
 * reflection and each shadow.
 */
export const PIXEL_DIMENSION = 0;
export const AMBIENT_DIMENSION = 2;
export const REFLECTION_DIMENSION = 4;
export const SHADOW_DIMENSION = 6;
export const DIMENSION_COUNT = 14;

/** The maximum number of reflection bounces. */
const MAX_BOUNCES = 2;
/** A dielectric rougher than this reflects too little to justify a reflection ray. */
const MAX_REFLECTION_ROUGHNESS = 0.36;
const MIRROR_ROUGHNESS = 0.15;
/** The ambient occlusion radius: as a fraction of the scene radius, and in metres indoors. */
const OCCLUSION_RADIUS_FRACTION = 0.5;
const INDOOR_OCCLUSION_RADIUS = 0.9;

/**
 * Writes the unit vector with components `axial` along `axis` and `radial` perpendicular to it, at an azimuth from 0 to
 * 1.
 */
function writeConeDirection(
  out: Float64Array,
  outOffset: number,
  axis: ArrayLike<number>,
  axial: number,
  radial: number,
  azimuthFraction: number,
): void {
  // Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
  const x = axis[0];
  const y = axis[1];
  const z = axis[2];
  const sign = z < 0 ? -1 : 1;
  const a = -1 / (sign + z);
  const b = x * y * a;
  const inverseLength = 1 / Math.sqrt(axial * axial + radial * radial);
  const u = radial * Math.cos(2 * Math.PI * azimuthFraction) * inverseLength;
  const v = radial * Math.sin(2 * Math.PI * azimuthFraction) * inverseLength;
  const w = axial * inverseLength;
  out[outOffset] = w * x + u * (1 + sign * x * x * a) + v * b;
  out[outOffset + 1] = w * y + u * sign * b + v * (sign + y * y * a);
  out[outOffset + 2] = w * z - u * sign * x - v * y;
}

const dot = (a: Float64Array, b: Float64Array, offset = 0): number =>
  a[0] * b[offset] + a[1] * b[offset + 1] + a[2] * b[offset + 2];

/** Computes the outgoing radiance at a hit in glTF's metallic-roughness model (GGX). It allocates nothing. */
export class Shader {
  readonly surface: SurfaceInteraction;
  /** Linear red, green and blue. */
  readonly radiance = new Float64Array(3);
  /** The hit filter of secondary rays. It accepts a translucent surface with a probability equal to its opacity. */
  readonly isOccluder: HitFilter;
  private readonly raycaster: Raycaster;
  private readonly lighting: Lighting;
  private readonly sampleVector: Float64Array;
  private readonly bounceShader: Shader | undefined;
  private readonly direction = new Float64Array(3);
  private readonly incomingRadiance = new Float64Array(3);
  /** The offset of secondary ray origins from a face, and the length of ambient occlusion rays. */
  private readonly rayOffset: number;
  private readonly occlusionRadius: number;

  constructor(scene: TraceScene, caster: Raycaster, lighting: Lighting, dice: Float64Array, depth = 0) {
    const { radius, center } = lighting.setup;
    this.surface = new SurfaceInteraction(scene);
    this.raycaster = caster;
    this.lighting = lighting;
    this.sampleVector = dice;
    this.bounceShader = depth < MAX_BOUNCES ? new Shader(scene, caster, lighting, dice, depth + 1) : undefined;
    this.rayOffset = 2e-5 * radius + 1e-6 * Math.hypot(...center);
    this.occlusionRadius = lighting.indoors ? INDOOR_OCCLUSION_RADIUS : OCCLUSION_RADIUS_FRACTION * radius;
    this.isOccluder = (candidate) =>
      !scene.instances[candidate.instance].isUnlit &&
      this.surface.getOpacity(candidate, this.surface.getMaterial(candidate)) > dice[REFLECTION_DIMENSION + 1];
  }

  /** Shades the hit of the raycaster, and overwrites it by casting secondary rays. */
  shade(): void {
    const { surface, radiance } = this;
    surface.loadHit(this.raycaster, this.rayOffset, this.lighting.isFlat);
    for (let i = 0; i < 3; i++) radiance[i] = surface.isUnlit ? surface.color[i] : surface.emitted[i];
    if (surface.isUnlit) return;
    const { lights } = this.lighting;
    // Geometry reflected in a mirror occludes the highlights of the lights behind it.
    const hasHighlight = !(this.addReflection(this.addAmbient()) && surface.materialFactors[0] < MIRROR_ROUGHNESS);
    for (let i = 0; i < lights.length; i++)
      this.addDirectLight(lights[i], SHADOW_DIMENSION + 2 * (i & 3), hasHighlight);
  }

  /** Casts a shadow ray from the current ray origin to a sampled point of a directional light. */
  isShadowed(light: TraceLight, radiusSample: number, azimuthSample: number): boolean {
    writeConeDirection(
      this.raycaster.ray,
      3,
      light.position,
      1,
      light.angularRadius * Math.sqrt(radiusSample),
      azimuthSample,
    );
    return this.raycaster.raycast(Infinity, false, this.isOccluder);
  }

  private spawnRay(): Float64Array {
    const { ray } = this.raycaster;
    for (let axis = 0; axis < 3; axis++) ray[axis] = this.surface.rayOrigin[axis];
    return ray;
  }

  private addDirectLight(light: TraceLight, dimension: number, hasHighlight: boolean): void {
    const { point, normal, viewDirection, color, materialFactors } = this.surface;
    const { direction, radiance, sampleVector } = this;
    let attenuation = 1;
    for (let axis = 0; axis < 3; axis++)
      direction[axis] = light.position[axis] - (light.isDirectional ? 0 : point[axis]);
    if (!light.isDirectional) {
      const distanceSquared = dot(direction, direction);
      if (distanceSquared > light.range * light.range) return;
      const distance = Math.sqrt(distanceSquared);
      for (let axis = 0; axis < 3; axis++) direction[axis] /= distance;
      const spotCosine =
        direction[0] * light.spotAxis[0] + direction[1] * light.spotAxis[1] + direction[2] * light.spotAxis[2];
      const cone = clamp((spotCosine - light.outerCosine) / (light.innerCosine - light.outerCosine) || 0);
      const rangeFalloff = 1 - (distanceSquared / (light.range * light.range)) ** 2;
      attenuation =
        (cone * cone * (3 - 2 * cone) * rangeFalloff * rangeFalloff) /
        Math.max(light.decay === 2 ? distanceSquared : distance ** light.decay, 0.01);
    }
    const nDotL = dot(normal, direction);
    if (nDotL * attenuation <= 0) return;
    if (
      light.angularRadius > 0 &&
      this.spawnRay() &&
      this.isShadowed(light, sampleVector[dimension], sampleVector[dimension + 1])
    )
      return;
    const nDotV = Math.max(1e-4, dot(normal, viewDirection));
    const halfLength = Math.sqrt(2 + 2 * dot(direction, viewDirection)) || 1;
    const nDotH = (nDotL + nDotV) / halfLength;
    const roughness = Math.max(0.06, materialFactors[0]);
    const a2 = roughness * roughness * roughness * roughness;
    const lobe = nDotH * nDotH * (a2 - 1) + 1;
    const masking = nDotL * Math.sqrt(a2 + (1 - a2) * nDotV * nDotV) + nDotV * Math.sqrt(a2 + (1 - a2) * nDotL * nDotL);
    const specular = hasHighlight ? a2 / (2 * lobe * lobe * masking) : 0;
    const oneMinusVDotH = 1 - halfLength / 2;
    const fresnel = oneMinusVDotH * oneMinusVDotH * oneMinusVDotH * oneMinusVDotH * oneMinusVDotH;
    for (let i = 0; i < 3; i++) {
      const f0 = 0.04 + materialFactors[1] * (color[i] - 0.04);
      radiance[i] +=
        ((light.color[i] * attenuation * nDotL) / Math.PI) *
        (color[i] * (1 - materialFactors[1]) + specular * (f0 + (1 - f0) * fresnel));
    }
  }

  /** Adds diffuse ambient light, and returns the visibility of one ambient occlusion ray: 1 or 0. */
  private addAmbient(): number {
    const { normal, faceNormal, color, materialFactors } = this.surface;
    const { incomingRadiance, radiance, sampleVector } = this;
    const { sky, setup, indoors } = this.lighting;
    const ray = this.spawnRay();
    writeConeDirection(
      ray,
      3,
      faceNormal,
      Math.sqrt(1 - sampleVector[AMBIENT_DIMENSION]),
      Math.sqrt(sampleVector[AMBIENT_DIMENSION]),
      sampleVector[AMBIENT_DIMENSION + 1],
    );
    const floorDistance = setup.floor === undefined || ray[4] >= 0 ? Infinity : (setup.floor - ray[1]) / ray[4];
    const visibility =
      floorDistance < 0.2 * this.occlusionRadius || this.raycaster.raycast(this.occlusionRadius, false, this.isOccluder)
        ? 0
        : 1;
    sky.sampleRadiance(incomingRadiance, normal, 0, 1);
    const skyWeight = indoors
      ? 0.5 +
        0.5 * (normal[0] * indoors.direction[0] + normal[1] * indoors.direction[1] + normal[2] * indoors.direction[2])
      : 0;
    for (let i = 0; i < 3; i++) {
      const fill = indoors ? (indoors.below[i] + skyWeight * (indoors.above[i] - indoors.below[i])) / Math.PI : 0;
      // The occluder bounces some light, and is assumed to have the colour of this surface.
      const weight = visibility || 0.2 + 0.5 * color[i];
      radiance[i] +=
        (incomingRadiance[i] * (indoors ?? setup).skyIntensity + fill) *
        color[i] *
        (1 - materialFactors[1]) *
        materialFactors[2] *
        weight;
    }
    return visibility;
  }

  /** Adds the specular reflection, and returns whether the reflection ray hit the scene. */
  private addReflection(visibility: number): boolean {
    const { normal, faceNormal, viewDirection, color, materialFactors } = this.surface;
    const { incomingRadiance, radiance, direction, sampleVector, bounceShader } = this;
    const { sky, setup, indoors } = this.lighting;
    const roughness = materialFactors[0];
    const nDotV = Math.max(0, dot(normal, viewDirection));
    for (let axis = 0; axis < 3; axis++) direction[axis] = 2 * nDotV * normal[axis] - viewDirection[axis];
    sky.sampleRadiance(incomingRadiance, direction, 0, roughness);
    let weight = (indoors ?? setup).skyIntensity * materialFactors[2];
    let hasHit = false;
    if (bounceShader && (roughness <= MAX_REFLECTION_ROUGHNESS || materialFactors[1] > 0.3)) {
      const ray = this.spawnRay();
      writeConeDirection(
        direction,
        0,
        normal,
        Math.sqrt(1 - 0.9 * sampleVector[REFLECTION_DIMENSION]),
        roughness * roughness * Math.sqrt(0.9 * sampleVector[REFLECTION_DIMENSION]),
        sampleVector[REFLECTION_DIMENSION + 1],
      );
      const twiceVDotH = 2 * dot(direction, viewDirection);
      for (let axis = 0; axis < 3; axis++) ray[axis + 3] = twiceVDotH * direction[axis] - viewDirection[axis];
      if (dot(faceNormal, ray, 3) > 0 && this.raycaster.raycast(Infinity, true, this.isOccluder)) {
        bounceShader.shade();
        for (let i = 0; i < 3; i++) incomingRadiance[i] = Math.min(4, bounceShader.radiance[i]);
        weight = 1;
        hasHit = true;
      }
    } else if (!visibility) weight *= 0.4;
    // The analytic approximation of the environment BRDF from Karis, "Physically Based Shading on Mobile" (2014).
    const smoothness = 1 - roughness;
    const edge = Math.min(smoothness * smoothness, Math.exp(-6.432 * nDotV)) * smoothness + 0.0425 - 0.0275 * roughness;
    const scale = 1.04 - 0.572 * roughness - 1.04 * edge;
    const bias = 1.04 * edge + 0.022 * roughness - 0.04;
    for (let i = 0; i < 3; i++) {
      const f0 = 0.04 + materialFactors[1] * (color[i] - 0.04);
      // Multiple-scattering energy compensation for rough metals.
      radiance[i] += incomingRadiance[i] * weight * (f0 * scale + bias) * (1 + f0 * (1 / (scale + bias) - 1));
    }
    return hasHit;
  }
}
