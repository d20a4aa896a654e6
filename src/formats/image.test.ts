import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { encode } from 'fast-png';
import { decodeTexture } from 'kineform';
import { decodePhoto } from 'kineform/stereo';
import { expect, test } from 'vitest';
import { encodeJpeg } from '../../test/support/jpeg.ts';

test.each([
  ['grey', { channels: 1, data: Uint8Array.of(0, 51) }, [0, 0, 0, 255, 51, 51, 51, 255]],
  ['one bit', { channels: 1, depth: 1, data: Uint8Array.of(0b01000000) }, [0, 0, 0, 255, 255, 255, 255, 255]],
  ['grey with alpha', { channels: 2, data: Uint8Array.of(9, 8, 7, 6) }, [9, 9, 9, 8, 7, 7, 7, 6]],
  [
    '16 bits',
    { channels: 3, depth: 16, data: Uint16Array.of(65535, 0, 257, 514, 0, 0) },
    [255, 0, 1, 255, 2, 0, 0, 255],
  ],
  [
    'a palette',
    {
      channels: 1,
      palette: [
        [1, 2, 3],
        [4, 5, 6],
      ],
      data: Uint8Array.of(1, 0),
    },
    [4, 5, 6, 255, 1, 2, 3, 255],
  ],
])('a PNG in %s is decoded', async (_, image, expected) => {
  expect([
    ...(await decodeTexture({ bytes: encode({ width: 2, height: 1, ...image }), mimeType: 'image/png' })).data,
  ]).toEqual(expected);
});

test('a JPEG is decoded, and a truncated one is rejected', async () => {
  const { bytes } = await encodeJpeg({ width: 8, height: 8, data: new Uint8Array(256).fill(100) }, 100);
  expect([...(await decodeTexture({ bytes, mimeType: 'image/jpeg' })).data.subarray(0, 4)]).toEqual([
    100, 100, 100, 255,
  ]);
  await expect(decodeTexture({ bytes: bytes.subarray(0, 30), mimeType: 'image/jpeg' })).rejects.toThrow(
    /cannot be read/,
  );
});

/** A PNG from its header's fields and its chunks. Checksums are left as zeros. */
function createPng(width, height, [depth, type, interlace = 0], chunks) {
  const toUint32Bytes = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
  const allChunks = {
    IHDR: [...toUint32Bytes(width), ...toUint32Bytes(height), depth, type, 0, 0, interlace],
    ...chunks,
    IEND: [],
  };
  const pieces = Object.entries(allChunks).flatMap(([name, body]) => [
    toUint32Bytes(body.length),
    name,
    body,
    toUint32Bytes(0),
  ]);
  const bytes = Buffer.concat([[0x89], 'PNG\r\n\x1a\n', ...pieces].map((piece) => Buffer.from(piece)));
  return { bytes, mimeType: 'image/png' };
}
const deflateBytes = (...bytes) => deflateSync(Uint8Array.from(bytes));
const decodeChannel = async (texture, k) => [...(await decodeTexture(texture)).data.filter((_, i) => i % 4 === k)];

test('each filter predicts from the left and from above', async () => {
  const rows = [0, 10, 20, 1, 5, 5, 2, 1, 250, 3, 1, 1, 4, 1, 1];
  expect(await decodeChannel(createPng(2, 5, [8, 0], { IDAT: deflateBytes(...rows) }), 0)).toEqual([
    10, 20, 5, 10, 6, 4, 4, 5, 5, 6,
  ]);
});

test('an interlaced 1-bit image is deinterlaced', async () => {
  // The passes of a 3 x 2 image hold pixel 0, pixel 2, pixel 1, and the second row.
  const IDAT = deflateBytes(0, 0b10000000, 0, 0, 0, 0b10000000, 0, 0b01100000);
  expect(await decodeChannel(createPng(3, 2, [1, 0, 1], { IDAT }), 0)).toEqual([255, 255, 0, 0, 255, 255]);
});

test('a colour key or a palette entry may be transparent', async () => {
  const keyed = createPng(2, 1, [8, 2], { tRNS: [0, 1, 0, 2, 0, 3], IDAT: deflateBytes(0, 1, 2, 3, 1, 2, 4) });
  const indexed = createPng(2, 1, [4, 3], { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [7], IDAT: deflateBytes(0, 0x01) });
  expect([await decodeChannel(keyed, 3), await decodeChannel(indexed, 3)]).toEqual([
    [0, 255],
    [7, 255],
  ]);
});

test('no more is inflated than the pixels need', async () => {
  // Reading the stream to its end would hit the truncation.
  const IDAT = deflateSync(new Uint8Array(1 << 25)).subarray(0, -99);
  expect(await decodeChannel(createPng(1, 1, [8, 0], { iCCP: IDAT, IDAT }), 3)).toEqual([255]);
});

