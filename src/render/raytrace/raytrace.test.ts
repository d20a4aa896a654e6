import * as k from 'kineform';
import { DoubleSide, Ray, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { describe, expect, test } from 'vitest';
import { Raycaster } from '../../geometry/spatial/bvh-raycaster.ts';
import { toBufferGeometry } from '../../player/three/index.ts';
import { computeAnimationBounds } from '../animation-bounds.ts';
import { FrameDeltaEncoder } from '../frame-delta-encoder.ts';
import { RaytraceRenderer } from './renderer.ts';
import { SceneCache } from './scene-cache.ts';
import { Tracer } from './tracer.ts';

const tracers = [0, 1, 2].map(() => new Tracer());
const IMAGE_SIZE = 48;

/** Creates a render function whose result maps normalized image coordinates to RGBA. */
function createRenderFunction(content, view = {}, { threads = 1, transparent = false } = {}) {
  const clip = k.compile(content);
  const encoder = new FrameDeltaEncoder(clip);
  const workers = tracers
    .slice(0, threads)
    .map((tracer) => ({ request: (message) => tracer.handle(structuredClone(message)), stop() {} }));
  const renderer = new RaytraceRenderer(
    {
      layout: encoder.layout,
      animationBounds: computeAnimationBounds(clip),
      getDelta: (t) => encoder.encode(clip.seek(t)),
    },
    workers,
  );
  renderer.configure({ size: [IMAGE_SIZE, IMAGE_SIZE], view: { samples: 16, ...view }, transparent });
  return async (t = 0) => {
    const { data } = await renderer.renderPixels(t);
    const getPixel = (x, y) => [
      ...data.subarray(4 * (Math.floor(x * IMAGE_SIZE) + IMAGE_SIZE * Math.floor(y * IMAGE_SIZE))).subarray(0, 4),
    ];
    return Object.assign(getPixel, { data });
  };
}

/** An orthographic camera that shows x and y from -1 to 1. */
const camera = k.camera({ position: [0, 0, 5], height: 2 });
const createWall = (props, size = 2) => k.shape(k.plane(size), { rotation: [90, 0, 0], ...props });
const createEmissive = (color) => ({ color: 'black', emissive: color, roughness: 1 });

test.each([1, 2, 3])(
  'rays through rotated, scaled and mirrored instances match three-mesh-bvh (seed %d)',
  async (seed) => {
    const random = k.createRandom(seed);
    const createRandomVector = (size) => [0, 1, 2].map(() => size * (2 * random() - 1));
    const poses = Array.from({ length: 30 }, () => [
      createRandomVector(2),
      createRandomVector(180),
      createRandomVector(1.5),
    ]);
    const content = k.copies(k.torus(0.4, 0.15, { segments: 12 }), { count: 30 }, (pose, i) =>
      pose
        .position(...poses[i][0])
        .rotation(...poses[i][1])
        .scale(...poses[i][2]),
    );
    const clip = k.compile(content);
    const encoder = new FrameDeltaEncoder(clip);
    const sceneCache = new SceneCache(encoder.layout);
    await sceneCache.apply(encoder.encode(clip.seek(0)));
    const raycaster = new Raycaster(sceneCache.buildScene(sceneCache.getVisibleInstances(), false));
    const referenceBvh = new MeshBVH(toBufferGeometry(k.toMesh(content)));
    let hitCount = 0;
    for (let i = 0; i < 1000; i++) {
      const ray = new Ray(new Vector3(...createRandomVector(3)), new Vector3(...createRandomVector(1)).normalize());
      raycaster.ray.set([...ray.origin, ...ray.direction]);
      const expected = referenceBvh.raycastFirst(ray, DoubleSide);
      expect(raycaster.raycast(Infinity, false, () => true)).toBe(Boolean(expected));
      if (!expected) continue;
      raycaster.raycast(Infinity, true, () => true);
      expect([raycaster.hit[0], raycaster.isFrontFace]).toEqual([
        expect.closeTo(expected.distance, 3),
        expected.face.normal.dot(ray.direction) < 0,
      ]);
      hitCount++;
    }
    expect(hitCount).toBeGreaterThan(50);
  },
);

describe('an image', () => {
  test('of a sphere covers its true area, with antialiased edges', async () => {
    const { data } = await createRenderFunction(
      [camera, k.sphere(0.7, { segments: 128 })],
      { floor: false },
      { transparent: true },
    )();
    const alphas = data.filter((_, i) => i % 4 === 3);
    expect(alphas.reduce((sum, alpha) => sum + alpha / 255, 0) / IMAGE_SIZE ** 2).toBeCloseTo(
      (Math.PI * 0.49) / 4,
      2.7,
    );
    expect(alphas.filter((alpha) => alpha > 20 && alpha < 235).length).toBeGreaterThan(50);
  });

  test('is the same on any number of threads, and after any other frame', async () => {
    const animatedScene = k.scene({ duration: 1 }, [
      k.shape(
        k.deforming(k.sphere(), (positions, t) => positions.set(positions.map((value) => value * (1 + t)))),
        { metalness: 1 },
      ),
      k.shape(k.box(0.3), { position: (t) => [1, t, 0], color: (t) => k.hsl(200 * t, 1, 0.5) }),
    ]);
    const { data } = await createRenderFunction(animatedScene, { samples: 3 })(0.4);
    const renderThreaded = createRenderFunction(animatedScene, { samples: 3 }, { threads: 3 });
    expect((await renderThreaded(1)).data).not.toEqual(data);
    expect((await renderThreaded(0.4)).data).toEqual(data);
  });

  test('shows a texture upright, and respects alpha testing, blending and back-face culling', async () => {
    const data = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0);
    const texture = { ...k.textureFromPixels({ width: 2, height: 2, data }), pixelated: true };
    const renderTransparent = (content) =>
      createRenderFunction([camera, content], { floor: false }, { transparent: true })();
    const getPixel = await renderTransparent(createWall({ color: 'white', texture, alpha: 0.5, roughness: 1 }));
    const getMaxChannel = (pixel) => pixel.slice(0, 3).indexOf(Math.max(...pixel.slice(0, 3)));
    expect([
      getMaxChannel(getPixel(0.25, 0.25)),
      getMaxChannel(getPixel(0.75, 0.25)),
      getMaxChannel(getPixel(0.25, 0.75)),
      getPixel(0.75, 0.75)[3],
    ]).toEqual([0, 1, 2, 0]);
    expect(
      (await renderTransparent([0, 1].map((z) => createWall({ position: [0, 0, z], opacity: 0.5 }))))(0.5, 0.5)[3],
    ).toBe(191);
    expect((await renderTransparent(createWall({ rotation: [-90, 0, 0], doubleSided: false })))(0.5, 0.5)[3]).toBe(0);
  });

  test('of a mirror shows an off-screen object where the law of reflection puts it', async () => {
    const mirror = createWall({ color: 'white', metalness: 1, roughness: 0, rotation: [45, 0, 0] }, 3);
    const getPixel = await createRenderFunction([
      camera,
      mirror,
      k.shape(k.box(0.4), { position: [0.5, 4, 0], ...createEmissive('red') }),
    ])();
    const hit = getPixel(0.75, 0.5);
    const missed = getPixel(0.25, 0.5);
    expect([hit[0] > 200, hit[1] < hit[0] / 2.5, Math.abs(missed[0] - missed[1]) < 20]).toEqual([true, true, true]);
  });

  test("has a sun's shadow at the geometric position, and ambient occlusion in a corner", async () => {
    const ground = createWall({ color: 'gray', roughness: 1 }, 4);
    const sun = k.light('sun', { position: [3, 0, 3], target: [0, 0, 0], intensity: 3 });
    const lit = await createRenderFunction([camera, sun, ground, k.shape(k.box(0.4), { position: [2, 0, 2.5] })], {
      floor: false,
    })();
    expect(lit(0.25, 0.5)[0]).toBeLessThan(0.75 * lit(0.75, 0.5)[0]);
    const well = k.shape(k.flipped(k.box([0.5, 0.5, 4])), {
      doubleSided: false,
      color: 'gray',
      position: [0.5, 0, 1.99],
    });
    const dark = await createRenderFunction([camera, ground, well], { floor: false })();
    expect(dark(0.75, 0.5)[0]).toBeLessThan(0.75 * dark(0.1, 0.1)[0]);
  });

  test('has lines one pixel wide, and a wireframe is mostly transparent', async () => {
    const line = k.createMesh({
      points: [
        [-1, 0.3, 0],
        [1, 0.3, 0],
      ],
      lines: [[0, 1]],
    });
    const measureCoverage = async (content, view) =>
      (await createRenderFunction([camera, content], { floor: false, ...view }, { transparent: true })()).data.reduce(
        (sum, value, i) => sum + (i % 4 === 3 ? value / 255 : 0),
        0,
      ) / IMAGE_SIZE;
    expect(await measureCoverage(line)).toBeCloseTo(1, 1);
    expect(await measureCoverage(createWall({}, 1), { shading: 'wireframe' })).toBeCloseTo(1 + Math.SQRT1_2, 0.5);
  });
});
