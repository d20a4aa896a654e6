import { InputError } from '../../base/errors.ts';
import type { Pixels } from '../../formats/image.ts';
import { computeColorDifference, getPackedColor, type ImageSize } from './images.ts';

const MIN_IMAGE_SIZE = 8;

export function checkSizes(left: ImageSize, right: ImageSize): void {
  const [first, second] = [left, right].map(({ width, height }) => `${width}x${height}`);
  if (first !== second) {
    throw new InputError(`the images differ in size: the left is ${first} and the right is ${second}`, {
      hint: 'Give two images of the same size, as the camera took them.',
    });
  }
  if (Math.min(left.width, left.height) < MIN_IMAGE_SIZE)
    throw new InputError(`the images are only ${first} pixels`, {
      hint: `Give at least ${MIN_IMAGE_SIZE} pixels per side.`,
    });
}

/** Throws if almost no pixel differs from its neighbours by more than sensor noise. */
export function checkTexture({ width, height, data }: Pixels, side: string): void {
  let remainingCount = 0.002 * width * height;
  for (let pixel = 0; pixel < width * height; pixel++)
    if (
      pixel % width >= 4 &&
      computeColorDifference(getPackedColor(data, pixel), getPackedColor(data, pixel - 4)) > 18 &&
      --remainingCount <= 0
    )
      return;
  throw new InputError(`the ${side} image has no texture to match`, {
    hint: 'Photograph a textured surface, or use `shading` for a plain one.',
  });
}
