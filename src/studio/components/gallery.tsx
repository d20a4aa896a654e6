import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { getStem, hasExtension } from '../../base/files.ts';
import { CATALOG } from '../../catalog/generators.ts';
import { EXAMPLES, GALLERY_DIRECTORY } from '../examples.ts';
import { formatLabel } from '../state/bindings.ts';
import { fetchGeneratorSummaries } from '../state/engine.ts';
import { activeDialog, openScene } from '../state/opening.ts';
import { Dialog } from './controls.tsx';

const THUMBNAIL_URLS = import.meta.glob<string>('../../../docs/images/gallery/*.png', {
  query: '?url&no-inline',
  import: 'default',
  eager: true,
});

/** Extracts an example's `summary`, or the first sentence of its leading comment. */
function extractSummary(text: string): string {
  return (/summary:\s*(['"])(.*?)\1,/.exec(text)?.[2] ?? /^\{\s*([^}]*?)\s*\}/.exec(text)?.[1] ?? '').replace(
    /(?<=\.) .*/s,
    '',
  );
}

function Cards({
  title,
  sources,
}: {
  readonly title: string;
  readonly sources: readonly (readonly [source: string, summary: string])[];
}): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      <div class="cards">
        {sources.map(([source, summary]) => (
          <button
            type="button"
            class="card"
            key={source}
            aria-label={`Open ${getStem(source)}`}
            onClick={() => openScene({ source })}
          >
            <img alt="" loading="lazy" src={THUMBNAIL_URLS[`../../../docs/images/gallery/${getStem(source)}.png`]} />
            <strong>{formatLabel(getStem(source))}</strong>
            <span>{summary}</span>
          </button>
        ))}
      </div>
    </section>
  );
}

export function Gallery(): JSX.Element {
  const [summaries, setSummaries] = useState<Record<string, string> | undefined>(undefined);
  useEffect(() => {
    fetchGeneratorSummaries().then(setSummaries);
  }, []);
  const listExamples = (extension: string): [string, string][] =>
    [...EXAMPLES]
      .filter(([path]) => hasExtension(path, extension) && !path.slice(GALLERY_DIRECTORY.length).includes('/'))
      .map(([path, text]) => [path, extractSummary(text)]);
  return (
    <Dialog
      title="Gallery"
      class="gallery"
      onClose={() => {
        if (activeDialog.value === 'gallery') activeDialog.value = undefined;
      }}
    >
      <p class="lead">Pick a starting point, or drop a model, a scene file or a preset anywhere.</p>
      <Cards title="Generators" sources={Object.keys(CATALOG).map((name) => [name, summaries?.[name] ?? ''])} />
      <Cards title="TypeScript examples" sources={listExamples('.ts')} />
      <Cards title="UniGrafix examples" sources={listExamples('.ug')} />
    </Dialog>
  );
}