test('an image that declares more pixels than it contains, or than the limit, is rejected', async () => {
  await expect(decodeTexture(createPng(9, 9, [8, 0], { IDAT: deflateBytes(0, 1) }))).rejects.toThrow(/truncated/);
  await expect(decodeTexture(createPng(9000, 9000, [8, 0], {}))).rejects.toThrow(/81,000,000 pixels/);
  const { bytes } = await encodeJpeg({ width: 8, height: 8, data: new Uint8Array(256) });
  for (const [side, message] of [
    [8000, /too short for the declared size/],
    [9000, /81,000,000 pixels/],
  ]) {
    for (const offset of [5, 7]) bytes.writeUInt16BE(side, bytes.indexOf('ffc0', 0, 'hex') + offset);
    await expect(decodeTexture({ bytes, mimeType: 'image/jpeg' })).rejects.toThrow(message);
  }
});

const readSampleJpeg = (name) => readFileSync(new URL(`../../test/fuzz/samples/${name}.jpg`, import.meta.url));

test.each(['baseline', 'progressive'])('a truncated %s JPEG is rejected while a valid one is decoded', async (name) => {
  const bytes = readSampleJpeg(name);
  const results = await Promise.allSettled(
    [bytes.subarray(0, -20), bytes].map((content) => decodeTexture({ bytes: content, mimeType: 'image/jpeg' })),
  );
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  expect(results[0].reason).toMatchObject({ name: 'InputError', message: expect.stringContaining('cannot be read') });
});

test('the size check of a JPEG skips a frame header inside another segment', async () => {
  const { bytes } = await encodeJpeg({ width: 8, height: 8, data: new Uint8Array(256) });
  const frameOffset = bytes.indexOf('ffc0', 0, 'hex');
  const comment = Buffer.concat([Buffer.from('fffe000c', 'hex'), bytes.subarray(frameOffset, frameOffset + 10)]);
  for (const offset of [5, 7]) bytes.writeUInt16BE(9000, frameOffset + offset);
  const content = Buffer.concat([bytes.subarray(0, 2), comment, bytes.subarray(2)]);
  await expect(decodeTexture({ bytes: content, mimeType: 'image/jpeg' })).rejects.toThrow(/81,000,000 pixels/);
});

test.each(['baseline', 'progressive'])('a %s JPEG whose scan ends early at EOI is rejected', async (name) => {
  const bytes = Buffer.concat([readSampleJpeg(name).subarray(0, -20), Buffer.from('ffd9', 'hex')]);
  await expect(decodeTexture({ bytes, mimeType: 'image/jpeg' })).rejects.toThrow(/cannot be read/);
});

test('a frame header inside an oversized DRI segment cannot replace the checked one', async () => {
  const { bytes } = await encodeJpeg({ width: 8, height: 8, data: new Uint8Array(256) });
  const segment = Buffer.from('ffdd0011 0000 ffc0000b 08 2328 2328 01 011100'.replaceAll(' ', ''), 'hex');
  const content = Buffer.concat([bytes.subarray(0, 2), segment, bytes.subarray(2)]);
  await expect(decodeTexture({ bytes: content, mimeType: 'image/jpeg' })).rejects.toThrow(/single frame/);
});

// Each file has three 8 x 8 blocks of one colour.
const BLOCK_COLORS = [
  [200, 40, 20, 255],
  [30, 120, 60, 255],
  [90, 160, 250, 255],
];

test.each([
  ['cmyk', BLOCK_COLORS],
  ['ycck', BLOCK_COLORS],
  ['rgb', BLOCK_COLORS],
  ['greyscale', [40, 120, 160].map((grey) => [grey, grey, grey, 255])],
])('a JPEG in %s is decoded to RGBA', async (name, expected) => {
  const bytes = readFileSync(new URL(`../../test/fixtures/jpeg/${name}.jpg`, import.meta.url));
  const { width, height, data } = await decodeTexture({ bytes, mimeType: 'image/jpeg' });
  expect([width, height, data.length]).toEqual([24, 8, 4 * 24 * 8]);
  const errors = Array.from(data, (value, i) => Math.abs(value - expected[Math.floor(i / 32) % 3][i % 4]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(2);
});

test('the focal length of a photograph is its 35 mm equivalent, scaled to the diagonal in pixels', async () => {
  const { bytes } = await encodeJpeg({ width: 36, height: 24, data: new Uint8Array(4 * 36 * 24) });
  // IFD0 points to the Exif IFD, whose FocalLengthIn35mmFilm is 50.
  const tiff = '4d4d002a00000008 0001 8769000400000001 0000001a 00000000 0001 a405000300000001 00320000 00000000';
  const exif = Buffer.from(`ffe10034 457869660000 ${tiff}`.replaceAll(' ', ''), 'hex');
  const content = Buffer.concat([bytes.subarray(0, 2), exif, bytes.subarray(2)]);
  expect((await decodePhoto({ bytes: content, mimeType: 'image/jpeg' })).focal).toBeCloseTo(50, 9);
});
