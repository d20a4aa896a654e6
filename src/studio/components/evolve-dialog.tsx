import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatLabel } from '../state/bindings.ts';
import {
  allGenes,
  currentGeneration,
  type Generation,
  generationHistory,
  lockedParams,
  mutationRate,
  POPULATION_SIZE,
  previews,
  restartEvolution,
  revisitGeneration,
  selectVariant,
  startEvolution,
  stopEvolution,
  type VariantPreview,
} from '../state/evolution.ts';
import { exportAs } from '../state/exporting.ts';
import { createDialogOpener } from '../state/opening.ts';
import { Button, Dialog, trackPointerDrag } from './controls.tsx';
import { savePreset } from './shortcuts.tsx';
import { ThumbnailRenderer } from './thumbnail-renderer.ts';
import '../styles/evolve.css';

/** A pointer that moves further than this orbits the variants instead of selecting one. */
const DRAG_THRESHOLD_PIXELS = 4;
const DEGREES_PER_PIXEL = 0.6;

/** The image of each generation's first variant, for the history list. */
const generationThumbnails = new WeakMap<Generation, string>();

interface TileProps {
  readonly index: number;
  readonly renderer: ThumbnailRenderer;
  readonly degrees: number;
  onOrbit(degrees: number): void;
}

function Tile({ index, renderer, degrees, onOrbit }: TileProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const wasDragged = useRef(false);
  const result = previews.value[index];
  const tileGeneration = currentGeneration.value;
  const preview = typeof result === 'object' ? result : undefined;
  const parent = tileGeneration?.hasParent ? (previews.value[0] as VariantPreview | undefined)?.variant : undefined;
  const renderPreview = async (angle: number): Promise<void> => {
    const target = canvas.current;
    if (
      preview &&
      target &&
      (await renderer.render(preview, target, angle)) &&
      index === 0 &&
      tileGeneration &&
      !generationThumbnails.has(tileGeneration)
    )
      generationThumbnails.set(tileGeneration, target.toDataURL('image/jpeg'));
  };
  useEffect(() => void renderPreview(degrees), [preview, degrees]);
  const startOrbit = (press: PointerEvent): void => {
    let angle = degrees;
    wasDragged.current = false;
    const handleMove = ({ clientX }: PointerEvent): void => {
      wasDragged.current ||= Math.abs(clientX - press.clientX) > DRAG_THRESHOLD_PIXELS;
      if (!wasDragged.current) return;
      angle = degrees - DEGREES_PER_PIXEL * (clientX - press.clientX);
      renderPreview(angle);
    };
    trackPointerDrag(press, handleMove, () => onOrbit(angle));
  };
  const isParent = index === 0 && tileGeneration?.hasParent;
  return (
    <div class={isParent ? 'variant parent' : 'variant'} aria-busy={result === undefined}>
      {preview && (
        <button
          type="button"
          aria-label={`Pick variant ${index + 1}`}
          onPointerDown={startOrbit}
          onClick={({ detail }) => (detail === 0 || !wasDragged.current) && selectVariant(preview.variant)}
        >
          <canvas ref={canvas} />
        </button>
      )}
      {typeof result === 'string' && <p>No variant: {result}.</p>}
      {isParent && <span class="tag">Yours</span>}
      {preview && parent && !isParent && (
        <button
          type="button"
          class="tag"
          title="Breed eight from this and yours"
          aria-label={`Cross with variant ${index + 1}`}
          onClick={() => selectVariant(parent, preview.variant)}
        >
          Cross
        </button>
      )}
    </div>
  );
}

function History(): JSX.Element {
  return (
    <div class="lineage">
      {generationHistory.value.map((entry, i) => (
        <button
          type="button"
          key={i}
          aria-label={`Generation ${i + 1}`}
          aria-pressed={entry === currentGeneration.value}
          onClick={() => revisitGeneration(entry)}
        >
          {entry !== currentGeneration.value && generationThumbnails.has(entry) && (
            <img alt="" src={generationThumbnails.get(entry)} />
          )}
          <span>{i + 1}</span>
        </button>
      ))}
    </div>
  );
}

function Locks(): JSX.Element {
  const toggleLock = (name: string): void => {
    lockedParams.value = lockedParams.value.includes(name)
      ? lockedParams.value.filter((lockedName) => lockedName !== name)
      : [...lockedParams.value, name];
  };
  return (
    <div class="chips">
      {Object.keys(allGenes.value).map((name) => (
        <Button
          key={name}
          label={formatLabel(name)}
          pressed={!lockedParams.value.includes(name)}
          onClick={() => toggleLock(name)}
        />
      ))}
    </div>
  );
}

/**
 * Interactive evolution with nine variants, after M. Schiff's Arch-evolve (1994). The selected variant is kept as the
 * parent of eight mutants.
 */
export function EvolveDialog(): JSX.Element {
  const renderer = useMemo(() => new ThumbnailRenderer(), []);
  const [degrees, setDegrees] = useState(0);
  useEffect(() => {
    startEvolution();
    return () => {
      stopEvolution();
      renderer.dispose();
    };
  }, []);
  const hasSelection = currentGeneration.value?.hasParent;
  return (
    <Dialog title="Evolve" class="evolve" onClose={createDialogOpener(undefined)}>
      <div class="population">
        {Array.from({ length: POPULATION_SIZE }, (_, index) => (
          <Tile key={index} index={index} renderer={renderer} degrees={degrees} onOrbit={setDegrees} />
        ))}
      </div>
      <aside>
        <p class="lead">Click the one you like best. It stays, and breeds eight more. Drag to turn them.</p>
        <h3>Mutation rate</h3>
        <input
          type="range"
          aria-label="Mutation rate"
          min={0.05}
          max={1}
          step={0.05}
          value={mutationRate.value}
          style={{ '--filled': `${(100 * (mutationRate.value - 0.05)) / 0.95}%` }}
          onInput={({ currentTarget }) => {
            mutationRate.value = currentTarget.valueAsNumber;
          }}
        />
        <p class="ends">
          <span>Tweaks</span>
          <span>Leaps</span>
        </p>
        <h3>What varies</h3>
        <Locks />
        <h3>History</h3>
        <History />
        <div class="actions">
          <Button icon="dice" hasVisibleLabel label="Restart" onClick={restartEvolution} />
          <Button icon="download" hasVisibleLabel label="Save preset" disabled={!hasSelection} onClick={savePreset} />
          <Button
            icon="download"
            hasVisibleLabel
            label="Save image"
            disabled={!hasSelection}
            onClick={() => exportAs('.png')}
          />
          <Button class="primary" label="Done" onClick={createDialogOpener(undefined)} />
        </div>
      </aside>
    </Dialog>
  );
}
