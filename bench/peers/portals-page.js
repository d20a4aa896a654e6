// Runs in Chromium: one furnished building, drawn along a walk by Kineform and by plain three.js.
import * as THREE from 'three';
import { SolidBuilder } from '../../dist/geometry/primitives/solid-builder.js';
import * as k from '../../dist/index.js';
import { createView, toBufferGeometry } from '../../dist/player/three/index.js';
import { Walk, walkable } from '../../dist/world/index.js';

const FLOORS = 5;
const CORRIDORS = 3;
const ROOMS = 10;
const PIECES = 10;
const WIDTH = 4;
const DEPTH = 5;
const HEIGHT = 3;
const CORRIDOR = 2;
const PITCH = 2 * DEPTH + CORRIDOR;
const IMAGE_WIDTH = 480;
const IMAGE_HEIGHT = 270;
const FRAMES = 12;

/** An office with a doorway to the corridor at z = 0, and its half of that corridor. */
function createOffice() {
  const material = {};
  const tall = [0, HEIGHT - 0.1];
  const deep = [0, DEPTH];
  return new SolidBuilder()
    .addBox(material, [0, WIDTH], [-0.1, 0], [-CORRIDOR / 2, DEPTH])
    .addBox(material, [0, 0.1], tall, deep)
    .addBox(material, [0, WIDTH], tall, [DEPTH - 0.1, DEPTH])
    .addBox(material, [0, 1.5], tall, [0, 0.1])
    .addBox(material, [2.5, WIDTH], tall, [0, 0.1])
    .addBox(material, [1.5, 2.5], [2.1, tall[1]], [0, 0.1])
    .toMesh();
}

/** Each object as a mesh, a colour, a position and a yaw. None declares a cell. */
function createObjects() {
  const room = createOffice();
  const random = k.createRandom(1);
  const furniture = [0, 1, 2, 3, 4].map((i) =>
    k.surface(
      (u, v) => {
        const radius = 0.25 * Math.sin(Math.PI * v) * (1 + 0.3 * Math.sin((4 + 2 * i) * Math.PI * v)) + 0.02;
        return [radius * Math.sin(2 * Math.PI * u), v, radius * Math.cos(2 * Math.PI * u)];
      },
      { columns: 25, rows: 20 },
    ),
  );
  const long = ROOMS * WIDTH;
  const wide = CORRIDORS * PITCH;
  const high = FLOORS * HEIGHT;
  const shell = new SolidBuilder().addBox({}, [0, long], [high - 0.1, high], [0, wide]);
  for (const x of [-0.1, long]) shell.addBox({}, [x, x + 0.1], [0, high], [0, wide]);
  const allObjects = [{ mesh: shell.toMesh(), color: '#ccccbb', position: [0, 0, 0], turn: 0 }];
  for (let i = 0; i < FLOORS * CORRIDORS * ROOMS * 2; i++) {
    const side = i & 1 ? -1 : 1;
    const column = (i >> 1) % ROOMS;
    const row = Math.floor(i / 2 / ROOMS);
    const corner = [
      (column + (i & 1)) * WIDTH,
      Math.floor(row / CORRIDORS) * HEIGHT,
      ((row % CORRIDORS) + 0.5) * PITCH + side,
    ];
    allObjects.push({ mesh: room, color: '#ccccbb', position: corner, turn: 180 * (i & 1) });
    for (let piece = 0; piece < PIECES; piece++) {
      const position = [corner[0] + side * (0.5 + 3 * random()), corner[1], corner[2] + side * (1.8 + 2.7 * random())];
      allObjects.push({ mesh: furniture[piece % 5], color: '#cc6644', position, turn: 0 });
    }
  }
  return allObjects;
}

/** Camera poses along the central corridor of the central floor, and then into an office and around it. */
function listCameraPoses(clip) {
  const walk = new Walk(clip);
  walk.place({ position: [1, 2 * HEIGHT, 1.5 * PITCH], heading: -90 });
  const strides = [
    ...Array(19).fill({ forward: 1 }),
    { turn: 90 },
    { forward: 1 },
    { forward: 0.6 },
    { turn: 90 },
    { turn: 90 },
  ];
  const states = strides.map((stride) => walk.step(0, { seconds: 0.5, ...stride }));
  return states.filter((_, i) => i % 2 === 1).slice(0, FRAMES);
}

const allObjects = createObjects();
const shapes = allObjects.map(({ mesh, color, position, turn }) =>
  k.shape(mesh, { color, position, rotation: [0, turn, 0], roughness: 1 }),
);
const startTime = performance.now();
const clip = k.compile(walkable(k.scene(shapes)));
const setUpMilliseconds = performance.now() - startTime;
const view = createView(clip);
const poses = listCameraPoses(clip);

const renderer = new THREE.WebGLRenderer();
renderer.setSize(IMAGE_WIDTH, IMAGE_HEIGHT);
const camera = new THREE.PerspectiveCamera(62, IMAGE_WIDTH / IMAGE_HEIGHT, 0.05, 200);
const createLitScene = () =>
  new THREE.Scene().add(new THREE.HemisphereLight('white', 'black', 3).translateX(0.7).translateZ(0.3));
const ours = createLitScene().add(view);
const theirs = createLitScene();
const cache = new Map();

for (const { mesh, color, position, turn } of allObjects) {
  const object = new THREE.Mesh(
    cache.getOrInsertComputed(mesh, () => toBufferGeometry(mesh)),
    cache.getOrInsertComputed(color, () => new THREE.MeshStandardMaterial({ color, side: THREE.FrontSide })),
  );
  object.position.fromArray(position);
  object.rotateY(THREE.MathUtils.degToRad(turn)).updateMatrix();
  object.matrixAutoUpdate = false;
  theirs.add(object);
}
theirs.updateMatrixWorld();
theirs.matrixWorldAutoUpdate = false;

const images = {};

/** Draws the walk, waiting for each image, and returns the mean triangle count of a frame. */
function draw(side) {
  const gl = renderer.getContext();
  let triangles = 0;
  images[side] = poses.map(({ eye, heading }) => {
    const pixels = new Uint8Array(4 * IMAGE_WIDTH * IMAGE_HEIGHT);
    camera.position.fromArray(eye);
    camera.rotation.y = THREE.MathUtils.degToRad(heading);
    if (side === 'ours') view.seekFrom(0, camera);
    renderer.render(side === 'ours' ? ours : theirs, camera);
    gl.readPixels(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    triangles += renderer.info.render.triangles;
    return pixels;
  });
  return triangles / poses.length;
}

function summarize() {
  const differing = images.ours.map(
    (pixels, i) =>
      pixels.filter((value, offset) => Math.abs(value - images.theirs[i][offset]) > 24).length / pixels.length,
  );
  const polygons = allObjects.reduce((sum, { mesh }) => sum + k.faceCountOf(mesh), 0);
  return { differing: Math.max(...differing), polygons, setUpMilliseconds, ...clip.scene.reportAt(0) };
}

globalThis.portals = { draw, summary: summarize };
