import { InputError } from '../base/errors.ts';

/** Fetches the response body of a route of the local server's API. */
export async function fetchBytes(server: string, route: string, query: Record<string, string>): Promise<Uint8Array> {
  const response = await fetch(`${server}api/${route}?${new URLSearchParams(query)}`).catch(() => undefined);
  if (response?.ok) return new Uint8Array(await response.arrayBuffer());
  if (!response) throw new InputError('the studio server is not responding', { hint: 'Start kineform studio again.' });
  throw new InputError(await response.text(), { hint: 'Check the file name, or drop the file here.' });
}
