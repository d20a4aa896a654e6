// The build bundles pdf.js's decoder into this module, so pdfjs-dist is a development dependency: see vite.config.ts.
import { JpegImage, setVerbosityLevel, VerbosityLevel } from 'pdfjs-dist/image_decoders/pdf.image_decoders.mjs';
import { checkLimit } from '../base/limits.ts';
import { concatBytes } from '../math/arrays.ts';
import type { FullDepthPixels } from './png.ts';

const END_OF_IMAGE = 0xd9;

/** An empty COM segment, then EOI. pdf.js accepts a scan that EOI truncates, but not one that COM truncates. */
const STRICT_TRAILER = Uint8Array.of(0xff, 0xfe, 0, 2, 0xff, END_OF_IMAGE);

/** A block of 64 samples takes at least one bit, and subsampling can halve the number of blocks. */
const MAX_PIXELS_PER_BYTE = 64 * 8 * 2;

/** A scale (256 is 1) and an offset per component. The default inverts YCCK samples before their conversion to CMYK. */
const IDENTITY_TRANSFORM = Int32Array.of(256, 0, 256, 0, 256, 0, 256, 0);

const readUint16 = (bytes: Uint8Array, offset: number): number => (bytes[offset] << 8) | bytes[offset + 1];

/** SOF0 to SOF15, except the codes of DHT, JPG and DAC. */
const isFrameMarker = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** A fill byte, a stuffed zero, TEM, RSTn or SOI. */
const hasNoSegment = (marker: number): boolean => marker === 0xff || marker <= 1 || (marker >= 0xd0 && marker <= 0xd8);

/** Splits a JPEG into its frame header and the data before and after it, without SOI and EOI. */
function splitAtFrameHeader(bytes: Uint8Array): { before: Uint8Array; header: Uint8Array; after: Uint8Array } {
  let headerStart = 0;
  let headerEnd = 0;
  for (let offset = 2; offset >= 0; offset = bytes.indexOf(0xff, offset)) {
    const marker = bytes[offset + 1];
    if (bytes[offset] !== 0xff || hasNoSegment(marker)) offset++;
    else if (marker === END_OF_IMAGE) {
      if (!headerStart) throw new Error('no frame header');
      return {
        before: bytes.subarray(2, headerStart),
        header: bytes.subarray(headerStart, headerEnd),
        after: bytes.subarray(headerEnd, offset),
      };
    } else {
      const segmentEnd = offset + 2 + Math.max(2, readUint16(bytes, offset + 2));
      if (!headerStart && isFrameMarker(marker)) {
        headerStart = offset;
        headerEnd = segmentEnd;
      }
      offset = segmentEnd;
    }
  }
  throw new Error('truncated data');
}

/** Converts CMYK, which JPEG stores inverted, to RGBA in place. Colour profiles are ignored. */
function convertCmykToRgba(samples: Uint8ClampedArray): Uint8ClampedArray {
  for (let offset = 0; offset < samples.length; offset += 4) {
    for (let channel = 0; channel < 3; channel++) samples[offset + channel] *= samples[offset + 3] / 255;
    samples[offset + 3] = 255;
  }
  return samples;
}

function convertRgbToRgba(samples: Uint8ClampedArray): Uint8ClampedArray {
  const rgba = new Uint8ClampedArray((4 * samples.length) / 3).fill(255);
  for (let pixel = 0; 3 * pixel < samples.length; pixel++) {
    for (let channel = 0; channel < 3; channel++) rgba[4 * pixel + channel] = samples[3 * pixel + channel];
  }
  return rgba;
}

/** Decodes a baseline or progressive JPEG in greyscale, YCbCr, RGB, CMYK or YCCK, after checking its declared size. */
export function decodeJpeg(bytes: Uint8Array): FullDepthPixels {
  const { before, header, after } = splitAtFrameHeader(bytes);
  const height = readUint16(header, 5);
  const width = readUint16(header, 7);
  const componentCount = header[9];
  const pixelCount = width * height;
  checkLimit('imagePixels', pixelCount, 'the image has # pixels', { hint: 'Reduce its size.' });
  if (pixelCount === 0) throw new Error(`invalid size ${width} x ${height}`);
  if (pixelCount > MAX_PIXELS_PER_BYTE * bytes.length) throw new Error('data too short for the declared size');
  if (header[1] > 0xc2 || header[4] !== 8) throw new Error('only 8-bit baseline and progressive JPEGs are supported');
  if (![1, 3, 4].includes(componentCount)) throw new Error(`unsupported component count ${componentCount}`);

  const isCmyk = componentCount === 4;
  const image = new JpegImage({ decodeTransform: isCmyk ? IDENTITY_TRANSFORM : undefined });
  setVerbosityLevel(VerbosityLevel.ERRORS);
  // The checked size is final: its header comes first, pdf.js rejects a second, and `dnlScanLines` disables DNL markers.
  image.parse(concatBytes([bytes.subarray(0, 2), header, before, after, STRICT_TRAILER]), { dnlScanLines: height });
  let samples = image.getData({ width, height, forceRGBA: !isCmyk });
  if (isCmyk) samples = convertCmykToRgba(samples);
  // pdf.js ignores `forceRGBA` if the file stores RGB.
  else if (samples.length === 3 * pixelCount) samples = convertRgbToRgba(samples);
  return { width, height, data: new Uint8Array(samples.buffer) };
}
