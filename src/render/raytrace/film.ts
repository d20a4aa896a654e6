import type { View } from '../../catalog/view.ts';
import type { Pixels } from '../../formats/image.ts';
import type { CameraDescription } from '../../math/camera.ts';
import { toSrgb } from '../../math/color.ts';
import type { AnimationBounds } from '../animation-bounds.ts';
import { createLightingSetup, type LightingSetup } from '../lighting-setup.ts';
import { denoiseFloorShadows } from './floor-shadow.ts';

/** An accumulation buffer for progressive rendering. */
export class Film {
  sampleCount = 0;
  readonly width: number;
  readonly height: number;
  readonly view: View;
  readonly viewpoint: CameraDescription;
  readonly lightingSetup: LightingSetup;
  /** Per pixel, the sample sums that a tracer returns. In an anaglyph, the cyan eye has a separate buffer. */
  readonly sums: readonly Float32Array[];

  constructor(
    [width, height]: readonly [number, number],
    animationBounds: AnimationBounds,
    view: View,
    viewpoint: CameraDescription,
  ) {
    this.width = width;
    this.height = height;
    this.view = view;
    this.viewpoint = viewpoint;
    this.lightingSetup = createLightingSetup(animationBounds, view);
    this.sums = Array.from({ length: view.stereo === 'anaglyph' ? 2 : 1 }, () => new Float32Array(4 * width * height));
  }

  toPixels(transparent = false): Pixels & { readonly data: Uint8ClampedArray<ArrayBuffer> } {
    const { width, height, sampleCount } = this;
    const data = new Uint8ClampedArray(4 * width * height);
    const background = toSrgb(this.lightingSetup.background);
    const eyeBuffers = this.sums.map((sums) => denoiseFloorShadows(sums, width));
    for (let channel = 0; channel < 4; channel++) {
      const sums = eyeBuffers[channel > 0 ? eyeBuffers.length - 1 : 0];
      for (let offset = 0; offset < data.length; offset += 4) {
        const alpha = sums[offset + 3] / sampleCount;
        if (channel === 3) data[offset + 3] = transparent ? 255 * alpha : 255;
        else if (transparent) data[offset + channel] = (255 * sums[offset + channel]) / sums[offset + 3];
        else data[offset + channel] = 255 * (sums[offset + channel] / sampleCount + (1 - alpha) * background[channel]);
      }
    }
    return { width, height, data };
  }
}
