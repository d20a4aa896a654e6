/** The colour of the floor's shadows, in sRGB. */
export const SHADOW_COLOR = [11 / 255, 16 / 255, 32 / 255];

/**
 * Blurs the floor shadows in a sample buffer: their noise is conspicuous and they have no detail. A separable box
 * filter averages each pixel that shows only the floor with its neighbours of the same kind.
 */
export function denoiseFloorShadows(sums: Float32Array, width: number): Float32Array {
  const denoised = sums.slice();
  const pixelCount = sums.length / 4;
  const isFloor = new Uint8Array(pixelCount);
  let alphas = new Float32Array(pixelCount);
  for (let pixel = 0, offset = 0; pixel < pixelCount; pixel++, offset += 4) {
    alphas[pixel] = sums[offset + 3];
    const colorError =
      Math.abs(sums[offset] - SHADOW_COLOR[0] * alphas[pixel]) +
      Math.abs(sums[offset + 2] - SHADOW_COLOR[2] * alphas[pixel]);
    isFloor[pixel] = colorError <= 1e-4 * alphas[pixel] ? 1 : 0;
  }
  for (const stride of [1, width, 1, width]) {
    const previousAlphas = alphas;
    alphas = previousAlphas.slice();
    for (let pixel = stride; pixel < pixelCount - stride; pixel++) {
      const isInside = stride > 1 || (pixel + 1) % width > 1;
      if (isInside && isFloor[pixel] && isFloor[pixel - stride] && isFloor[pixel + stride])
        alphas[pixel] = (previousAlphas[pixel - stride] + previousAlphas[pixel] + previousAlphas[pixel + stride]) / 3;
    }
  }
  for (let pixel = 0; pixel < pixelCount; pixel++)
    for (let i = 0; i < 4 && isFloor[pixel]; i++)
      denoised[4 * pixel + i] = alphas[pixel] * (i < 3 ? SHADOW_COLOR[i] : 1);
  return denoised;
}
