import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { isInputError } from '../../base/errors.ts';
import { hasExtension } from '../../base/files.ts';
import { readSvg } from '../../formats/svg/read.ts';
import { createFigureFromSubpaths } from '../../generators/morph/figure.ts';
import { type MorphOptions, morphShapes, type Pin } from '../../generators/morph/flat.ts';
import { type Outline, type Ring, toRings } from '../../geometry/polygon/outline.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { Button } from '../components/controls.tsx';
import { FileEditor } from '../editors/file.tsx';
import { PlanarEditor } from '../editors/planar.tsx';
import { type Binding, paramBindings } from '../state/bindings.ts';
import { textFiles } from '../state/editing.ts';
import { problem } from '../state/engine.ts';
import type { Tool } from './tool.ts';

const SIDES = ['from', 'to'] as const;
const PREVIEW_FRAME_COUNT = 9;

/** The last selected vertex of each shape's first ring. */
const selectedVertices = signal({ from: 0, to: 0 });

function getRings({ value }: Binding): readonly Ring[] | undefined {
  return Array.isArray(value) && value.length > 0 && value.every(Array.isArray) ? toRings(value as Outline) : undefined;
}

/** A 3 × 3 grid of preview frames. */
function Frames({
  from,
  to,
  options,
}: {
  readonly from: Outline;
  readonly to: Outline;
  readonly options: MorphOptions;
}): JSX.Element | null {
  const paths = useMemo(() => {
    try {
      const getPathData = morphShapes(from, to, options);
      return Array.from({ length: PREVIEW_FRAME_COUNT }, (_, i) => getPathData(i / (PREVIEW_FRAME_COUNT - 1)));
    } catch (error) {
      // The viewport displays the error.
      if (isInputError(error)) return [];
      throw error;
    }
  }, [JSON.stringify([from, to, options])]);
  const halfExtent =
    1.1 * [...toRings(from), ...toRings(to)].flat().reduce((max, [x, y]) => Math.max(max, Math.abs(x), Math.abs(y)), 0);
  return (
    <svg
      class="planar"
      role="img"
      aria-label="All frames"
      viewBox={`${-halfExtent} ${-halfExtent} ${6 * halfExtent} ${6 * halfExtent}`}
    >
      {paths.map((data, i) => (
        <path
          key={i}
          class="region"
          d={data}
          transform={`translate(${2 * halfExtent * (i % 3)} ${2 * halfExtent * Math.floor(i / 3)}) scale(1 -1)`}
        />
      ))}
    </svg>
  );
}

/** Converts an SVG file to the points of its filled outlines, which can be edited and pinned. */
function ConvertToPointsButton({ binding }: { readonly binding: Binding }): JSX.Element | null {
  const file = textFiles.value.find(({ path }) => path === binding.value && hasExtension(path, '.svg'));
  if (!file || problem.value) return null;
  const convertToPoints = (): void =>
    binding.set(
      createFigureFromSubpaths(readSvg({ path: file.path, bytes: new TextEncoder().encode(file.text) })).regions.flat(),
    );
  return <Button label={`Edit ${binding.label} as points`} onClick={convertToPoints} />;
}

function Panel(): JSX.Element | null {
  const bindings = Object.fromEntries(paramBindings.value.map((binding) => [binding.id, binding]));
  if (!bindings.pins) return null;
  const pins = (Array.isArray(bindings.pins.value) ? bindings.pins.value : []) as Pin[];
  const rings = { from: getRings(bindings.from), to: getRings(bindings.to) };
  const [from, to] = SIDES.map((side) => rings[side]?.[0][selectedVertices.value[side]]);
  const getVertexLabel = (side: (typeof SIDES)[number], vertex: number): string => {
    const ring = rings[side]?.[0] ?? [];
    const isNearest = (point: Vec2): boolean =>
      ring.every((candidate) => vec2.distance(candidate, point) >= vec2.distance(ring[vertex], point));
    return `${pins.findIndex((pin) => isNearest(pin[side])) + 1 || ''}${vertex === selectedVertices.value[side] ? '•' : ''}`;
  };
  return (
    <div class="field">
      <div class="side-by-side">
        {SIDES.map((side) => (
          <div key={side}>
            {rings[side] && (
              <PlanarEditor
                label={bindings[side].label}
                rings={rings[side]}
                getVertexLabel={(ring, vertex) => (ring === 0 ? getVertexLabel(side, vertex) : undefined)}
                onPick={(ring, vertex) => {
                  if (ring === 0) selectedVertices.value = { ...selectedVertices.value, [side]: vertex };
                }}
                onChange={bindings[side].set}
              />
            )}
            <ConvertToPointsButton binding={bindings[side]} />
            <FileEditor binding={rings[side] ? { ...bindings[side], value: undefined } : bindings[side]} />
          </div>
        ))}
      </div>
      <div class="row">
        <Button
          label="Pin the picked pair"
          disabled={!from || !to}
          onClick={() => bindings.pins.set([...pins, { from, to }])}
        />
        <Button label="Unpin all" disabled={pins.length === 0} onClick={() => bindings.pins.set(undefined)} />
      </div>
      {rings.from && rings.to && (
        <Frames
          from={rings.from}
          to={rings.to}
          options={{ pins, match: bindings.match.value, path: bindings.path.value } as MorphOptions}
        />
      )}
    </div>
  );
}

export default { Panel, handledParams: ['from', 'to'] } satisfies Tool;
