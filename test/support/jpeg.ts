import encode from '@jsquash/jpeg/encode';

/** Encodes RGBA pixels as a baseline JPEG texture, without chroma subsampling. */
export async function encodeJpeg(pixels, quality = 90) {
  const options = { quality, baseline: true, progressive: false, auto_subsample: false, chroma_subsample: 1 };
  return { bytes: Buffer.from(await encode(pixels, options)), mimeType: 'image/jpeg' };
}
