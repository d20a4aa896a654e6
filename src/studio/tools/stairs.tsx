import { computed, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { isInputError } from '../../base/errors.ts';
import { hasExtension, memoryFiles } from '../../base/files.ts';
import { readPlan, writePlan } from '../../generators/stairs/plan-file.ts';
import { type Form, standardPlan } from '../../geometry/stairs/forms.ts';
import { isStep, type PlanFace } from '../../geometry/stairs/plan.ts';
import { Button } from '../components/controls.tsx';
import { FileEditor } from '../editors/file.tsx';
import { paramBindings } from '../state/bindings.ts';
import { editJob, job, omitKeys } from '../state/document.ts';
import { textFiles } from '../state/editing.ts';
import { report } from '../state/engine.ts';
import { PlanEditor } from './stairs/plan-editor.tsx';
import type { Tool } from './tool.ts';

const bindings = computed(() => Object.fromEntries(paramBindings.value.map((binding) => [binding.id, binding])));

/** The steps that have been clicked so far, while the first two steps are being picked. */
const pickedSteps = signal<readonly string[] | undefined>(undefined);

/** The faces of the plan file or, without one, of the built-in form. Empty while the file is invalid. */
function usePlan(): readonly PlanFace[] {
  const { plan, form, steps, width, going } = bindings.value;
  const [fileFaces, setFileFaces] = useState<readonly PlanFace[]>([]);
  const path = (plan.value as { name?: string }).name ?? plan.value;
  const file = textFiles.value.find((textFile) => textFile.path === path);
  useEffect(() => {
    if (!file) return;
    const files = memoryFiles(Object.fromEntries(textFiles.peek().map((textFile) => [textFile.path, textFile.text])));
    readPlan({ path: file.path, bytes: new TextEncoder().encode(file.text) }, { files, notice: () => {} }).then(
      setFileFaces,
      (error) => {
        // The viewport displays the error.
        if (!isInputError(error)) throw error;
        setFileFaces([]);
      },
    );
  }, [file?.text]);
  if (plan.isSet) return fileFaces;
  const sizes = {
    steps: Math.min(Number(steps.value), steps.info.max ?? 0),
    width: Number(width.value),
    going: Number(going.value),
  };
  return form.info.options?.includes(String(form.value)) && sizes.steps >= 5
    ? standardPlan(form.value as Form, sizes)
    : [];
}

function updateParams(params: Readonly<Record<string, unknown>>, ...namesToUnset: readonly string[]): void {
  editJob({ params: { ...omitKeys(job.value?.params, ...namesToUnset), ...params } }, 'plan');
}

function setPlan(faces: readonly PlanFace[]): void {
  const staleParams = ['first', 'second'].filter((key) => !faces.some(({ name }) => name === job.value?.params?.[key]));
  updateParams({ plan: { name: 'plan.ug', text: writePlan(faces) } }, ...staleParams);
}

function pickStep(face: PlanFace): void {
  if (!pickedSteps.value || !isStep(face)) return;
  const [first, second] = [...pickedSteps.value, face.name];
  pickedSteps.value = second === undefined ? [first] : undefined;
  if (second !== undefined) updateParams({ first, second });
}

function Editor(): JSX.Element {
  const { plan } = bindings.value;
  const faces = usePlan();
  const markedSteps = pickedSteps.value ?? [report.value.first, report.value.second];
  const isSvgPlan = typeof plan.value === 'string' && hasExtension(plan.value, '.svg');
  return (
    <div class="field">
      <PlanEditor
        faces={faces}
        getFaceLabel={({ name }) => String(markedSteps.indexOf(name) + 1 || '')}
        prompt={pickedSteps.value && `Click the ${pickedSteps.value.length === 0 ? 'lowest' : 'second'} step.`}
        onPick={pickedSteps.value && pickStep}
        onChange={setPlan}
      />
      <div class="chips">
        <Button
          label="Pick the first two steps"
          pressed={pickedSteps.value !== undefined}
          onClick={() => {
            pickedSteps.value = pickedSteps.value ? undefined : [];
          }}
        />
        {plan.isSet && (
          <Button label="Back to the ready-made plans" onClick={() => updateParams({}, 'plan', 'first', 'second')} />
        )}
      </div>
      {isSvgPlan && <small>An edit makes a UniGrafix copy of the drawing.</small>}
      <FileEditor
        binding={{
          ...plan,
          value: plan.isSet ? plan.value : undefined,
          set: (file) => updateParams({ plan: file }, 'first', 'second'),
        }}
      />
    </div>
  );
}

function Panel(): JSX.Element | null {
  return bindings.value.plan ? <Editor /> : null;
}

export default { Panel, handledParams: ['plan', 'first', 'second'] } satisfies Tool;
