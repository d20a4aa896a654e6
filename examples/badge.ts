import {
  animated,
  circle,
  color,
  cylinder,
  defineGenerator,
  extrude,
  group,
  keys,
  number,
  outlines,
  points,
  sampler,
  scene,
  shape,
  shapeInput,
  star,
  toggle,
} from 'kineform';

export default defineGenerator({
  summary: 'An outline that you draw, extruded and turned by keyframes, among gems that you place.',
  params: {
    outline: outlines({
      default: [star(5, 0.8, 0.42), circle(0.18, { segments: 8 })],
      doc: 'The shape. A ring inside another is a hole.',
    }),
    depth: number({ default: 0.2, min: 0.05, max: 1, unit: 'm', doc: 'Its thickness.' }),
    tint: color({ default: '#f5b83d', doc: 'Its colour.' }),
    metal: toggle({ default: true, doc: 'Whether it shines like metal.' }),
    turn: animated(number({ default: 0, min: 0, max: 720, unit: 'degrees', doc: 'How far it has turned.' }), {
      default: keys({ 0: 0, 2.5: 720, 3: 720 }, 'in-out'),
    }),
    gem: shapeInput({ default: 'icosahedron', doc: 'The shape of the gems.' }),
    gems: points({
      default: [
        [-0.9, 0.25, 0.3],
        [0.95, 0.3, 0.1],
        [0.75, 1.6, -0.2],
      ],
      doc: 'Where the gems are.',
    }),
  },
  build: ({ outline, depth, tint, metal, turn, gem, gems }) => {
    const sampleYaw = sampler(turn);
    return scene({ duration: 3, loops: true }, [
      shape(cylinder(0.55, 0.1), { name: 'stand', position: [0, 0.05, 0], color: '#2b3240' }),
      shape(extrude(outline, { depth, bevel: 0.015 }), {
        name: 'badge',
        position: [0, 0.95, 0],
        rotation: (t) => [0, sampleYaw(t), 0],
        material: { color: tint, metalness: metal ? 1 : 0, roughness: 0.32 },
      }),
      group(
        { name: 'gems', color: '#2fb7c4', roughness: 0.15 },
        gems.map((position) => shape(gem, { position, scale: 0.32, rotation: (t) => [0, 120 * t, 20] })),
      ),
    ]);
  },
});
