import { Document, WebIO } from '@gltf-transform/core';
import * as fc from 'fast-check';
import * as k from 'kineform';
import { describe, expect, test } from 'vitest';
import { writeData } from '../catalog/outputs.ts';
import { toHex, toSrgb } from '../math/color.ts';
import { listVisibleParts } from '../scene/runtime/snapshot.ts';
import { TextWriter } from './text-writer.ts';

const encode = (text) => (typeof text === 'string' ? new TextEncoder().encode(text) : text);
const openModel = (path, content, files = {}, notice = undefined) =>
  k.readModel({ path, bytes: encode(content) }, { files: k.memoryFiles(files), notice });
const openMesh = async (...args) => k.toMesh(await openModel(...args));
const getPartNames = (scene) => {
  const clip = k.compile(scene);
  return listVisibleParts(clip.layout, clip.seek(0)).map(({ name }) => name);
};
const getVertexColor = ({ colors }, index) => toHex(toSrgb(colors.values.subarray(3 * index)));

const SQUARE = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n';
const TEXTURE = k.paintTexture(2, (u) => [u, 0, 0]);
const PLY =
  'ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 255 0 0\n1 0 0 0 128 0\n1 1 0 0 0 255\n0 1 0 0 0 0\n4 0 1 2 3\n';
const STL =
  'solid a b\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1E0 0 0\nvertex 1 1 0\nendloop\nendfacet\nfacet normal nan nan nan\nouter loop\nvertex 0 0 0\nvertex 1 1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a b\n';

describe('OBJ', () => {
  test('a separate alpha mask is applied, and round-trips', async () => {
    const files = {
      'a.mtl': 'newmtl leaf\nmap_d mask.png\nmap_Kd leaf.png',
      'leaf.png': k.paintTexture(1, () => 'lime').bytes,
      'mask.png': k.paintTexture([2, 1], (u) => (u < 0.5 ? 'black' : 'white')).bytes,
    };
    const read = await openModel('a.obj', `mtllib a.mtl\n${SQUARE}vt 0 0\nusemtl leaf\nf 1/1 2/1 3/1`, files);
    const written = await writeData(k.compile(read), 'b.obj', '.obj');
    const reimported = await openModel(
      'b.obj',
      written[0].bytes,
      Object.fromEntries(written.map((file) => [file.path, file.bytes])),
    );
    for (const scene of [read, reimported]) {
      const { texture, alpha } = k.toMesh(scene).materials.at(-1);
      expect([alpha, ...(await k.decodeTexture(texture)).data]).toEqual([0.5, 0, 255, 0, 0, 0, 255, 0, 255]);
    }
  });

  test('polygons, negative indices, line continuations and vertex colours are preserved', async () => {
    const mesh = await openMesh(
      'a.obj',
      `${SQUARE}v 2 0 0 1 0.5 0\nvt 0 0.25\nvn 0 0 1\nf -5/1/1 -4/1/1 \\\n -3/1/1 -2/1/1 # quad\nf 2//1 5//1 3//1\nl 1 3`,
    );
    expect([[...mesh.faceStarts], [...mesh.cornerVertices], [...mesh.lines.vertices]]).toEqual([
      [0, 4, 7],
      [0, 1, 2, 3, 1, 4, 2],
      [0, 2],
    ]);
    expect([getVertexColor(mesh, 0), getVertexColor(mesh, 4), mesh.uvs.values[1]]).toEqual([
      '#ffffff',
      '#ff8000',
      0.75,
    ]);
  });

  test('materials and textures are found, also from an absolute path on the author’s machine', async () => {
    const files = {
      'in/my mats.MTL':
        'newmtl red paint\nKd 1 0 0\nd 0.5\nnewmtl skin\nKd 0 0 0\nmap_Kd -s 2 2 1 C:\\Users\\x\\pic é.PNG',
      'in/pic é.PNG': TEXTURE.bytes,
    };
    const { materials, faceMaterials, uvs } = await openMesh(
      'in/a.obj',
      `mtllib my mats.MTL\n${SQUARE}vt 0.25 0.25\nusemtl red paint\nf 1 2 3\nusemtl skin\nf 1/1 3/1 4/1`,
      files,
    );
    const [paint, skin] = Array.from(faceMaterials, (index) => materials[index]);
    expect([toHex(paint.color), paint.opacity, toHex(skin.color), skin.texture.bytes]).toEqual([
      '#ff0000',
      0.5,
      '#ffffff',
      TEXTURE.bytes,
    ]);
    expect(uvs.values[2 * uvs.cornerIndices[3]]).toBe(0.5);
  });

  test('an empty MTL file gives a warning', async () => {
    const notices = [];
    await openModel('a.obj', `mtllib a.mtl\n${SQUARE}usemtl red\nf 1 2 3`, { 'a.mtl': '' }, (text) =>
      notices.push(text),
    );
    expect(notices).toEqual(['a.mtl has no materials; the model is shown without them']);
  });

  test('a missing MTL file gives a warning, and a file with another extension is never read', async () => {
    const notices = [];
    await openModel('a.obj', `mtllib gone.mtl\nmtllib secret.txt\n${SQUARE}f 1 2 3`, { 'secret.txt': 'x' }, (text) =>
      notices.push(text),
    );
    expect(notices).toEqual([
      expect.stringMatching(/a.obj:1:1.*gone.mtl/),
      expect.stringMatching(/is not a .mtl file/),
    ]);
  });

  test('objects become parts, unless they share vertices', async () => {
    expect(getPartNames(await openModel('a.obj', `o left\n${SQUARE}f 1 2 3\no right\n${SQUARE}f 5 6 7`))).toEqual([
      'left',
      'right',
    ]);
    expect((await openMesh('a.obj', `${SQUARE}g left\nf 1 2 3\ng right\nf 1 3 4`)).faceNames).toEqual([
      'left',
      'right',
    ]);
  });

  test('a name cannot become a statement', async () => {
    const [{ bytes }] = await writeData(k.compile(k.shape(k.box(), { name: 'a\nv 9 9 9\\' })), 'a.obj', '.obj');
    expect(k.vertexCountOf(await openMesh('a.obj', bytes))).toBe(8);
  });
});

