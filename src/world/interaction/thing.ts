import { formatValue, InputError } from '../../base/errors.ts';
import { suggestName } from '../../base/suggest.ts';
import type { Child, GroupNode, GroupProps, SceneNode } from '../../scene/graph/node-types.ts';
import { group } from '../../scene/graph/nodes.ts';
import type { Hinge } from './hinge.ts';
import { createMovableRole, SUPPORT_TYPES, type SupportType } from './role.ts';
import type { Action } from './state.ts';

/** Labelled values that a query shows. */
export type Facts = Readonly<Record<string, string | number | boolean>>;

/** The properties of `thing` and `instance`. */
export interface ThingProps extends Omit<GroupProps, 'role'> {
  /** The effect of a click. Default: it toggles a hinge that has a limit. */
  readonly use?: Action | readonly Action[];
  /** Makes the object movable, constrained to the floor, to any horizontal surface, or to a wall. */
  readonly rests?: SupportType;
  readonly hinge?: Hinge;
  /** What a query shows: a heading instead of the name, labelled values, and an http or https URL. */
  readonly title?: string;
  readonly facts?: Facts;
  readonly link?: string;
}

/** The arguments that each object was created from. */
const definitions = new WeakMap<SceneNode, readonly [ThingProps, Child]>();

function getActions({ use, hinge, name }: ThingProps): Action[] {
  const hasLimit = hinge && (Number.isFinite(hinge.min) || Number.isFinite(hinge.max));
  const actions = [use ?? (hasLimit ? hinge.toggle : [])].flat();
  const invalidIndex = actions.findIndex((action) => typeof action?.change !== 'function');
  if (invalidIndex < 0) return actions;
  throw new InputError(`${formatValue(actions[invalidIndex])} is not an action`, {
    at: { item: name },
    hint: 'Expected an action such as clock.toggle or lamp.set((on) => !on).',
  });
}

function createObject(objectProps: ThingProps, content: Child, definition: string | undefined): GroupNode {
  const { use: _, rests, hinge, title, facts, link, time, ...props } = objectProps;
  if (rests !== undefined && !SUPPORT_TYPES.includes(rests))
    throw new InputError(`unknown support type ${formatValue(rests)} in \`rests\``, {
      at: { item: props.name },
      hint: suggestName(String(rests), SUPPORT_TYPES),
    });
  const queryData = Object.entries({ title, facts, link }).filter(([, value]) => value !== undefined);
  const metadata = queryData.length > 0 ? { ...props.metadata, ...Object.fromEntries(queryData) } : props.metadata;
  // The object's own properties stay on the scene's clock, so that they can read states.
  const timed = time === undefined ? content : group({ time }, content);
  const hingeGroup =
    hinge &&
    group(
      {
        pivot: hinge.pivot,
        rotation: (t) => ({ axis: hinge.axis, angle: hinge.angleAt(t) }),
        role: { hinge, handlers: [hinge.follow] },
      },
      timed,
    );
  const role = { definition, ...createMovableRole(rests), handlers: getActions(objectProps) };
  const node = group({ ...props, metadata: metadata as GroupProps['metadata'], role }, hingeGroup ?? timed);
  definitions.set(node, [objectProps, content]);
  return node;
}

/** Creates an interactive object: a group that the user can operate, query or move. */
export function thing(props: ThingProps, content: Child): GroupNode {
  return createObject(props, content, props.name ?? '');
}

/**
 * Creates another instance of a `thing`, with its own name, transform, link or extra facts. It shares the original's
 * actions and hinge.
 */
export function instance(original: GroupNode, props: ThingProps): GroupNode {
  const definition = definitions.get(original);
  if (!definition)
    throw new InputError('the original is not an interactive object', {
      at: { item: props.name },
      hint: 'Create it with thing(…).',
    });
  const [originalProps, content] = definition;
  const facts = (originalProps.facts || props.facts) && { ...originalProps.facts, ...props.facts };
  return createObject({ ...originalProps, ...props, facts }, content, original.props.role?.definition);
}
