import type { Vec3 } from '../../../math/vec3.ts';
import type { JsonRecord } from '../../../scene/graph/json.ts';
import type { Child, Scene } from '../../../scene/graph/node-types.ts';
import { group } from '../../../scene/graph/nodes.ts';
import type { ThingProps } from '../../../world/interaction/thing.ts';
import { createWorldScene } from '../../../world/world-scene.ts';
import { createDoor, createDoorFrame, createPortal } from './doors.ts';
import { OfficeFire } from './fire.ts';
import {
  BOOK_THICKNESS,
  createBench,
  createBook,
  createBookcase,
  createDesk,
  createDeskLamp,
  createOfficeChair,
  createPottedPlant,
  DESK_HEIGHT,
} from './furniture.ts';
import { createSign } from './lettering.ts';
import { createLift } from './lift.ts';
import { BRASS, CHARCOAL, LEAF, OAK, RED, TEAL, WHITE, YELLOW } from './materials.ts';
import { paintArcs, paintDiscs, paintHills, paintJulia, paintRibbons } from './paintings.ts';
import { ARCH, DOORS, ROOMS, SLAB_THICKNESS, STOREY_HEIGHT } from './plan.ts';
import { createRoomNode, createStairAndBalustrade } from './rooms.ts';
import {
  createColorCube,
  createCubogear,
  createGimbals,
  createHingebug,
  createHobermanSculpture,
} from './sculptures.ts';
import { createTourCamera, START_STANCE, TOUR_SECONDS } from './tour.ts';
import { createJugglingPicture, createPicture, createVideoScreen, createWallClock } from './wall-objects.ts';

/** Options of `gallery`. */
export interface GalleryOptions {
  /** Whether the fire is burning at time 0. */
  readonly fire?: boolean;
  /** Whether the scene starts in the heat view. */
  readonly heatView?: boolean;
}

/** The name and transform of an object. At a yaw of 0 it faces +Z. */
function createProps(name: string, position: Vec3, yawDegrees = 0, extraProps: ThingProps = {}): ThingProps {
  return { name, position, rotation: [0, yawDegrees, 0], ...extraProps };
}

function createBookProps(
  name: string,
  position: Vec3,
  yawDegrees: number,
  title: string,
  Author: string,
  Year: number,
): ThingProps {
  const link = `https://en.wikipedia.org/wiki/${title.replaceAll(' ', '_')}`;
  return createProps(name, position, yawDegrees, { title, facts: { Author, Year }, link });
}

async function createHall(fire: OfficeFire): Promise<Child> {
  return [
    createStairAndBalustrade(),
    group({ name: 'signs', cell: 'hall' }, [
      createSign('KINEFORM', 0.42, CHARCOAL, { position: [0.9, 6.3, 0.105] }),
      createSign('GALLERY', 0.2, CHARCOAL, { position: [0.9, 5.8, 0.105] }),
      createSign('SALON', 0.13, CHARCOAL, { position: [-2.2, 3, 0.105] }),
      createSign('OFFICE', 0.13, CHARCOAL, { position: [2.9, 2.6, 0.105] }),
      createSign('LIBRARY', 0.13, CHARCOAL, { position: [3.9, STOREY_HEIGHT + 2.6, 0.105] }),
    ]),
    await createHobermanSculpture(
      createProps('sphere', [-1.4, 0, 4.9], 35, { cell: 'hall' }),
      2 * STOREY_HEIGHT - SLAB_THICKNESS,
    ),
    createCubogear(createProps('cubogear', [4.05, 0, 6.4], -30)),
    createHingebug(createProps('hingebug', [-0.65, 0, 7], 15)),
    createColorCube(createProps('colour cube', [1.85, 0, 3.7], 0)),
    createPicture(createProps('arcs', [5.9, 2.5, 5.4], -90, { title: 'Arcs' }), paintArcs, [4, 3], OAK),
    createPicture(createProps('hills', [0.9, 1.65, 0.1], 0, { title: 'Hills at dusk' }), paintHills, [1.6, 1.1]),
    createPicture(createProps('discs', [-5.9, 4.3, 5], 90, { title: 'Discs' }), paintDiscs, [1.5, 1.9], OAK),
    createPicture(createProps('ribbons', [0, 2.6, 10.9], 180, { title: 'Ribbons' }), paintRibbons, [2.6, 3], OAK),
    createPicture(
      createProps('large hills', [-5.9, 2.9, 8.9], 90, { title: 'Hills, later' }),
      paintHills,
      [2.6, 1.6],
      OAK,
    ),
    createWallClock(createProps('clock', [-4.75, 1.85, 0.1])),
    createBench(createProps('hall bench', [5.3, 0, 4.6], -90)),
    createPottedPlant(createProps('hall plant', [-4.1, 0, 3.3])),
    [-1, 1].map((side) =>
      createPottedPlant(createProps(side < 0 ? 'west plant' : 'east plant', [5.1 * side, 0, 10.1])),
    ),
    fire.createStation('hall', createProps('', [4.7, 0, 0.1])),
  ];
}

