import { cylinder, sphere } from '../../../geometry/primitives/primitives.ts';
import { revolve } from '../../../geometry/primitives/revolve.ts';
import { createCenteredInterval, SolidBuilder } from '../../../geometry/primitives/solid-builder.ts';
import { type Color, mixColors } from '../../../math/color.ts';
import { getUnitCirclePoint, wrap } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { copies, group, shape } from '../../../scene/graph/nodes.ts';
import { type SimulatedAir, simulateAir } from '../../../world/air/air.ts';
import {
  heatColor,
  normalizeSmoke,
  normalizeTemperature,
  sampleHeatColors,
  smokeLayers,
} from '../../../world/air/display.ts';
import type { Building } from '../../../world/building.ts';
import { glide } from '../../../world/interaction/clocks.ts';
import { type State, state } from '../../../world/interaction/state.ts';
import { type ThingProps, thing } from '../../../world/interaction/thing.ts';
import { createSign } from './lettering.ts';
import { CHARCOAL, createBlobShadow, RED, STEEL, WHITE } from './materials.ts';
import { getInteriorBounds, ROOMS } from './plan.ts';

const FLAME_COUNT = 14;
const SMOKE_PUFF_COUNT = 26;
const SOOT_COLOR = '#4c4946';

/** The fire in the office's wastepaper basket, and the visualisation of its smoke and heat. */
export class OfficeFire {
  readonly air: SimulatedAir;
  private readonly burning: State<boolean>;
  private readonly heatView: State<boolean>;

  constructor(building: Building, { fire = false, heatView = false }) {
    this.burning = state(fire);
    this.heatView = state(heatView);
    this.air = simulateAir(building, { fires: [{ cell: 'office', burning: this.burning.at, heat: 800 }] });
  }

  /** Smoke darkens a room's surfaces. In the heat view they are coloured by temperature. */
  readonly tintSurface = (t: number, room: string, color: Color, isEmissive: boolean): Color => {
    const { smoke, temperature } = this.air.at(t, room);
    if (this.heatView.at(t))
      return isEmissive ? heatColor(temperature) : mixColors('black', heatColor(temperature), 0.8);
    return smoke > 1e-3 ? mixColors(color, SOOT_COLOR, 0.7 * normalizeSmoke(smoke)) : color;
  };

  createSmoke(): SceneNode {
    const cells = ROOMS.map((room) => ({ name: room.name, ...getInteriorBounds(room) }));
    return group({ name: 'air', visible: (t) => !this.heatView.at(t) }, smokeLayers(cells, this.air));
  }

  createBasket(position: Vec3): SceneNode {
    const getFireScale = glide(this.burning, 1.2);
    const flameMesh = revolve(
      [
        [0, 0],
        [0.07, 0.06],
        [0.085, 0.16],
        [0.045, 0.34],
        [0, 0.6],
      ],
      { segments: 8 },
    );
    /** The normalised age of a looping particle. It is constant while the fire is out. */
    const getParticleAge = (i: number, count: number, seconds: number, t: number): number =>
      wrap((getFireScale(t) > 0 ? t / seconds : 0) + i / count, 1);
    const flames = ['#ff5a14', '#ffc83c'].map((emissive, layerIndex) =>
      copies(
        flameMesh,
        { count: FLAME_COUNT, color: 'black', emissive, opacity: layerIndex ? 0.8 : 0.55 },
        (pose, i, t) => {
          const age = getParticleAge(i, FLAME_COUNT, 0.7, t);
          const [x, z] = getUnitCirclePoint(137.5 * i);
          const radius = (layerIndex ? 0.07 : 0.13) * (1 - 0.6 * age);
          const particleScale = Math.sin(Math.PI * age) * (layerIndex ? 0.7 : 1);
          pose
            .position(radius * x, age * (layerIndex ? 0.15 : 0.4), radius * z)
            .scale(particleScale + 0.01, 1.3 * particleScale + 0.01, particleScale + 0.01);
        },
      ),
    );
    const plume = copies(
      sphere(1, { segments: 12 }),
      {
        count: SMOKE_PUFF_COUNT,
        color: 'black',
        emissive: SOOT_COLOR,
        roughness: 1,
        opacity: 0.13,
        doubleSided: false,
      },
      (pose, i, t) => {
        const age = getParticleAge(i, SMOKE_PUFF_COUNT, 3, t);
        const [x, z] = getUnitCirclePoint(137.5 * i);
        const particleScale = 0.01 + (0.1 + 0.4 * age) * Math.min(1, 8 * age, 6 * (1 - age));
        pose.position(0.25 * age * x, 0.6 + 2 * age, 0.25 * age * z).scale(particleScale);
      },
    );
    const facts = { 'To use': 'Click it to start a fire, or to put one out' };
    return thing(
      {
        name: 'basket',
        cell: 'office',
        title: 'Wastepaper basket',
        facts,
        position,
        use: this.burning.set((wasOn) => !wasOn),
      },
      [
        new SolidBuilder()
          .addLathe(
            STEEL,
            [0, 0, 0],
            [
              [0.15, 0],
              [0.21, 0.42],
              [0.195, 0.42],
              [0.19, 0.34],
            ],
            20,
          )
          .toMesh(),
        [0, 1, 2, 3].map((i) =>
          shape(sphere(0.075, { segments: 5 }), {
            material: WHITE,
            position: [0.1 * Math.cos(1.6 * i), 0.39, 0.1 * Math.sin(1.6 * i)],
          }),
        ),
        createSign('FIRE', 0.045, RED, { position: [0, 0.26, 0.2] }),
        createBlobShadow([0.6, 0.6]),
        group(
          {
            name: 'flames',
            position: [0, 0.36, 0],
            scale: (t) => Math.max(0.01, getFireScale(t)),
            visible: (t) => getFireScale(t) > 0,
            metadata: { solid: false },
          },
          [plume, flames],
        ),
      ],
    );
  }

