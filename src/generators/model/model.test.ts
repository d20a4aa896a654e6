import { Document, NodeIO } from '@gltf-transform/core';
import { boundsOf, toMesh } from 'kineform';
import { model } from 'kineform/model';
import { expect, test } from 'vitest';

/** One triangle, which "walk" moves to x = 1 in one second, and an unnamed animation to x = 5 in two. */
async function createGlbWithTwoAnimations() {
  const document = new Document();
  const buffer = document.createBuffer();
  const createAccessor = (type, ...values) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const triangle = document
    .createPrimitive()
    .setAttribute('POSITION', createAccessor('VEC3', 0, 0, 0, 1, 0, 0, 0, 1, 0));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(triangle));
  document.createScene().addChild(node);
  for (const [name, seconds, x] of [
    ['walk', 1, 1],
    ['', 2, 5],
  ]) {
    const sampler = document
      .createAnimationSampler()
      .setInput(createAccessor('SCALAR', 0, seconds))
      .setOutput(createAccessor('VEC3', 0, 0, 0, x, 0, 0));
    const channel = document
      .createAnimationChannel()
      .setTargetNode(node)
      .setTargetPath('translation')
      .setSampler(sampler);
    document.createAnimation(name).addSampler(sampler).addChannel(channel);
  }
  return { path: 'fox.glb', bytes: await new NodeIO().writeBinary(document) };
}

test.each([
  [undefined, 1, 1, [expect.stringMatching(/--animation.*"2"/)]],
  ['walk', 1, 1, []],
  ['2', 2, 5, []],
])('the animation %s lasts %d s and ends at x = %d', async (animation, duration, x, expectedNotices) => {
  const notices = [];
  const result = await model(
    { file: await createGlbWithTwoAnimations(), animation },
    { notice: (text) => notices.push(text) },
  );
  expect([result.duration, boundsOf(toMesh(result, duration)).min[0], notices]).toEqual([duration, x, expectedNotices]);
});

test("an unknown animation is rejected with a list of the file's animations", async () => {
  await expect(model({ file: await createGlbWithTwoAnimations(), animation: 'gallop' })).rejects.toThrow(
    /"gallop".*walk, 2/s,
  );
  await expect(model({ animation: 'walk' })).rejects.toThrow('no animations');
});
