import type { JSX } from 'preact';
import { formatCount } from '../../base/limits.ts';
import { DEFAULT_SEED } from '../../scene/params/generator.ts';
import { Field } from '../editors/field.tsx';
import { type Binding, formatLabel, paramBindings, variableBindings } from '../state/bindings.ts';
import { timeline } from '../state/clock.ts';
import { editJob, job } from '../state/document.ts';
import { buildOutput, description, notices, report, variableValues } from '../state/engine.ts';
import { activeTool } from '../tools/registry.ts';
import { Button, NumberField, Row, roundForDisplay, Select } from './controls.tsx';

export function reseed(): void {
  editJob({ seed: 2 + Math.floor(Math.random() * 9998) });
}

/** Until it is overridden, a variable's slider shows the scene's value at the current time. */
function Variable({ binding }: { readonly binding: Binding }): JSX.Element {
  return (
    <Field
      binding={binding.isSet ? binding : { ...binding, value: variableValues.value[binding.id] ?? binding.value }}
    />
  );
}

function SceneSettings(): JSX.Element {
  const { seed = DEFAULT_SEED, duration, up = 'y', scale, events = [], placements = {} } = job.value ?? {};
  const movedCount = Object.keys(placements).length;
  return (
    <section>
      <h2>Scene</h2>
      <Row label="Seed">
        <Button icon="dice" label="Reseed" shortcut="R" onClick={reseed} />
        <NumberField
          label="Seed"
          value={seed}
          step={1}
          onChange={(value) => editJob({ seed: value && Math.round(value) }, 'seed')}
        />
      </Row>
      <Row label="Duration">
        <NumberField
          label="Duration"
          value={duration}
          placeholder={`${roundForDisplay(timeline.value.duration)} s`}
          onChange={(value) => editJob({ duration: value }, 'duration')}
        />
      </Row>
      {description.value?.readsModels && (
        <>
          <Row label="Up in files">
            <Select
              label="Up in files"
              value={up}
              options={[
                ['y', 'Y'],
                ['z', 'Z'],
              ]}
              onChange={(axis) => editJob({ up: axis === 'z' ? 'z' : undefined })}
            />
          </Row>
          <Row label="Scale of files">
            <NumberField
              label="Scale of files"
              value={scale}
              placeholder="1"
              onChange={(value = 0) => editJob({ scale: value > 0 ? value : undefined }, 'scale')}
            />
          </Row>
        </>
      )}
      {movedCount > 0 && (
        <Row label={`${movedCount} moved thing${movedCount > 1 ? 's' : ''}`}>
          <Button label="Put back" onClick={() => editJob({ placements: undefined })} />
        </Row>
      )}
      {events.length > 0 && (
        <Row label={`${events.length} recorded event${events.length > 1 ? 's' : ''}`}>
          <Button label="Clear" onClick={() => editJob({ events: undefined })} />
        </Row>
      )}
    </section>
  );
}

function Report(): JSX.Element {
  const formatReportValue = (value: unknown): string => {
    if (typeof value === 'number') return Number.isInteger(value) ? formatCount(value) : String(roundForDisplay(value));
    return typeof value === 'string' ? value : JSON.stringify(value);
  };
  return (
    <section>
      <h2>Report</h2>
      <dl>
        {Object.entries({ triangles: buildOutput.value?.triangles ?? 0, ...report.value }).map(([name, value]) => (
          <div key={name}>
            <dt>{formatLabel(name)}</dt>
            <dd>{formatReportValue(value)}</dd>
          </div>
        ))}
      </dl>
      {notices.value.map((notice) => (
        <p class="notice" key={notice}>
          {notice}
        </p>
      ))}
    </section>
  );
}

export function Inspector(): JSX.Element {
  const { Panel, handledParams = [] } = activeTool.value ?? {};
  const params = paramBindings.value.filter(({ id }) => !handledParams.includes(id));
  return (
    <aside class="inspector" aria-label="Controls">
      {description.value?.summary && <p class="summary">{description.value.summary}</p>}
      {Panel && <Panel />}
      {params.length > 0 && (
        <section>
          <h2>Parameters</h2>
          {params.map((binding) => (
            <Field key={binding.id} binding={binding} />
          ))}
        </section>
      )}
      {variableBindings.value.length > 0 && (
        <section>
          <h2>Variables</h2>
          {variableBindings.value.map((binding) => (
            <Variable key={binding.id} binding={binding} />
          ))}
        </section>
      )}
      <SceneSettings />
      <Report />
    </aside>
  );
}