  /** Creates a wall-mounted air gauge, which toggles the heat view, with an extinguisher below it. */
  createStation(room: string, props: ThingProps): SceneNode {
    const { air, heatView } = this;
    const createDial = (
      label: string,
      x: number,
      getReading: (t: number) => number,
      getColor: (fraction: number) => Color,
    ): SceneNode => {
      const scaleBuilder = new SolidBuilder();
      for (let i = 0; i <= 8; i++) {
        const [dx, dy] = getUnitCirclePoint(210 - 30 * i);
        const color = getColor(i / 8);
        scaleBuilder.addBeam(
          { color, emissive: color },
          [0.075 * dx, 0.075 * dy, 0.03],
          [0.1 * dx, 0.1 * dy, 0.03],
          0.018,
        );
      }
      return group({ name: label.toLowerCase(), position: [x, 0.03, 0] }, [
        shape(cylinder(0.115, 0.01, { segments: 24 }), {
          material: WHITE,
          position: [0, 0, 0.03],
          rotation: [90, 0, 0],
        }),
        scaleBuilder.toMesh(),
        shape(
          new SolidBuilder().addBox(CHARCOAL, createCenteredInterval(0, 0.01), [-0.02, 0.09], [0.04, 0.046]).toMesh(),
          {
            name: 'needle',
            rotation: (t) => [0, 0, 120 - 240 * getReading(t)],
          },
        ),
        createSign(label, 0.03, WHITE, { position: [0, -0.155, 0.028] }),
      ]);
    };
    const gauge = thing(
      {
        ...{ name: 'gauge', title: 'Air gauge', position: [0, 1.55, 0], use: heatView.set((wasOn) => !wasOn) },
        facts: { Shows: 'This room’s smoke and heat', 'To use': 'Click it to switch the heat view on or off' },
      },
      [
        new SolidBuilder()
          .addBox(CHARCOAL, createCenteredInterval(0, 0.54), createCenteredInterval(0, 0.36), [0, 0.025])
          .toMesh(),
        createDial(
          'SMOKE',
          -0.13,
          (t) => normalizeSmoke(air.at(t, room).smoke),
          (fraction) => mixColors('#b8b8b8', 'black', fraction),
        ),
        createDial('HEAT', 0.13, (t) => normalizeTemperature(air.at(t, room).temperature), sampleHeatColors),
      ],
    );
    const bottle = new SolidBuilder().addLathe(
      RED,
      [0, 0.55, 0.09],
      [
        [0.075, 0],
        [0.075, 0.36],
        [0.055, 0.41],
        [0.02, 0.44],
      ],
      16,
    );
    bottle.addLathe(
      WHITE,
      [0, 0.68, 0.09],
      [
        [0.077, 0],
        [0.077, 0.12],
      ],
      16,
    );
    bottle
      .addBeam(CHARCOAL, [0, 0.98, 0.09], [0, 1.04, 0.09], 0.035)
      .addBeam(CHARCOAL, [-0.03, 1.04, 0.09], [0.1, 1.07, 0.09], 0.018);
    bottle
      .addBeam(CHARCOAL, [0, 1.01, 0.09], [-0.1, 0.97, 0.09], 0.018)
      .addBeam(CHARCOAL, [-0.1, 0.97, 0.09], [-0.1, 0.7, 0.09], 0.018);
    const facts = { 'To use': 'Click it to put the fire out' };
    return group({ name: `${room} station`, cell: room, position: props.position, rotation: props.rotation }, [
      gauge,
      thing({ name: 'extinguisher', title: 'Extinguisher', facts, use: this.burning.set(false) }, bottle.toMesh()),
    ]);
  }
}
