import { formatValue, InputError } from '../../base/errors.ts';
import type { FloatMap } from '../../geometry/heightfield/heightfield.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { GradientIntegrator } from './gradient-integrator.ts';

/** An image of a Lambertian surface from directly above. Its top is at -Z, and +Y is toward the viewer. */
export interface ShadedPicture {
  /** In linear light, from 0 to 1. NaN where the image has no data. */
  readonly brightness: FloatMap;
  /** The direction to the light. */
  readonly light: Vec3;
}

/** Options of `heightsFromShading`. */
export interface ShadingOptions {
  /**
   * The brightness of the surface where it faces the light. With three or more lights it is estimated per pixel.
   * Default: 1.
   */
  readonly albedo?: number;
}

/** The height field, and the albedo if available, recovered from shading. */
export interface Relief {
  /** In pixels, with the minimum at 0. */
  readonly heights: FloatMap;
  /** Only photometric stereo recovers it. */
  readonly albedo?: FloatMap;
}

const MAX_IMAGES = 30;
/** A pixel darker than this may be in shadow, and one within this of 1 may be clipped. */
const SHADOW_THRESHOLD = 0.003;
/** The weight of the prior that keeps the surface level where the images have no data. */
const FLATNESS_WEIGHT = 0.01;
/** The lower bound on the y of a normal, so that one outlier pixel cannot tear the surface. */
const MIN_NORMAL_Y = 0.1;

/**
 * The columns of the pseudoinverse of the light matrix, which maps brightness to albedo times normal. Undefined for
 * coplanar lights.
 */
function computePseudoinverse(lights: readonly Vec3[]): Vec3[] | undefined {
  const [a, b, c] = [0, 1, 2].map((axis) =>
    lights.reduce((sum, light) => vec3.add(sum, vec3.scale(light, light[axis])), [0, 0, 0]),
  );
  const inverse = [vec3.cross(b, c), vec3.cross(c, a), vec3.cross(a, b)];
  const determinant = vec3.dot(vec3.cross(a, b), c);
  if (determinant < 1e-4) return undefined;
  return lights.map((light) =>
    vec3.scale(
      [vec3.dot(inverse[0], light), vec3.dot(inverse[1], light), vec3.dot(inverse[2], light)],
      1 / determinant,
    ),
  );
}

/**
 * Woodham's photometric stereo. Each pixel excludes the lights in which it is shadowed or clipped, as long as three
 * remain.
 */
function solvePhotometricStereo(
  images: readonly ShadedPicture[],
  fullPseudoinverse: readonly Vec3[],
  integrator: GradientIntegrator,
): Float32Array {
  const albedo = new Float32Array(images[0].brightness.values.length);
  const constraints = new Float32Array(5 * albedo.length);
  const pseudoinverseCache = new Map<number, readonly Vec3[]>();
  const computeForMask = (lightMask: number): readonly Vec3[] =>
    computePseudoinverse(images.map(({ light }, i) => vec3.scale(light, (lightMask >> i) & 1))) ?? fullPseudoinverse;
  for (let pixel = 0; pixel < albedo.length; pixel++) {
    let lightMask = 0;
    for (let i = 0; i < images.length; i++)
      if (Math.abs(images[i].brightness.values[pixel] - 0.5) < 0.5 - SHADOW_THRESHOLD) lightMask |= 1 << i;
    const pseudoinverse =
      pseudoinverseCache.get(lightMask) ??
      pseudoinverseCache.getOrInsertComputed(lightMask, () => computeForMask(lightMask));
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = 0; i < images.length; i++) {
      const value = images[i].brightness.values[pixel] || 0;
      x += value * pseudoinverse[i][0];
      y += value * pseudoinverse[i][1];
      z += value * pseudoinverse[i][2];
    }
    albedo[pixel] = Math.sqrt(x * x + y * y + z * z);
    const normalY = Math.max(MIN_NORMAL_Y, y / albedo[pixel] || 0);
    const confidence =
      albedo[pixel] > 4 * SHADOW_THRESHOLD ? normalY * (pseudoinverse === fullPseudoinverse ? 0.3 : 1) : 0;
    const slope = confidence && -confidence / (normalY * albedo[pixel]);
    constraints[5 * pixel] = constraints[5 * pixel + 2] = confidence || FLATNESS_WEIGHT;
    constraints[5 * pixel + 3] = slope * x;
    constraints[5 * pixel + 4] = slope * z;
  }
  integrator.solve(constraints, 0.002, 120);
  return albedo;
}

