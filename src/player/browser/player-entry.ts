import { formatValue, getErrorMessage, InputError } from '../../base/errors.ts';
import { buildJob } from '../../catalog/build.ts';
import type { Host } from '../../catalog/host.ts';
import { type ModuleLoader, runModule } from '../../catalog/modules.ts';
import type { Job } from '../../catalog/preset.ts';
import { decodeInlineFile } from '../../scene/params/inputs.ts';
import { compileWorld } from '../../world/world-clip.ts';
import { type PageContent, type PageData, renderPageHtml } from '../page-builder.ts';
import { appendElement } from './dom.ts';
import { download } from './download.ts';
import { importEntryPoint } from './entry-points.ts';
import styles from './player.css?inline';
import { startPlayer } from './player.ts';

/** Matches by path suffix too, because the page stores its files without their common directory. */
function findFile<T>(table: Readonly<Record<string, T>>, path: string): T {
  const key = Object.hasOwn(table, path)
    ? path
    : Object.keys(table).find((storedPath) => path.endsWith(`/${storedPath}`));
  if (key === undefined) throw new InputError(`file ${formatValue(path)} not found`);
  return table[key];
}

/** Downloads this page with another job embedded. */
function savePage(job: Job): void {
  const content: Required<PageContent> = JSON.parse(document.getElementById('kineform')?.textContent ?? '');
  download(`${document.title}.html`, renderPageHtml(document.title, { ...content, data: { ...content.data, job } }));
}

/** Runs in an exported page: builds the embedded job and plays it. */
export async function start({ job, modules }: PageData): Promise<void> {
  appendElement(document.head, 'style', { textContent: styles });
  const message = appendElement(document.body, 'div', {
    className: 'message',
    role: 'status',
    textContent: 'Building…',
  });
  const showError = (error: unknown): void => {
    Object.assign(message, { hidden: false, textContent: getErrorMessage(error) });
  };
  const loader: ModuleLoader = {
    loadCode: async (path: string): Promise<string> => findFile(modules, path),
    importPackage: async (name: string): Promise<Record<string, unknown>> =>
      (await importEntryPoint(name)) ?? runModule(name, loader),
  };
  const host: Host = {
    allowScripts: true,
    files: { read: async (path) => decodeInlineFile(findFile(job.files ?? {}, path)) },
    importModule: (path) => runModule(path, loader),
  };
  try {
    await new Promise((resolve) => setTimeout(resolve));
    startPlayer(compileWorld(await buildJob({ ...job, placements: undefined }, host), job), job, savePage, showError);
    message.hidden = true;
  } catch (error) {
    showError(error);
  }
}