async function createSalon(fire: OfficeFire): Promise<Child> {
  const link = 'https://en.wikipedia.org/wiki/Julia_set';
  return [
    await createJugglingPicture(createProps('juggling picture', [-2.2, 1.65, -6.9])),
    createPicture(
      createProps('julia', [-4.6, 1.65, -6.9], 0, { title: 'Julia set', facts: { c: '-0.76 + 0.16i' }, link }),
      paintJulia,
      [1.5, 1],
      BRASS,
    ),
    createPicture(
      createProps('small discs', [-0.1, 1.65, -6.9], 0, { title: 'Study for Discs' }),
      paintDiscs,
      [0.8, 1],
      BRASS,
    ),
    createPicture(
      createProps('small hills', [0.9, 1.65, -2.1], -90, { title: 'Study for Hills at dusk' }),
      paintHills,
      [1.8, 1],
      BRASS,
    ),
    createVideoScreen(createProps('screen', [-5.9, 1.7, -3.9], 90)),
    createBench(createProps('salon bench', [-3.7, 0, -3.9], 90)),
    fire.createStation('salon', createProps('', [-5.9, 0, -1.2], 90)),
  ];
}

function createOffice(fire: OfficeFire): Child {
  return [
    createDesk(createProps('desk', [3.7, 0, -4])),
    createOfficeChair(createProps('chair', [3.6, 0, -5], 15)),
    createDeskLamp(createProps('lamp', [4.35, DESK_HEIGHT, -4.2])),
    createBook(createBookProps('red book', [3.1, 0, -2.7], 25, 'Flatland', 'Edwin A. Abbott', 1884), RED),
    createBook(
      createBookProps('green book', [3.15, DESK_HEIGHT, -4.1], -12, 'On Growth and Form', 'D’Arcy Thompson', 1917),
      LEAF,
    ),
    createBookcase(createProps('office bookcase', [5.68, 0, -2.2], -90)),
    createPicture(
      createProps('small ribbons', [3.6, 1.85, -6.9], 0, { title: 'Study for Ribbons' }),
      paintRibbons,
      [1.1, 1.1],
      WHITE,
    ),
    createPottedPlant(createProps('office plant', [5.2, 0, -6.2])),
    fire.createBasket([5.05, 0, -4]),
    fire.createStation('office', createProps('', [1.1, 0, -2.6], 90)),
  ];
}

function createLibrary(fire: OfficeFire): Child {
  const tableHeight = STOREY_HEIGHT + DESK_HEIGHT;
  return [
    [-3.6, 0, 3.6].map((x, i) => createBookcase(createProps(`bookcase ${i + 1}`, [x, STOREY_HEIGHT, -6.68]))),
    createDesk(createProps('table', [-1.8, STOREY_HEIGHT, -3.6], 0, { title: 'Reading table' }), [2.6, 1.1]),
    [-1, 1].map((side) =>
      createOfficeChair(
        createProps(side < 0 ? 'west chair' : 'east chair', [-1.8 + 0.6 * side, STOREY_HEIGHT, -4.6], -20 * side),
      ),
    ),
    createDeskLamp(createProps('reading lamp', [-2.8, tableHeight, -3.6])),
    createBook(
      createBookProps('blue book', [-1.4, tableHeight, -3.5], 10, 'Kunstformen der Natur', 'Ernst Haeckel', 1904),
      TEAL,
    ),
    createBook(
      createBookProps(
        'yellow book',
        [-1.4, tableHeight + BOOK_THICKNESS, -3.5],
        -15,
        'Micrographia',
        'Robert Hooke',
        1665,
      ),
      YELLOW,
    ),
    createGimbals(createProps('gimbals', [2, STOREY_HEIGHT, -3.8], 30)),
    createPicture(
      createProps('small arcs', [-5.9, STOREY_HEIGHT + 1.7, -3.5], 90, { title: 'Study for Arcs' }),
      paintArcs,
      [2.4, 1.2],
      WHITE,
    ),
    createPottedPlant(createProps('library plant', [-5.1, STOREY_HEIGHT, -0.9])),
    fire.createStation('library', createProps('', [5.9, STOREY_HEIGHT, -3.5], -90)),
  ];
}

/**
 * Creates a small gallery with the objects of R. Keller, "Interactive Kinematic Objects in Virtual Environments"
 * (1997). Its camera follows a tour, and its report has the smoke and temperature of each room.
 */
export async function gallery(options: GalleryOptions = {}): Promise<Scene> {
  const doorways = [
    { nodes: [createDoorFrame(ARCH)], portals: [createPortal(ARCH)] },
    ...DOORS.map(createDoor),
    createLift(),
  ];
  const cells = ROOMS.map(({ name, min, max }) => ({ name, min, max }));
  const roster = ROOMS.flatMap(({ name, occupant }) => (occupant ? [{ name, facts: { Occupant: occupant } }] : []));
  const building = { cells, roster, portals: doorways.flatMap(({ portals }) => portals), start: START_STANCE };
  const fire = new OfficeFire(building, options);
  const report = (t: number): JsonRecord => {
    const getValuesByRoom = (key: 'smoke' | 'temperature'): JsonRecord =>
      Object.fromEntries(cells.map(({ name }) => [name, Number(fire.air.at(t, name)[key].toFixed(2))]));
    return { smoke: getValuesByRoom('smoke'), temperature: getValuesByRoom('temperature') };
  };
  return createWorldScene({ duration: TOUR_SECONDS, building, listeners: [fire.air], report }, [
    ROOMS.map((room) => createRoomNode(room, fire.tintSurface)),
    doorways.map(({ nodes }) => nodes),
    await createHall(fire),
    await createSalon(fire),
    createOffice(fire),
    createLibrary(fire),
    fire.createSmoke(),
    createTourCamera(),
  ]);
}