/**
 * Shape from shading with one or two lights. One pixel does not determine a normal, but a smooth surface is nearly
 * unique. Gauss-Newton iterations fit its shading to the images while the bending stiffness is annealed.
 */
function solveShapeFromShading(images: readonly ShadedPicture[], albedo: number, integrator: GradientIntegrator): void {
  const { width, height } = images[0].brightness;
  const constraints = new Float32Array(5 * width * height);
  // Under a light from directly above, convex and concave are ambiguous. Start convex, as human vision assumes.
  if (images.every(({ light }) => light[1] > 0.99)) {
    integrator.heights.forEach((_, i) => {
      const x = (i % (width + 1)) - width / 2;
      const y = Math.floor(i / (width + 1)) - height / 2;
      integrator.heights[i] = (-0.3 * (x * x + y * y)) / Math.max(width, height);
    });
  }
  for (let stiffness = 3; stiffness > 0.001; stiffness *= 0.68) {
    integrator.forEachGradient((pixel, p, q) => {
      // Levenberg-Marquardt damping keeps each step within the range of its linearization.
      const damping = 0.02 * Math.min(1, stiffness);
      const normalLength = Math.sqrt(1 + p * p + q * q);
      const offset = 5 * pixel;
      // A robust prior holds nearly level regions level, which constrains what the light cannot show. It barely affects
      // true slopes.
      constraints[offset] = constraints[offset + 2] = damping + (0.003 * FLATNESS_WEIGHT) / (0.001 + p * p + q * q);
      constraints[offset + 1] = 0;
      constraints[offset + 3] = damping * p;
      constraints[offset + 4] = damping * q;
      for (const { brightness, light } of images) {
        const predicted = (light[1] - p * light[0] - q * light[2]) / normalLength;
        const observed = Math.min(1, brightness.values[pixel] / albedo);
        if (Number.isNaN(observed) || (observed < SHADOW_THRESHOLD && predicted < 0)) continue;
        const derivativeP = (-light[0] - (predicted * p) / normalLength) / normalLength;
        const derivativeQ = (-light[2] - (predicted * q) / normalLength) / normalLength;
        const rightHandSide = observed - predicted + derivativeP * p + derivativeQ * q;
        constraints[offset] += derivativeP * derivativeP;
        constraints[offset + 1] += derivativeP * derivativeQ;
        constraints[offset + 2] += derivativeQ * derivativeQ;
        constraints[offset + 3] += derivativeP * rightHandSide;
        constraints[offset + 4] += derivativeQ * rightHandSide;
      }
    });
    integrator.solve(constraints, stiffness, 25);
  }
}

function checkImages(images: readonly ShadedPicture[]): void {
  if (images.length === 0 || images.length > MAX_IMAGES)
    throw new InputError(`the image count is ${images.length}`, { hint: `Give from 1 to ${MAX_IMAGES} images.` });
  const sizes = images.map(({ brightness: { width, height } }) => `${width}x${height}`);
  images.forEach(({ light }, i) => {
    if (sizes[i] !== sizes[0])
      throw new InputError(`the images differ in size: the first is ${sizes[0]} and image ${i + 1} is ${sizes[i]}`, {
        hint: 'Take all images with one fixed camera.',
      });
    if (!(light[1] > 1e-6 * vec3.length(light)))
      throw new InputError(`light ${i + 1}, ${formatValue(light)}, is not in front of the surface`, {
        hint: 'Give [x, y, z] with y toward the viewer, x to the right and z down the image.',
      });
  });
}

/** Recovers a height field from images of a surface under known lights. */
export function heightsFromShading(inputImages: readonly ShadedPicture[], { albedo = 1 }: ShadingOptions = {}): Relief {
  checkImages(inputImages);
  const images = inputImages.map(({ brightness, light }) => ({ brightness, light: vec3.normalize(light) }));
  const { width, height } = images[0].brightness;
  const integrator = new GradientIntegrator(width, height);
  const pseudoinverse = computePseudoinverse(images.map(({ light }) => light));
  const albedoValues = pseudoinverse ? solvePhotometricStereo(images, pseudoinverse, integrator) : undefined;
  if (!pseudoinverse) solveShapeFromShading(images, albedo, integrator);
  const values = integrator.getPixelHeights();
  const minHeight = values.reduce((min, value) => Math.min(min, value));
  return {
    heights: { width, height, values: values.map((value) => value - minHeight) },
    albedo: albedoValues && { width, height, values: albedoValues },
  };
}