test('a number is written so that it reads back as the same float32', () => {
  fc.assert(
    fc.property(
      fc.oneof(
        fc.float({ noNaN: true, noDefaultInfinity: true }),
        fc.integer().map((n) => Math.fround(n / 54321)),
      ),
      (value) => {
        expect(Math.fround(Number(new TextDecoder().decode(new TextWriter().writeFloat(value).toBytes()))) + 0).toBe(
          value + 0,
        );
      },
    ),
    { numRuns: 5000 },
  );
});

test('ASCII and big-endian PLY give the same polygon and colours', async () => {
  const header = encode(PLY.slice(0, PLY.indexOf('0 0 0 255')).replace('ascii', 'binary_big_endian'));
  const body = Buffer.alloc(4 * 15 + 17);
  for (const [i, line] of PLY.split('\n').slice(12, 16).entries()) {
    for (const [j, value] of line.split(' ').map(Number).entries())
      j < 3 ? body.writeFloatBE(value, 15 * i + 4 * j) : body.writeUInt8(value, 15 * i + 9 + j);
    body.writeInt32BE(i, 61 + 4 * i);
  }
  body[60] = 4;
  const mesh = await openMesh('a.ply', PLY);
  expect([k.areaOf(mesh), k.faceCountOf(mesh), getVertexColor(mesh, 1)]).toEqual([1, 1, '#008000']);
  expect(await openMesh('a.ply', Buffer.concat([header, body]))).toEqual(mesh);
});

test('a glTF vertex keeps its largest joint weights, in whichever set they are listed', async () => {
  const document = new Document();
  const buffer = document.createBuffer();
  const createAccessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const repeatPerVertex = (Type, values) => createAccessor('VEC4', Type.from([...values, ...values, ...values]));
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', createAccessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)))
    .setAttribute('JOINTS_0', repeatPerVertex(Uint8Array, [0, 1, 2, 3]))
    .setAttribute('WEIGHTS_0', repeatPerVertex(Float32Array, [0.1, 0.1, 0.1, 0.001]))
    .setAttribute('JOINTS_1', repeatPerVertex(Uint8Array, [4, 0, 0, 0]))
    .setAttribute('WEIGHTS_1', repeatPerVertex(Float32Array, [0.699, 0, 0, 0]));
  const scene = document.createScene();
  const skin = document.createSkin();
  for (const z of [0, 0, 0, 0, 1]) {
    const joint = document.createNode().setTranslation([0, 0, z]);
    skin.addJoint(joint);
    scene.addChild(joint);
  }
  scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin));
  expect((await openMesh('a.glb', await new WebIO().writeBinary(document))).positions[2]).toBeCloseTo(0.699, 2);
});

