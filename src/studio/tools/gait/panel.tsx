import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { angleCurves, resampled, SPLINE_NAMES, type Splines, withValue } from '../../../generators/gait/splines.ts';
import { MAX_SEGMENTS } from '../../../generators/gait/w-file.ts';
import { clamp, lerp, wrap } from '../../../math/scalar.ts';
import { Button, trackPointerDrag } from '../../components/controls.tsx';
import { seekTo, time } from '../../state/clock.ts';
import { report } from '../../state/engine.ts';
import { frameReport, ROW_COLORS, setSplines, splines, violations } from './state.ts';

const WIDTH = 280;
const HEIGHT = 230;
const LEFT_MARGIN = 30;
const MARGIN = 10;
const CURVE_SEGMENT_COUNT = 48;
const KEY_DEGREES: Readonly<Record<string, number>> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

/** The row of the spline that is drawn on top. */
const activeRow = signal(0);
/** The degree range is frozen during a drag, or rescaling would move the value away from the pointer. */
const frozenRange = signal<readonly [number, number] | undefined>(undefined);

const getChartX = (phase: number): number => lerp(LEFT_MARGIN, WIDTH - MARGIN, phase);

function computeDegreeRange({ rows }: Splines): readonly [min: number, max: number] {
  const values = rows.flat();
  return [30 * Math.floor(Math.min(0, ...values) / 30 - 0.3), 30 * Math.ceil(Math.max(0, ...values) / 30 + 0.3)];
}

function TimeCursor(): JSX.Element {
  return (
    <path stroke="var(--text)" opacity={0.5} d={`M${getChartX(wrap(frameReport.value.step ?? 0, 1))} 0V${HEIGHT}`} />
  );
}

