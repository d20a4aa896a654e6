import type { Job } from './preset.ts';

/**
 * The name of the `meta` element in which the local server passes `ServerInfo` to the studio. A static site has none.
 */
export const SERVER_META = 'kineform-server';

export interface ServerInfo {
  /** Stable for the same command in the same directory. Drafts are stored under it. */
  readonly id: string;
  readonly job?: Job;
  readonly allowScripts: boolean;
}

/** The body of a request to write an edited file. The response is 204 if it was written, and 200 on a conflict. */
export interface SaveRequest {
  readonly path: string;
  readonly text: string;
  /** The text that the edit is based on. If the file no longer has it, nothing is written. */
  readonly basis?: string;
}