test('ASCII STL is welded at its vertices', async () => {
  expect(k.topologyOf(await openMesh('a.stl', STL))).toMatchObject({ vertices: 4, faces: 2, edges: 5 });
});

describe.each([
  ['a.obj', `# é\n${SQUARE}f 1 2 3 4\n`],
  ['a.ply', PLY],
  ['a.stl', STL],
])('%s', (path, text) => {
  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['bare CR', text.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${text}`],
    ['tabs and trailing blanks', text.replaceAll(' ', '\t').replaceAll('\n', ' \n')],
    ['no last newline', text.trimEnd()],
  ])('with %s is the same', async (_, saved) => {
    expect(await openMesh(path.toUpperCase(), saved)).toEqual(await openMesh(path, text));
  });
});

describe.each(['.obj', '.stl', '.ply', '.glb', '.gltf'])('%s', (extension) => {
  const source = k.shape(k.extrude([k.rectangle(2), k.circle(0.5, { segments: 5 })], { depth: 1 }), {
    position: [1e3, 0, 0],
    scale: [-1, 2, 1],
    texture: TEXTURE,
  });
  const write = () => writeData(k.compile(source), `a${extension}`, extension);

  test('preserves a solid’s position, genus, volume and texture', async () => {
    const [main, ...sideFiles] = await write();
    const mesh = await openMesh(
      main.path,
      main.bytes,
      Object.fromEntries(sideFiles.map(({ path, bytes }) => [path, bytes])),
    );
    expect(k.topologyOf(k.welded(mesh))).toMatchObject({ closed: true, genus: 1 });
    expect(k.volumeOf(mesh)).toBeCloseTo(k.volumeOf(k.toMesh(source)), 4);
    expect(k.boundsOf(mesh)).toEqual(k.boundsOf(k.toMesh(source)));
    expect(mesh.materials.some(({ texture }) => texture?.bytes.length === TEXTURE.bytes.length)).toBe(
      extension !== '.stl',
    );
  });

  test('when truncated or corrupted gives a mesh or an input error', async () => {
    const [{ path, bytes }] = await write();
    const tryOpen = (damaged) =>
      openModel(path, damaged).then(
        (scene) => k.summarize(scene).triangles,
        (error) => (k.isInputError(error) && error.at?.file === path ? 'rejected' : Promise.reject(error)),
      );
    if (extension !== '.obj')
      for (const fraction of [0, 0.01, 0.3, 0.6, 0.99])
        expect(await tryOpen(bytes.slice(0, fraction * bytes.length))).toBe('rejected');
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.constantFrom(0, 45, 57, 101, 255), async (offset, value) => {
        expect(String(await tryOpen(bytes.with(offset, value)))).toMatch(/^(\d+|rejected)$/);
      }),
      { numRuns: 200 },
    );
  });
});

test.each([
  ['a.obj', `${SQUARE}f 1 2 9`, /a.obj:5:7: vertex 9 does not exist/],
  ['a.obj', `${SQUARE}f 1 2 0`, /a.obj:5:7: vertex 0 does not exist/],
  ['a.obj', 'v 0 0 0\nv 1 0', /a.obj:2:6: expected a coordinate, but the file ends/],
  ['a.obj', `${SQUARE}f 1 2`, /a.obj:5:6: expected a third corner, but the file ends/],
  ['a.obj', 'v 0 nan 0', /a.obj:1:5: expected a coordinate, but found "nan"/],
  ['a.stl', STL.slice(0, 110), /a.stl:\d+:\d+: expected/],
  ['a.ply', PLY.replace('element', `${'comment long\n'.repeat(6000)}element`), /does not end within 64 kB/],
  ['a.ply', PLY.replace('4 0 1 2 3', '4 0 1 2 8'), /a.ply: face 0 uses vertex 8/],
  [
    'a.gltf',
    '{"asset":{"version":"2.0"},"buffers":[{"uri":"https://example.com/a.bin","byteLength":4}]}',
    /never fetched/,
  ],
  ['a.gltf', '{"asset":{"version":"2.0"},"extensionsRequired":["KHR_draco_mesh_compression"]}', /Draco/],
])('an error in %s names its location (%#)', async (path, content, message) => {
  await expect(openModel(path, content)).rejects.toThrow(message);
});
