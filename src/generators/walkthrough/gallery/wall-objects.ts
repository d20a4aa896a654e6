import type { Material } from '../../../geometry/mesh/material.ts';
import { cylinder, plane, torus } from '../../../geometry/primitives/primitives.ts';
import {
  createCenteredInterval,
  createRectangleRing,
  SolidBuilder,
} from '../../../geometry/primitives/solid-builder.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Child, SceneNode } from '../../../scene/graph/node-types.ts';
import { group, shape } from '../../../scene/graph/nodes.ts';
import { privateClock } from '../../../world/interaction/clocks.ts';
import { hinge } from '../../../world/interaction/hinge.ts';
import { screen } from '../../../world/interaction/screen.ts';
import { type ThingProps, thing } from '../../../world/interaction/thing.ts';
import { juggle } from '../../juggle/index.ts';
import { BRASS, CHARCOAL, createBlobShadow, RED, WHITE } from './materials.ts';
import { createVoyageFrame, type Painting, paintBackdrop, rasterizePainting } from './paintings.ts';

// Each object faces +Z, with its back at z = 0.

const VIDEO_FRAME_COUNT = 20;

function createWallShadow([width, height]: Vec2): SceneNode {
  return createBlobShadow([1.16 * width + 0.2, 1.16 * height + 0.2], {
    position: [0, -0.05, 0.004],
    rotation: [90, 0, 0],
    opacity: 0.5,
  });
}

function createFramedPainting(painting: Painting, size: Vec2, material: Material): Child {
  const texture = rasterizePainting(painting, size, Math.round(130 + 60 * size[1]));
  const [outer, inner] = [0.12, 0].map((padding) =>
    createRectangleRing(createCenteredInterval(0, size[0] + padding), createCenteredInterval(0, size[1] + padding)),
  );
  return [
    new SolidBuilder().addPlate(material, [outer, inner], [0, 0.06]).addPlate(material, [inner], [0, 0.02]).toMesh(),
    shape(plane(size), {
      ...{ position: [0, 0, 0.03], rotation: [90, 0, 0], roughness: 0.9 },
      ...{ texture, emissiveTexture: texture, color: '#c8c8c8', emissive: '#b0b0b0' },
    }),
    createWallShadow(size),
  ];
}

export function createPicture(props: ThingProps, painting: Painting, size: Vec2, frameMaterial = CHARCOAL): SceneNode {
  const facts = { Size: `${size[0]} × ${size[1]} m`, ...props.facts, 'To move': 'Drag it along a wall, or to another' };
  return thing({ ...props, facts, rests: 'wall' }, createFramedPainting(painting, size, frameMaterial));
}

/** A picture that contains the scene of the `juggle` generator, scaled almost flat in z. */
export async function createJugglingPicture(props: ThingProps): Promise<SceneNode> {
  const clock = privateClock();
  const juggleScene = await juggle({ pattern: '3', props: 'clubs', height: 0.75, color: '#f2b632' });
  const facts = { Pattern: 'A cascade of three', 'To use': 'Click it to stop or start the juggler' };
  const link = 'https://en.wikipedia.org/wiki/Siteswap';
  return thing({ ...props, title: 'The juggler', facts, link, rests: 'wall', use: clock.toggle }, [
    createFramedPainting(paintBackdrop, [1.6, 2.3], BRASS),
    group(
      { time: clock.at, metadata: { solid: false }, position: [0, -1.05, 0.06], scale: [0.95, 0.95, 0.2] },
      juggleScene.children,
    ),
  ]);
}

export function createVideoScreen(props: ThingProps): SceneNode {
  const size: Vec2 = [2.56, 1.44];
  const shows = Array.from({ length: VIDEO_FRAME_COUNT }, (_, i) =>
    rasterizePainting(createVoyageFrame(i / VIDEO_FRAME_COUNT), size, 108),
  );
  const facts = { Film: `Voyage, ${VIDEO_FRAME_COUNT} pictures`, 'To use': 'Click it to switch it off or on' };
  const casing = new SolidBuilder().addBox(
    CHARCOAL,
    createCenteredInterval(0, size[0] + 0.08),
    createCenteredInterval(0, size[1] + 0.08),
    [-0.06, -0.004],
  );
  return thing({ ...props, title: 'Video screen', facts, rests: 'wall' }, [
    screen({ name: 'picture', shows, size, fps: 10, position: [0, 0, 0.06] }, casing.toMesh()),
    createWallShadow(size),
  ]);
}

/** The minute hand is a hinge whose angle is added to the time. */
export function createWallClock(props: ThingProps): SceneNode {
  const clock = privateClock({ reading: 3600 * 10 + 60 * 9 });
  const minuteHinge = hinge({ axis: [0, 0, -1] });
  const createHand = (
    name: string,
    material: Material,
    [width, length]: Vec2,
    z: number,
    getDegrees: (t: number) => number,
  ): SceneNode =>
    shape(
      new SolidBuilder().addBox(material, createCenteredInterval(0, width), [-0.06, length], [z, z + 0.006]).toMesh(),
      {
        name,
        rotation: (t) => [0, 0, -getDegrees(t)],
      },
    );
  const marks = new SolidBuilder();
  for (let hour = 0; hour < 12; hour++) {
    const x = Math.sin((hour * Math.PI) / 6);
    const y = Math.cos((hour * Math.PI) / 6);
    const innerRadius = hour % 3 ? 0.33 : 0.28;
    marks.addBeam(CHARCOAL, [innerRadius * x, innerRadius * y, 0.035], [0.38 * x, 0.38 * y, 0.035], 0.02);
  }
  const facts = { 'To set': 'Drag the minute hand round, or click the face for the next hour' };
  return thing({ ...props, title: 'Clock', facts, rests: 'wall', use: clock.set((reading) => reading + 3600) }, [
    shape(cylinder(0.42, 0.04), { material: WHITE, position: [0, 0, 0.02], rotation: [90, 0, 0] }),
    shape(torus(0.42, 0.03, { segments: 40 }), { material: BRASS, position: [0, 0, 0.03], rotation: [90, 0, 0] }),
    marks.toMesh(),
    createHand('hours', CHARCOAL, [0.045, 0.22], 0.048, (t) => clock.at(t) / 120 + minuteHinge.angleAt(t) / 12),
    thing(
      { name: 'setting', hinge: minuteHinge },
      createHand('minutes', CHARCOAL, [0.035, 0.35], 0.056, (t) => clock.at(t) / 10),
    ),
    createHand('seconds', RED, [0.01, 0.36], 0.064, (t) => 6 * clock.at(t)),
  ]);
}
