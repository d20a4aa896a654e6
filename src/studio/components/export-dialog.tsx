import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { PRESET_EXTENSION } from '../../catalog/preset.ts';
import { getOutputSize } from '../../render/output/render-job.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import { buildOutput } from '../state/engine.ts';
import { type ExportOptions, exportAs } from '../state/exporting.ts';
import { createDialogOpener } from '../state/opening.ts';
import { Button, Dialog, NumberField, Row, Switch } from './controls.tsx';

type Setting = 'fps' | 'tolerance' | 'compress' | 'size' | 'transparent';

interface ExportFormat {
  readonly name: string;
  readonly extension: string;
  readonly description: string;
  readonly settings?: readonly Setting[];
  readonly numbered?: boolean;
}

const FORMATS: Readonly<Record<string, readonly ExportFormat[]>> = {
  'Animated 3D': [
    {
      name: 'GLB',
      extension: '.glb',
      description: 'Plays in three.js, Blender and game engines.',
      settings: ['fps', 'tolerance', 'compress'],
    },
    {
      name: 'glTF',
      extension: '.gltf',
      description: 'The same as a GLB, as one text file.',
      settings: ['fps', 'tolerance', 'compress'],
    },
    { name: 'Web page', extension: '.html', description: 'One file with a player. It works offline.' },
    {
      name: 'Preset',
      extension: PRESET_EXTENSION,
      description: 'The parameters and their files. Opens in the studio and on the command line.',
    },
  ],
  'Video and images': [
    { name: 'MP4', extension: '.mp4', description: 'Video that plays almost anywhere.', settings: ['size', 'fps'] },
    { name: 'WebM', extension: '.webm', description: 'Video for the web.', settings: ['size', 'fps'] },
    {
      name: 'GIF',
      extension: '.gif',
      description: 'An endless loop, for a README or a chat.',
      settings: ['size', 'fps'],
    },
    {
      name: 'PNG',
      extension: '.png',
      description: 'An image of the current frame.',
      settings: ['size', 'transparent'],
    },
    {
      name: 'PNG frames',
      extension: '.png',
      numbered: true,
      description: 'Every frame, in a zip.',
      settings: ['size', 'fps', 'transparent'],
    },
    {
      name: 'Contact sheet',
      extension: '.sheet.png',
      description: 'The whole animation in one image.',
      settings: ['size'],
    },
  ],
  'This moment in 3D': [
    { name: 'OBJ', extension: '.obj', description: 'Polygons and materials, in a zip.' },
    { name: 'STL', extension: '.stl', description: 'Triangles, for printing.' },
    { name: 'PLY', extension: '.ply', description: 'Polygons with colours.' },
    { name: 'UniGrafix', extension: '.ug', description: 'Faces, wires and colours as text.' },
  ],
};

const selectedFormatName = signal('GLB');
const exportOptions = signal<ExportOptions>({});

function Settings({ settings = [], extension }: ExportFormat): JSX.Element {
  const {
    fps,
    tolerance,
    compress = false,
    transparent = false,
    size = getOutputSize(extension, {}),
  } = exportOptions.value;
  const updateOptions = (change: ExportOptions): void => {
    exportOptions.value = { ...exportOptions.value, ...change };
  };
  const controls: Record<Setting, JSX.Element> = {
    size: (
      <Row label="Size in pixels">
        <NumberField
          label="Width"
          value={size[0]}
          step={1}
          onChange={(width = size[0]) => updateOptions({ size: [width, size[1]] })}
        />
        <NumberField
          label="Height"
          value={size[1]}
          step={1}
          onChange={(height = size[1]) => updateOptions({ size: [size[0], height] })}
        />
      </Row>
    ),
    fps: (
      <Row label="Frames a second">
        <NumberField
          label="Frames a second"
          value={fps ?? DEFAULT_FPS}
          onChange={(value) => updateOptions({ fps: value })}
        />
      </Row>
    ),
    tolerance: (
      <Row label={'Tolerance, as a fraction of the scene’s size'}>
        <NumberField
          label="Tolerance"
          value={tolerance}
          placeholder="0.001"
          onChange={(value) => updateOptions({ tolerance: value })}
        />
      </Row>
    ),
    compress: (
      <Row label="Compress for the web">
        <Switch label="Compress" checked={compress} onChange={(isEnabled) => updateOptions({ compress: isEnabled })} />
      </Row>
    ),
    transparent: (
      <Row label="Clear background">
        <Switch
          label="Clear background"
          checked={transparent}
          onChange={(isEnabled) => updateOptions({ transparent: isEnabled })}
        />
      </Row>
    ),
  };
  return <div class="options">{settings.map((setting) => controls[setting])}</div>;
}

export function ExportDialog(): JSX.Element {
  const commonFormats = Object.values(FORMATS).flat();
  const generatorExtensions = (buildOutput.value?.outputs ?? []).filter(
    (extension) => !commonFormats.some((format) => format.extension === extension),
  );
  const groups = Object.entries({
    ...FORMATS,
    'This generator’s own': generatorExtensions.map(
      (extension): ExportFormat => ({ name: extension, extension, description: 'The scene at the current time.' }),
    ),
  });
  const format =
    groups.flatMap(([, formats]) => formats).find(({ name }) => name === selectedFormatName.value) ?? commonFormats[0];
  const close = createDialogOpener(undefined);
  const startExport = (): void => {
    close();
    exportAs(format.extension, { ...exportOptions.value, numbered: format.numbered });
  };
  return (
    <Dialog title="Export" class="export" onClose={close}>
      {groups
        .filter(([, formats]) => formats.length > 0)
        .map(([title, formats]) => (
          <section key={title}>
            <h3>{title}</h3>
            <div class="chips">
              {formats.map(({ name }) => (
                <Button
                  key={name}
                  label={name}
                  pressed={name === format.name}
                  onClick={() => {
                    selectedFormatName.value = name;
                  }}
                />
              ))}
            </div>
          </section>
        ))}
      <Settings {...format} />
      <footer>
        <p>{format.description}</p>
        <Button class="primary" icon="download" hasVisibleLabel label="Download" onClick={startExport} />
      </footer>
    </Dialog>
  );
}
