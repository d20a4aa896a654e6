import { isInputError, memoryFiles, readModel, toMesh, vertexCountOf } from 'kineform';
import { gait } from 'kineform/gait';
import { origami } from 'kineform/origami';
import { plant } from 'kineform/plant';
import { stereo } from 'kineform/stereo';
import { unigrafix } from 'kineform/unigrafix';
import { describe, expect, test } from 'vitest';
import { readTable } from './table.ts';

const TRIANGLE_OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const TRIANGLE_UG = 'v a 0 0 0; v b 12 0 0; v c 0 1 0; f (a b c);';
const PLY_HEADER =
  'element vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n';
const CAMERAS = [-5, 5].map((x) => ({ position: [x, 0, 0], plane: 10 }));

const withSideFile = ({ path, bytes }) => ({ files: memoryFiles({ [path]: bytes }) });
const openMtl = (file) =>
  readModel({ path: 'a.obj', bytes: Buffer.from(`mtllib a.mtl\nusemtl red\n${TRIANGLE_OBJ}`) }, withSideFile(file));
const openPlantSideFile = (file) => plant({ grammar: { name: 'a.l', text: 'Axiom: F' } }, withSideFile(file));

describe.each([
  ['a.obj', `# a comment\n${TRIANGLE_OBJ}`, readModel],
  ['a.mtl', '# a comment\nnewmtl red\nKd 1 0 0\n', openMtl],
  ['a.ply', `ply\nformat ascii 1.0\n${PLY_HEADER}0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n`, readModel],
  [
    'a.stl',
    'solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid',
    readModel,
  ],
  ['a.gltf', '{"asset":{"version":"2.0"},"nodes":[{}]}', readModel],
  ['a.ug', TRIANGLE_UG, (file) => unigrafix({ file })],
  [
    'a.c',
    'int n;',
    (file) => unigrafix({ file: { name: 'a.ug', text: `cinclude a.c; ${TRIANGLE_UG}` } }, withSideFile(file)),
  ],
  ['a.l', 'Axiom: F\nF --> FF', (grammar) => plant({ grammar, steps: 1 })],
  ['a.v', 'angle increment: 30', openPlantSideFile],
  ['a.a', 'last frame: 3', openPlantSideFile],
  ['a.origami', 'valley A to C', (file) => origami({ file })],
  ['a.svg', '<svg><rect width="1" height="1" stroke="black"/></svg>', (file) => origami({ file })],
  ['a.csv', 'room,name\n1,a', async (file) => readTable(file, /room/, 'room')],
  ['ties.csv', '-0.5,2,4.5,2\n', (tiePoints) => stereo({ tiePoints, cameras: CAMERAS })],
  ['a.w', gait.params.splines.info.default.text, (splines) => gait({ splines, steps: 2 })],
])('%s', (path, text, open) => {
  test('opens as UTF-8, with or without a byte-order mark', async () => {
    for (const prefix of ['', '\uFEFF']) expect(await open({ path, bytes: Buffer.from(prefix + text) })).toBeDefined();
  });

  test.each([
    ['UTF-16LE with a byte-order mark', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE with a byte-order mark', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['UTF-16LE', Buffer.from(text, 'utf16le')],
    ['UTF-16BE', Buffer.from(text, 'utf16le').swap16()],
  ])('is rejected as %s, with its name and the expected encoding', async (_, bytes) => {
    const error = await open({ path, bytes }).catch((thrown) => thrown);
    expect(isInputError(error)).toBe(true);
    expect(error.message).toContain(path);
    expect(error.message).toContain('UTF-8');
  });
});

test.each([
  ['a.obj', `# café\n${TRIANGLE_OBJ}`, readModel],
  ['a.mtl', '# café\nnewmtl red\nKd 1 0 0\n', openMtl],
  ['a.ug', `{ café } ${TRIANGLE_UG}`, (file) => unigrafix({ file })],
])('%s opens with a Latin-1 comment', async (path, text, open) => {
  expect(vertexCountOf(toMesh(await open({ path, bytes: Buffer.from(text, 'latin1') })))).toBe(3);
});

test.each([
  ['utf8', '\n'],
  ['latin1', '\n'],
  ['utf8', '\r\n'],
  ['latin1', '\r'],
])('the body of a binary PLY is found after a %s comment and %j line breaks', async (encoding, lineBreak) => {
  const header = `ply\nformat binary_little_endian 1.0\ncomment café é\n${PLY_HEADER}`.replaceAll('\n', lineBreak);
  const positions = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
  // The first byte of the body is a line feed.
  new Uint8Array(positions.buffer)[0] = 10;
  const body = [positions, Uint8Array.of(3), Int32Array.of(0, 1, 2)].map(({ buffer }) => Buffer.from(buffer));
  const bytes = Buffer.concat([Buffer.from(header, encoding), ...body]);
  expect(toMesh(await readModel({ path: 'a.ply', bytes })).positions).toEqual(positions);
});
