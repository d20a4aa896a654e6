import {
  cylinder,
  defineGenerator,
  deforming,
  imageInput,
  number,
  paintTexture,
  scene,
  shape,
  sphere,
  surface,
} from 'kineform';

export default defineGenerator({
  summary: 'A textured flag whose vertices move. It is exported as morph targets.',
  params: {
    wind: number({ default: 0.6, min: 0, max: 1, doc: 'How hard the wind blows.' }),
    picture: imageInput({ doc: 'An image for the flag.' }),
  },
  build({ wind, picture: image }) {
    const sunrise = paintTexture([384, 256], (u, v) => {
      if (v > 0.68 + 0.03 * Math.sin(22 * u)) return v > 0.84 + 0.03 * Math.sin(22 * u + 2) ? '#14427a' : '#1f6fb5';
      return Math.hypot(1.5 * (u - 0.5), v - 0.62) < 0.3 ? '#ffc53d' : '#f0533f';
    });
    const cloth = surface((u, v) => [1.5 * u, v, 0], { columns: 36, rows: 20 });
    const waving = deforming(cloth, (positions, t) => {
      for (let i = 0; i < positions.length; i += 3) {
        const x = positions[i];
        const y = positions[i + 1];
        const phase = 6 * x + 2 * y - Math.PI * t;
        positions[i + 1] -= (0.14 - 0.1 * wind) * x * x;
        positions[i + 2] = wind * Math.sqrt(x) * (0.17 * Math.sin(phase) + 0.03 * Math.sin(2 * phase + 3 * y));
      }
    });
    const steel = { color: '#c9ced6', metalness: 1, roughness: 0.3 };

    return scene({ duration: 2, loops: true }, [
      shape(waving, { name: 'flag', position: [0.02, 0.85, 0], texture: image ?? sunrise, roughness: 0.8 }),
      shape(cylinder(0.02, 1.9), { name: 'pole', position: [0, 0.95, 0], material: steel }),
      shape(cylinder(0.2, 0.05, { topRadius: 0.17 }), { position: [0, 0.025, 0], material: steel }),
      shape(sphere(0.045), { position: [0, 1.93, 0], material: steel, color: 'gold' }),
    ]);
  },
});
