import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { unwatchFile, watchFile } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import sirv from 'sirv';
import { InputError, isInputError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { decodeText } from '../base/text.ts';
import { expandPresets, rewritePaths } from '../catalog/build.ts';
import type { Job } from '../catalog/preset.ts';
import { type SaveRequest, SERVER_META, type ServerInfo } from '../catalog/server-protocol.ts';
import { getSourceName, isBuiltIn } from '../catalog/sources.ts';
import { escapeHtml } from '../player/page-builder.ts';
import { bundlePackage } from './bundle.ts';
import { readInput, writeAtomically } from './disk.ts';
import { FileAccessPolicy } from './file-access-policy.ts';
import { NodeHost } from './host.ts';
import { getStudioDirectory } from './prebuilt.ts';

const DEFAULT_PORT = 5710;
const WATCH_INTERVAL_MILLISECONDS = 200;
const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*(\/[\w-][\w.-]*)*$/;

export interface StudioOptions {
  /** The job to open. Without it the studio starts in its gallery, and no user file is served. */
  readonly job?: Job;
  readonly port?: number;
  readonly host?: NodeHost;
}

function sendResponse(
  response: ServerResponse,
  status: number,
  body: string | Uint8Array = '',
  type = 'text/plain; charset=utf-8',
): void {
  response.writeHead(status, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(body);
}

/** Guards against cross-site requests and DNS rebinding. */
function isSameOriginRequest({ headers, socket }: IncomingMessage): boolean {
  const hosts = ['localhost', '127.0.0.1'].map((name) => `${name}:${socket.localPort}`);
  const isNavigation = headers['sec-fetch-mode'] === 'navigate' && headers['sec-fetch-dest'] === 'document';
  const isSameSite = [undefined, 'none', 'same-origin'].includes(headers['sec-fetch-site'] as string | undefined);
  return (
    hosts.includes(headers.host ?? '') &&
    (headers.origin === undefined || headers.origin === `http://${headers.host}`) &&
    (isSameSite || isNavigation)
  );
}

/** The studio's file API: reading, saving and change notifications. */
class FileService {
  private readonly accessPolicy: FileAccessPolicy;
  private readonly listeners = new Set<ServerResponse>();
  private readonly watched = new Map<string, () => void>();

  constructor(accessPolicy: FileAccessPolicy) {
    this.accessPolicy = accessPolicy;
  }

  async handle({ pathname, searchParams }: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${request.method} ${pathname}`;
    const path = searchParams.get('path') ?? '';
    if (route === 'GET /api/changes') {
      response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' }).write(':\n\n');
      this.listeners.add(response.on('close', () => this.listeners.delete(response)));
    } else if (route === 'GET /api/file' && (await this.accessPolicy.allows(path))) {
      this.watch(path);
      const bytes = await readInput(path);
      this.accessPolicy.recordServed(path, bytes);
      sendResponse(response, 200, bytes, 'application/octet-stream');
    } else if (
      route === 'GET /api/package' &&
      this.accessPolicy.served.has(resolve(path)) &&
      PACKAGE_NAME.test(searchParams.get('name') ?? '')
    ) {
      sendResponse(response, 200, (await bundlePackage(searchParams.get('name') ?? '', path)).code);
    } else if (
      route === 'POST /api/save' &&
      request.headers.origin &&
      Number(request.headers['content-length']) <= LIMITS.inputBytes
    ) {
      await this.save((await json(request)) as SaveRequest, response);
    } else
      sendResponse(
        response,
        403,
        `the studio may not access ${JSON.stringify(path || pathname)}, which is outside the source’s directory`,
      );
  }

  close(): void {
    for (const [path, notify] of this.watched) unwatchFile(path, notify);
  }

  private async save({ path, text, basis }: SaveRequest, response: ServerResponse): Promise<void> {
    if (!this.accessPolicy.served.has(resolve(path)))
      return sendResponse(response, 403, 'only a file that the scene has read can be saved');
    const current = await readFile(path).catch(() => undefined);
    if (current && basis !== undefined && decodeText(current) !== basis)
      return sendResponse(response, 200, 'the file has changed on disk');
    await writeAtomically([{ path, bytes: new TextEncoder().encode(text) }]);
    return sendResponse(response, 204);
  }

  private watch(path: string): void {
    if (this.watched.has(path)) return;
    const notify = (now?: { mtimeMs: number }, before?: { mtimeMs: number }): void => {
      if (now?.mtimeMs !== before?.mtimeMs)
        for (const listener of this.listeners) listener.write(`data: ${JSON.stringify(path)}\n\n`);
    };
    this.watched.set(path, notify);
    watchFile(path, { interval: WATCH_INTERVAL_MILLISECONDS, persistent: false }, notify);
  }
}

/** The files that a job's source and parameters reference. */
async function listReferencedPaths(job: Job, host: NodeHost): Promise<string[]> {
  const paths: string[] = [];
  const collectPath = (path: string): string => paths[paths.push(path) - 1];
  // A source that does not load yet can still be opened and fixed.
  await rewritePaths(job, host, collectPath).catch((error) =>
    isInputError(error) ? undefined : Promise.reject(error),
  );
  return paths;
}

/** Serves the studio on the loopback interface only. */
export async function startStudio({
  job: inputJob,
  port,
  host = new NodeHost(),
}: StudioOptions = {}): Promise<{ url: string; close(): Promise<void> }> {
  const job = inputJob && (await expandPresets(inputJob, host));
  const directory =
    inputJob && !isBuiltIn(inputJob.source) ? resolve(dirname(getSourceName(inputJob.source))) : undefined;
  if (inputJob && directory) await host.files.read(getSourceName(inputJob.source));
  const files = new FileService(new FileAccessPolicy(directory, job ? await listReferencedPaths(job, host) : []));
  const id = createHash('sha256')
    .update(JSON.stringify([process.cwd(), job]))
    .digest('hex')
    .slice(0, 16);
  const info: ServerInfo = { id, job, allowScripts: host.allowScripts ?? false };
  const template = await readFile(join(getStudioDirectory(), 'index.html'), 'utf8');
  const page = template.replace(
    '</head>',
    () => `<meta name="${SERVER_META}" content="${escapeHtml(JSON.stringify(info))}"></head>`,
  );
  const serveApp = sirv(getStudioDirectory(), { etag: true, extensions: [] });

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries({
      'X-Content-Type-Options': 'nosniff',
      'X-Frame-Options': 'DENY',
      'Cross-Origin-Resource-Policy': 'same-origin',
    })) {
      response.setHeader(name, value);
    }
    if (!isSameOriginRequest(request) || !URL.canParse(`http://localhost${request.url}`))
      return sendResponse(response, 403, 'the server accepts only same-origin requests');
    const url = new URL(`http://localhost${request.url}`);
    if (url.pathname === '/') return sendResponse(response, 200, page, 'text/html; charset=utf-8');
    if (!url.pathname.startsWith('/api/')) return serveApp(request, response);
    return files
      .handle(url, request, response)
      .catch((error) =>
        sendResponse(
          response,
          isInputError(error) ? 404 : 400,
          isInputError(error) ? error.problem : 'the request is not valid',
        ),
      );
  });
  const listen = (requestedPort: number): Promise<unknown> =>
    once(server.listen(requestedPort, '127.0.0.1'), 'listening');
  await listen(port ?? DEFAULT_PORT).catch((error) => {
    if (port === undefined) return listen(0);
    throw new InputError(`cannot listen on port ${port} (${error.code})`, {
      hint: 'Choose another with --port, or leave it out.',
    });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close(): Promise<void> {
      files.close();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
