import {
  along,
  box,
  curve,
  cylinder,
  defineGenerator,
  group,
  hsl,
  integer,
  scene,
  shape,
  sphere,
  spline,
  sweep,
} from 'kineform';

export default defineGenerator({
  summary: 'A train on a spline. Drag the points of its track.',
  params: {
    track: curve({
      default: [
        [-2, 0.4, 1],
        [0, 0.3, 1.5],
        [2, 0.9, 0.9],
        [1.7, 1.6, -0.9],
        [0.2, 1.3, -0.6],
        [-0.7, 1, 0.5],
        [-1.2, 0.5, -1.1],
        [-2.4, 0.6, -0.6],
      ],
      closed: true,
      min: 3,
      doc: 'The points that the track passes through.',
    }),
    cars: integer({ default: 6, min: 1, max: 24, doc: 'Cars in the train.' }),
  },
  build({ track, cars }) {
    const path = spline(track, { closed: true });
    const body = box([0.2, 0.12, 0.28], { radius: 0.04 });
    const head = sphere(0.05);
    const post = cylinder(0.02, 1, { segments: 12 });
    const posts = Array.from({ length: 26 }, (_, i) => path.pointAt(i / 26));

    return scene({ duration: 6, loops: true }, [
      shape(sweep(0.035, path, { segments: 240 }), { name: 'track', color: '#f4f1ea', roughness: 0.35 }),
      group(
        { name: 'posts', color: '#41506b' },
        posts.map(([x, y, z]) => shape(post, { position: [x, y / 2, z], scale: [1, y, 1] })),
      ),
      Array.from({ length: cars }, (_, i) =>
        group({ name: `car-${i + 1}`, pose: along(path, (t) => t / 6 - (0.33 * i) / path.length) }, [
          shape(body, { position: [0, 0.09, 0], color: hsl(5 + 9 * i, 0.9, 0.56), roughness: 0.3 }),
          shape(head, { position: [0, 0.19, 0], color: '#2b3240' }),
        ]),
      ),
    ]);
  },
});
