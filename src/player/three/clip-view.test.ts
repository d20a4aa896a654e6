import * as k from 'kineform';
import { createView, fromBufferGeometry, toBufferGeometry } from 'kineform/three';
import { Matrix4, Raycaster, TorusGeometry, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { ANIMATION_CASES } from '../../../test/support/animation-cases.ts';
import { getClipPoints, getHausdorffDistance } from '../../../test/support/replay.ts';

/** The vertices that three.js would draw. */
function getDrawnPoints(view) {
  view.updateMatrixWorld(true);
  return view.children
    .filter(({ visible, geometry }) => visible && geometry)
    .flatMap((object) =>
      Array.from({ length: object.isInstancedMesh ? object.count : 1 }, (_, i) => {
        const matrix = new Matrix4();
        if (object.isInstancedMesh) object.getMatrixAt(i, matrix);
        const points = [...new Set(object.geometry.index.array)].map((index) =>
          object.getVertexPosition(index, new Vector3()).applyMatrix4(matrix),
        );
        for (const point of points) expect(object.boundingSphere.distanceToPoint(point)).toBeLessThan(1e-5);
        return points.flatMap((point) => point.applyMatrix4(object.matrixWorld).toArray());
      }),
    );
}

test.each(Object.entries(ANIMATION_CASES))(
  '%s is drawn at the clip’s positions, inside its bounding sphere',
  (_, createScene) => {
    const view = createView(createScene());
    const clip = k.compile(createScene());
    for (const t of [0.9, 0.1, 0.55, 0]) {
      view.seek(t);
      expect(getHausdorffDistance(getDrawnPoints(view), getClipPoints(clip, t), 1e-3)).toBeLessThan(1e-4);
    }
  },
);

test('copies, and shapes that differ only in colour, are one instanced mesh each', () => {
  const ball = k.sphere();
  const view = createView([
    k.copies(k.box(), { count: 100_000 }, (pose, i, t) => pose.position(i, t, 0)),
    Array.from({ length: 50 }, (_, i) => k.shape(ball, { position: [i, 0, 0], color: [i / 49, 0, 0] })),
  ]);
  expect(view.children.map(({ count }) => count)).toEqual([100_000, 50]);
  expect([view.children[1].instanceColor.getX(49), view.children[1].material.color.r]).toEqual([1, 1]);
});

test('a seek uploads only what has changed', () => {
  const view = createView(
    k.scene({ duration: 4 }, [k.sphere(), k.shape(k.box(), { position: k.keys({ 0: [0, 0, 0], 1: [1, 0, 0] }) })]),
  );
  const getVersions = () =>
    view.children.flatMap(({ instanceMatrix, geometry }) => [
      instanceMatrix.version,
      geometry.attributes.position.version,
    ]);
  const countUploads = (t) => {
    const before = getVersions();
    view.seek(t);
    return getVersions().map((version, i) => version - before[i]);
  };
  expect([countUploads(2), countUploads(3)]).toEqual([
    [0, 0, 1, 0],
    [0, 0, 0, 0],
  ]);
});

test('picking returns the current node and instance, under the view’s transform', () => {
  const view = createView(
    k.group(
      { name: 'row' },
      k.copies(k.box(0.5), { count: 9 }, (pose, i, t) =>
        pose
          .position(i + t, 0, 0)
          .scale(i % 2 ? -1 : 1)
          .visible(i > 0),
      ),
    ),
  );
  view.position.y = 5;
  const pick = (t, x) => {
    view.seek(t);
    return view.pick(new Raycaster(new Vector3(x, 5, 9), new Vector3(0, 0, -1)));
  };
  expect([pick(0, 4), pick(1, 4), pick(0, 0)]).toMatchObject([
    { name: 'row', path: 'row/#1', copy: 4, distance: 8.75 },
    { copy: 3 },
    undefined,
  ]);
});

test('an anchor follows its node, and dispose frees everything', () => {
  const view = createView(k.shape(k.box(), { name: 'hand', position: (t) => [t, 0, 0] }));
  const { geometry, material } = view.children[0];
  const anchor = view.anchor('hand');
  const disposed = [];
  for (const resource of [geometry, material, view.children[0]])
    resource.addEventListener('dispose', () => disposed.push(resource));
  view.seek(2);
  expect(anchor.getWorldPosition(new Vector3()).x).toBe(2);
  view.dispose();
  expect(disposed).toHaveLength(3);
});

test('a mesh round-trips through BufferGeometry', () => {
  const torus = k.welded(fromBufferGeometry(new TorusGeometry(2, 1, 32, 64)));
  const roundTripped = k.welded(fromBufferGeometry(toBufferGeometry(torus)));
  expect(k.topologyOf(roundTripped)).toMatchObject({ closed: true, genus: 1, vertices: 32 * 64 });
  expect(k.volumeOf(roundTripped) / (4 * Math.PI ** 2)).toBeCloseTo(1, 1);
});
