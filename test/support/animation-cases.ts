import {
  box,
  copies,
  cylinder,
  deforming,
  group,
  hsl,
  keys,
  mergeMeshes,
  painted,
  paintTexture,
  plane,
  remeshed,
  scene,
  sequence,
  shape,
  sphere,
  surface,
  tetrahedron,
  transformed,
  weighted,
} from 'kineform';

const createWaveDeformer = (amplitude, frequency) => (positions, t) => {
  for (let i = 0; i < positions.length; i += 3)
    positions[i + 1] += amplitude * Math.sin(frequency * t + 3 * positions[i]);
};

function createSkinnedArm(props = {}) {
  const elbow = group({ name: 'elbow', position: [0, 1, 0], rotation: (t) => [0, 0, 70 * Math.sin(3 * t)] });
  const shoulder = group({ name: 'shoulder', rotation: (t) => [40 * t, 0, 0] }, elbow);
  const tube = surface((u, v) => [0.2 * Math.sin(2 * Math.PI * u), 2 * v, 0.2 * Math.cos(2 * Math.PI * u)], {
    columns: 6,
    rows: 8,
    closedU: true,
  });
  return [
    shoulder,
    shape(
      weighted(tube, ([, y]) => [2.01 - y, y]),
      { skin: { joints: [shoulder, elbow] }, ...props },
    ),
  ];
}

const textures = ['red', 'blue'].map((color) => paintTexture(2, () => color));
const createOneSecondScene = (...children) => scene({ duration: 1 }, children);

/** A small scene for each kind of animation that the glTF baker encodes. */
export const ANIMATION_CASES = {
  'rigid poses in a deep, stretched hierarchy': () =>
    createOneSecondScene(
      [1, 2, 3, 4, 5].reduce(
        (child, i) =>
          group(
            {
              position: (t) => [1, Math.sin(i * t), 0],
              rotation: (t) => [50 * i * t, 30, 200 * t * t],
              scale: (t) => [1 + 0.3 * t, 1, 0.8],
            },
            [tetrahedron(), child],
          ),
        shape(box(), { name: 'tip' }),
      ),
    ),
  'copies that move, recolour and hide': () =>
    createOneSecondScene(
      copies(box(0.3), { name: 'brick', count: 9 }, (pose, i, t) => {
        pose
          .position(i, Math.sin(4 * t + i), 0)
          .rotation(0, 300 * t, 10 * i)
          .color(hsl(40 * i + (i < 2 ? 200 * t : 0), 1, 0.5))
          .visible(i % 3 > 0 || t < 0.51);
      }),
    ),
  'nested morphs': () =>
    createOneSecondScene(
      shape(
        deforming(plane(2, { segments: 6 }), createWaveDeformer(0.3, 5)),
        {},
        shape(deforming(box(), createWaveDeformer(0.5, -9)), { position: [0, 2, 0] }),
      ),
    ),
  'copies of a morph': () =>
    createOneSecondScene(
      copies(deforming(box(0.5), createWaveDeformer(0.2, 6)), { count: 3 }, (pose, i) => pose.position(i, 0, 0)),
    ),
  'a morph of two materials in two places': () => {
    const sharedGeometry = deforming(
      mergeMeshes([painted(box(), { color: 'red' }), plane(2)]),
      createWaveDeformer(0.2, 6),
    );
    return createOneSecondScene(shape(sharedGeometry), shape(sharedGeometry, { position: [3, 0, 0] }));
  },
  'a remeshed shape': () =>
    createOneSecondScene(
      remeshed((t) => cylinder(0.5 + Math.floor(t * 6.1) / 9, 1, { segments: 3 + Math.floor(t * 6.1) })),
    ),
  'a moved skin': () =>
    createOneSecondScene(
      group({ position: (t) => [t, 0, 0], rotation: [0, 30, 0] }, createSkinnedArm({ position: [0.1, 0, 0] })),
    ),
  'a skin at the top': () => createOneSecondScene(createSkinnedArm()),
  'a skin that fades and hides': () =>
    createOneSecondScene(
      box(),
      group([createSkinnedArm({ color: keys({ 0: 'red', 0.2: 'blue' }), visible: (t) => t < 0.71 })]),
    ),
  'a skin hidden with its group': () =>
    createOneSecondScene(box(), group({ visible: (t) => t > 0.31 }, createSkinnedArm())),
  'a moving node that hides': () =>
    createOneSecondScene(
      box(),
      group(
        { position: (t) => [2 + t, 0, 0], scale: (t) => 1 + t, visible: keys({ 0: true, 0.3: false, 0.6: true }) },
        box(),
      ),
    ),
  'colours, opacity and textures': () =>
    createOneSecondScene(
      shape(box(), { color: keys({ 0: 'red', 1: 'blue' }), opacity: (t) => 1 - t / 2 }),
      shape(box(), { position: [2, 0, 0], texture: (t) => textures[Number(t > 0.5)] }),
    ),
  'a moving shear': () =>
    createOneSecondScene(
      transformed((t) => Float64Array.of(1, t, 0, 2 * t, -1, 0.3, 0.5, t, 1 + 2 * t, t, 0, 0), {}, box()),
    ),
  'a sequence': () =>
    sequence(
      scene({ duration: 0.5 }, shape(box(), { position: (t) => [t, 0, 0] })),
      scene({ duration: 0.47 }, deforming(sphere(1, { segments: 8 }), createWaveDeformer(0.3, 4))),
    ),
};
