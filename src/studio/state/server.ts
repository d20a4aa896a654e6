import { SERVER_META, type ServerInfo } from '../../catalog/server-protocol.ts';

/** The URL of the directory that the studio is served from. */
export const SITE_URL = new URL('.', location.href).href;

/** Undefined when the studio is a static site. */
export const SERVER: ServerInfo | undefined =
  JSON.parse(document.querySelector<HTMLMetaElement>(`meta[name="${SERVER_META}"]`)?.content ?? 'null') ?? undefined;