function Chart({ chartSplines }: { readonly chartSplines: Splines }): JSX.Element {
  const [min, max] = frozenRange.value ?? computeDegreeRange(chartSplines);
  const getChartY = (degrees: number): number => lerp(HEIGHT - MARGIN, MARGIN, (degrees - min) / (max - min));
  const curves = angleCurves(chartSplines);
  const getPolylinePoints = (row: number, from = 0, to = 1): string =>
    Array.from({ length: CURVE_SEGMENT_COUNT + 1 }, (_, i) => lerp(from, to, i / CURVE_SEGMENT_COUNT))
      .map((phase) => `${getChartX(phase)},${getChartY(curves[row](phase))}`)
      .join(' ');
  const createPointerMapper = (press: PointerEvent): ((event: PointerEvent) => DOMPoint) => {
    const fromScreen = (press.target as Element).closest('svg')?.getScreenCTM()?.inverse();
    return ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(fromScreen);
  };
  const dragValue = (press: PointerEvent, row: number, column: number): void => {
    const toChartPoint = createPointerMapper(press);
    const handleMove = (event: PointerEvent): void => {
      const change = ((toChartPoint(press).y - toChartPoint(event).y) * (max - min)) / (HEIGHT - 2 * MARGIN);
      setSplines(withValue(chartSplines, row, column, chartSplines.rows[row][column] + change));
    };
    activeRow.value = row;
    frozenRange.value = [min, max];
    trackPointerDrag(press, handleMove, () => {
      frozenRange.value = undefined;
    });
  };
  const scrub = (press: PointerEvent): void => {
    const { stepTime } = report.peek();
    const toChartPoint = createPointerMapper(press);
    const step = Math.floor(time.peek() / Number(stepTime));
    const handleMove = (event: PointerEvent): void =>
      seekTo(
        (step + clamp((toChartPoint(event).x - LEFT_MARGIN) / (WIDTH - MARGIN - LEFT_MARGIN), 0, 0.999)) *
          Number(stepTime),
      );
    if (!stepTime) return;
    handleMove(press);
    trackPointerDrag(press, handleMove);
  };
  const gridSpacing = 30 * Math.ceil((max - min) / 240);
  const gridValues = Array.from({ length: 9 }, (_, i) => gridSpacing * (Math.ceil(min / gridSpacing) + i)).filter(
    (gridValue) => gridValue <= max,
  );
  const rows = [...chartSplines.rows.keys()].sort(
    (a, b) => Number(a === activeRow.value) - Number(b === activeRow.value),
  );
  return (
    <svg class="planar" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-label="Joint splines" onPointerDown={scrub}>
      {gridValues.map((gridValue) => (
        <g key={gridValue}>
          <path
            class="axes"
            stroke-width={gridValue === 0 ? 2 : 1}
            d={`M${LEFT_MARGIN} ${getChartY(gridValue)}H${WIDTH - MARGIN}`}
          />
          <text
            x={LEFT_MARGIN - 6}
            y={getChartY(gridValue) + 3}
            text-anchor="end"
            opacity={0.6}
            style={{ fontSize: '9px' }}
          >
            {gridValue}°
          </text>
        </g>
      ))}
      <TimeCursor />
      {violations.value.map(({ part, row, start, end }) => (
        <polyline
          key={`${part} ${start}`}
          class="violation"
          points={getPolylinePoints(row, wrap(start, 1), wrap(start, 1) + end - start)}
          style={{ fill: 'none', stroke: ROW_COLORS[row], strokeWidth: 11, strokeLinecap: 'round', opacity: 0.3 }}
        >
          <title>{`The ${part} is under the floor.`}</title>
        </polyline>
      ))}
      {rows.map((row) => {
        const values = chartSplines.rows[row];
        const stroke = ROW_COLORS[row];
        const points = values.map((value, column) => [getChartX(column / (values.length - 1)), getChartY(value)]);
        const handleKeyDown = (event: KeyboardEvent, column: number): void => {
          if (!KEY_DEGREES[event.key]) return;
          event.preventDefault();
          setSplines(withValue(chartSplines, row, column, values[column] + KEY_DEGREES[event.key]));
        };
        return (
          <g key={row} fill="none" stroke={stroke}>
            {chartSplines.kind === 'bezier' && row === activeRow.value && (
              <polyline points={points.join(' ')} stroke-dasharray="2 3" />
            )}
            <polyline
              class="spline"
              points={getPolylinePoints(row)}
              stroke-width={row === activeRow.value ? 2.5 : 1.5}
            />
            {points.map(([x, y], column) => (
              // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
              <circle
                key={column}
                class="vertex"
                cx={x}
                cy={y}
                r={row === activeRow.value ? 4.5 : 2.5}
                style={{ stroke, cursor: 'ns-resize', fill: column % (values.length - 1) ? undefined : stroke }}
                role="button"
                tabindex={row === activeRow.value ? 0 : -1}
                aria-label={`${SPLINE_NAMES[row]} value ${column + 1}`}
                onPointerDown={(press) => dragValue(press, row, column)}
                onKeyDown={(event) => handleKeyDown(event, column)}
              />
            ))}
          </g>
        );
      })}
    </svg>
  );
}

/** A chart of the five splines over one step. */
export function GaitPanel(): JSX.Element | null {
  const chartSplines = splines.value;
  if (!chartSplines) return null;
  const segments = chartSplines.rows[0].length - 1;
  const createResampleHandler = (count: number) => (): void => setSplines(resampled(chartSplines, count));
  return (
    <section>
      <h2>Splines</h2>
      <Chart chartSplines={chartSplines} />
      <div style={{ display: 'flex', flexWrap: 'wrap', gap: '0 2px', margin: '6px 0' }}>
        {SPLINE_NAMES.map((name, row) => (
          <button
            type="button"
            key={name}
            class="button labeled"
            style={{ color: ROW_COLORS[row], fontWeight: 600, padding: '0 7px' }}
            aria-pressed={row === activeRow.value}
            title="Bring it to the front."
            onClick={() => {
              activeRow.value = row;
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="row">
        <Button label="Fewer segments" disabled={segments <= 2} onClick={createResampleHandler(segments - 1)} />
        <Button
          label="More segments"
          disabled={segments >= MAX_SEGMENTS}
          onClick={createResampleHandler(segments + 1)}
        />
      </div>
    </section>
  );
}
