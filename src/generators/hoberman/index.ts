import type { InputFile } from '../../base/files.ts';
import { writeStl } from '../../formats/stl.ts';
import { writeSvg } from '../../formats/svg/write.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { getLastKeyTime, keys, sampler } from '../../math/keyframes.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import type { CopiesNode } from '../../scene/graph/node-types.ts';
import { copies } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { animated, choice, integer, number, optional } from '../../scene/params/params.ts';
import { BASES, Linkage } from './linkage.ts';
import { createArmOutline, createHubMesh, createLinkMesh, createLinkOutline, createPlateOutline } from './parts.ts';

export { type Base, Linkage, type LinkageOptions, type Pin } from './linkage.ts';

/** H in Séquin, "Procedural Modeling", 1994, as a fraction of a leg's length. */
const HUB_SIZE = 0.32492;
const LINK_COLORS = ['#e8384f', '#ffc21a', '#19a974', '#2277dd', '#ff7a1a', '#8a4fd6'];
const HUB_COLOR = '#f4f1ea';

/** Hoberman's expanding rings and spheres. */
export const hoberman = defineGenerator({
  summary: 'A ring or a sphere of scissor links that expands and contracts.',
  params: {
    base: choice(BASES, { doc: 'The polyhedron along whose edges the racks run.' }),
    units: optional(
      integer({
        default: 3,
        min: 1,
        max: 200,
        doc: 'Scissor units per edge, or in a whole ring. Default: 3, or 12 for a ring.',
      }),
    ),
    linkLength: number({ default: 1, min: 0.001, max: 1000, doc: "The length of each of a link's two legs." }),
    ends: choice(['eyes', 'points'], {
      doc: "Links end in eyes with pin holes, or in points as in Séquin's design, which close further.",
    }),
    opening: animated(number({ default: 1, min: 0, max: 1, doc: 'From 0, closed, to 1, open.' }), {
      default: keys({ 0: 1, 2.5: 0, 5: 1 }, 'smooth'),
    }),
  },
  build({ base, units = base === 'ring' ? 12 : 3, linkLength, ends, opening }, { duration: requestedDuration }) {
    const linkage = new Linkage({
      base,
      units,
      linkLength,
      hubSize: HUB_SIZE * linkLength,
      pointed: ends === 'points',
    });
    const { linkCount, hubCount, minRadius, maxRadius, shutRadius } = linkage;
    const getOpening = sampler(opening);
    const duration = getLastKeyTime([opening], requestedDuration);
    const parts = [
      { name: 'link', count: linkCount, mesh: createLinkMesh(linkage), getPlacement: linkage.linkAt },
      ...(hubCount > 0
        ? [{ name: 'hub', count: hubCount, mesh: createHubMesh(linkage), getPlacement: linkage.hubAt }]
        : []),
    ];
    // As in the toy, each great circle has a colour of its own. The two links of a ring's cross differ.
    const planes: string[] = [];
    const linkColors = Array.from({ length: linkCount }, (_, link) => {
      const [x, y, z, w] = linkage.linkAt(link - (link % 2), 1).rotation;
      const normal = [x * z + w * y, y * z - w * x, 0.5 - x * x - y * y];
      const plane =
        base === 'ring'
          ? String(link % 2)
          : normal.flatMap((a) => normal.map((b) => Math.round(99 * a * b) + 0)).join();
      return LINK_COLORS[
        (planes.includes(plane) ? planes.indexOf(plane) : planes.push(plane) - 1) % LINK_COLORS.length
      ];
    });
    const createPartNode = ({
      name,
      count,
      mesh,
      getPlacement,
    }: {
      name: string;
      count: number;
      mesh: Mesh;
      getPlacement: (i: number, opening: number) => Placement;
    }): CopiesNode =>
      copies(mesh, { name, count, roughness: 0.35 }, (pose, i, t) => {
        const { position, rotation } = getPlacement.call(linkage, i, getOpening(t));
        pose
          .position(...position)
          .quaternion(...rotation)
          .color(name === 'link' ? linkColors[i] : HUB_COLOR);
      });
    const hasArms = hubCount > 0 && ends === 'eyes';
    const outlines = [
      { name: 'link', count: linkCount, rings: createLinkOutline(linkage) },
      { name: 'hub plate', count: hubCount, rings: createPlateOutline(linkage, hasArms) },
      { name: 'hub arm', count: hasArms ? 4 * hubCount : 0, rings: createArmOutline(linkage) },
    ]
      .filter(({ count }) => count > 0)
      .map(({ name, count, rings }, i) => ({ name: `${name} x ${count}`, rings, offsetX: i * linkLength }));
    const outputs = {
      '.parts.stl': (): InputFile[] =>
        parts.map(({ name, count, mesh }) => ({ path: `-${name}-x${count}`, bytes: writeStl(mesh) })),
      '.svg': (): string =>
        writeSvg(
          outlines.map(({ name, rings, offsetX }) => ({
            name,
            rings: rings.map((ring) => ring.flatMap(([x, y]) => [x + offsetX, y])),
          })),
          {
            title: outlines.map(({ name }) => name).join(', '),
            labels: outlines.map(({ name, offsetX }) => ({
              text: name,
              position: [offsetX + 0.15 * linkLength, -1.2 * linkLength],
              size: 0.07 * linkLength,
            })),
            unit: 'mm',
          },
        ),
    };
    const loops = duration > 0 && getOpening(0) === getOpening(duration);
    return scene(
      { duration, loops, outputs, report: { links: linkCount, hubs: hubCount, minRadius, maxRadius, shutRadius } },
      parts.map(createPartNode),
    );
  },
});

export default hoberman;
