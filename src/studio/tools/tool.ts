import type { ComponentType } from 'preact';

/**
 * A generator's custom UI in addition to its parameter editors. It is the default export of `tools/<generator>.tsx`,
 * and is built from the shared editors and bindings.
 */
export interface Tool {
  /** Shown above the parameters. */
  readonly Panel?: ComponentType;
  /** Shown over the viewport. */
  readonly Overlay?: ComponentType;
  /** The parameters that the tool edits itself, which get no default editor. */
  readonly handledParams?: readonly string[];
}
