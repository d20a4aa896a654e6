import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { startStudioServer } from './support/studio.ts';

async function startServer(...args) {
  const workspace = createWorkspace({
    'scene/a.ug': 'include ../shared.ug;',
    'scene/b.txt': 'beside',
    'scene/.env': 'secret',
    'shared.ug': 'v a 0 0 0; w (a a);',
    'secret.txt': 'secret',
    'scene-2/c.txt': 'secret',
  });
  symlinkSync('../secret.txt', workspace.path('scene/link.txt'));
  const { port, origin } = new URL(await startStudioServer(workspace.directory, ...args));
  const sendRequest = async (path, headers = {}, body = undefined) => {
    const [response] = await once(
      request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' }).end(
        body && JSON.stringify(body),
      ),
      'response',
    );
    return { status: response.statusCode, body: await text(response) };
  };
  return {
    workspace,
    origin,
    ask: sendRequest,
    read: (path) => sendRequest(`/api/file?${new URLSearchParams({ path })}`),
  };
}

test('the server rejects a foreign Host or Origin', async () => {
  const { ask: sendRequest, origin } = await startServer('scene/a.ug');
  const foreign = [
    { host: 'example.com' },
    { host: `example.com:${new URL(origin).port}` },
    { origin: 'https://example.com' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ];
  for (const path of ['/', '/api/file?path=scene/a.ug']) {
    expect((await sendRequest(path, { origin })).status).toBe(200);
    for (const headers of foreign) expect((await sendRequest(path, headers)).status).toBe(403);
  }
});

test('the server reads only the source’s directory and the files that the source references', async () => {
  const { ask: sendRequest, read, workspace } = await startServer('scene/a.ug');
  expect([(await read('scene/b.txt')).body, (await read('shared.ug')).status]).toEqual(['beside', 403]);
  await read('scene/a.ug');
  expect((await read('shared.ug')).status).toBe(200);
  for (const path of [
    'secret.txt',
    'scene/../secret.txt',
    workspace.path('secret.txt'),
    'scene/link.txt',
    'scene/.env',
    'scene-2/c.txt',
    '',
  ])
    expect((await read(path)).status).toBe(403);
  for (const path of ['/../../package.json', '/%2e%2e/index.js', '/assets/..%2f..%2findex.js', '//'])
    expect((await sendRequest(path)).status).toBe(404);
});

test('without a source the server serves no user file', async () => {
  expect((await (await startServer()).read('secret.txt')).status).toBe(403);
});

test('the server writes only a file that it has served, for a same-origin request', async () => {
  const { ask: sendRequest, read, workspace, origin } = await startServer('scene/a.ug');
  const save = async (path, headers = { origin }) =>
    (await sendRequest('/api/save', headers, { path, text: 'new' })).status;
  await read('scene/a.ug');
  expect([
    await save('scene/b.txt'),
    await save('scene/new.txt'),
    await save('scene/a.ug', {}),
    await save('scene/a.ug'),
  ]).toEqual([403, 403, 403, 204]);
  expect([workspace.text('scene/a.ug'), workspace.text('scene/b.txt')]).toEqual(['new', 'beside']);
});
