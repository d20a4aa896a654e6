import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { getErrorMessage, InputError } from '../base/errors.ts';

const BROWSER_COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'microsoft-edge-stable',
  'chrome',
  'chrome.exe',
  'msedge.exe',
];

function listInstallPaths({
  PROGRAMFILES,
  'PROGRAMFILES(X86)': programFiles32,
  LOCALAPPDATA,
}: NodeJS.ProcessEnv): string[] {
  const macPaths = ['/Applications', join(homedir(), 'Applications')].flatMap((directory) =>
    ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((name) => `${directory}/${name}.app/Contents/MacOS/${name}`),
  );
  const windowsPaths = [PROGRAMFILES, programFiles32, LOCALAPPDATA].flatMap((directory) =>
    directory
      ? [
          'Google/Chrome/Application/chrome.exe',
          'Microsoft/Edge/Application/msedge.exe',
          'Chromium/Application/chrome.exe',
        ].map((rest) => join(directory, rest))
      : [],
  );
  return [
    ...macPaths,
    ...windowsPaths,
    '/opt/google/chrome/chrome',
    '/opt/microsoft/msedge/msedge',
    '/snap/bin/chromium',
  ];
}

/** Finds the user's Chrome, Edge or Chromium: `KINEFORM_BROWSER`, else on the PATH or in a default install location. */
export function findBrowser(environment: NodeJS.ProcessEnv = process.env): string | undefined {
  const { KINEFORM_BROWSER: configured, PATH = '' } = environment;
  const listPathCandidates = (commands: readonly string[]): string[] =>
    commands.flatMap((command) =>
      PATH.split(delimiter)
        .filter(Boolean)
        .map((directory) => join(directory, command)),
    );
  return (
    configured
      ? [configured, ...listPathCandidates([configured])]
      : [...listPathCandidates(BROWSER_COMMANDS), ...listInstallPaths(environment)]
  ).find((path) => existsSync(path));
}

const INSTALL_HINT =
  'Install Chrome, Edge or Chromium (on Debian: apt install chromium), or set KINEFORM_BROWSER to its path. Ray-traced images, 3D files and .html need none.';

/** Returns the browser's path, and throws if there is none. */
export function requireBrowser(): string {
  const executablePath = findBrowser();
  const configured = process.env.KINEFORM_BROWSER;
  if (executablePath) return executablePath;
  throw new InputError(
    `video and WebGL need a browser, and ${configured ? `KINEFORM_BROWSER (${configured}) does not exist` : 'none was found'}`,
    { hint: INSTALL_HINT },
  );
}

/** Launches the browser headless. It needs no display and no GPU. `KINEFORM_BROWSER_ARGS` adds Chromium switches. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = requireBrowser();
  const { chromium } = await import('playwright-core');
  const extraArgs = process.env.KINEFORM_BROWSER_ARGS?.match(/\S+/g) ?? [];
  const args = ['--enable-unsafe-swiftshader', '--disable-quic', ...extraArgs];
  // Playwright's signal handlers would close the browser under a job that then continues.
  return chromium
    .launch({ executablePath, args, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false })
    .catch((error) => {
      throw new InputError(`the browser ${executablePath} did not start: ${getErrorMessage(error).split('\n')[0]}`, {
        hint: INSTALL_HINT,
        cause: error,
      });
    });
}
