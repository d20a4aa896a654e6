import {
  curveOf,
  defineGenerator,
  group,
  hsl,
  integer,
  type SceneNode,
  scene,
  shape,
  sphere,
  sweep,
  weighted,
} from 'kineform';

const JOINTS = 8;
const STEP = 1.2 / JOINTS;

export default defineGenerator({
  summary: 'An anemone whose arms bend on chains of joints. They are exported as skins.',
  params: { arms: integer({ default: 13, min: 1, max: 40, doc: 'Arms round the body.' }) },
  build({ arms }, { random }) {
    const tube = sweep(
      0.075,
      curveOf((s) => [0, 1.2 * s, 0]),
      { segments: 32, scale: (u) => Math.sqrt(1.001 - u) },
    );
    const skin = weighted(tube, ([, y]) =>
      Array.from({ length: JOINTS }, (_, j) => Math.max(0, 1.5 - Math.abs(y / STEP - j - 0.5))),
    );

    const createArm = (i: number) => {
      const phase = random.for(i).between(0, 2 * Math.PI);
      const joints: SceneNode[] = [];
      for (let j = JOINTS - 1; j >= 0; j--) {
        // The joints are straight before the start, which is when the tube is bound to them.
        const getBend = (t: number) => (t < 0 ? 0 : 4 + (5 + 2 * j) * Math.sin((Math.PI * t) / 2 + phase - 0.7 * j));
        joints.unshift(
          group(
            {
              name: `arm-${i + 1}-joint-${j + 1}`,
              position: [0, j ? STEP : 0, 0],
              rotation: (t) => [getBend(t), 0, 0],
            },
            joints[0],
          ),
        );
      }
      return group({ rotation: [0, 137.5 * i, 0] }, [
        group({ position: [0, 0.15, 0.3 * Math.sqrt(i / arms)], rotation: [(38 * i) / arms, 0, 0] }, [
          joints[0],
          shape(skin, {
            name: `arm-${i + 1}`,
            skin: { joints, bindTime: -1 },
            color: hsl(335 + (55 * i) / arms, 0.85, 0.62),
            roughness: 0.3,
          }),
        ]),
      ]);
    };

    return scene({ duration: 4, loops: true }, [
      shape(sphere(0.45), { name: 'body', position: [0, 0.12, 0], scale: [1, 0.42, 1], color: '#6b3fa0' }),
      Array.from({ length: arms }, (_, i) => createArm(i)),
    ]);
  },
});
