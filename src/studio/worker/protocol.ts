import type { Place } from '../../base/errors.ts';
import type { PlayerFrame, PlayerLayout } from '../../player/clip-stream.ts';
import type { AnimationBounds } from '../../render/animation-bounds.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { Variable } from '../../scene/graph/node-types.ts';
import type { ParamInfo } from '../../scene/params/params.ts';

/** An error as plain data, since structured cloning drops the custom fields of a thrown error. */
export interface Problem {
  readonly problem: string;
  readonly hint?: string;
  readonly at?: Place;
}

export type Outcome<T> =
  { readonly value: T; readonly error?: undefined } | { readonly value?: undefined; readonly error: Problem };

/** The capabilities granted to a worker. */
export interface Permissions {
  readonly allowScripts: boolean;
  /** The URL of the local server, if there is one. */
  readonly server?: string;
}

/** The metadata of a loaded source, which is available even if its build fails. */
export interface SourceDescription {
  /** Its name in the catalog, if it is built in. */
  readonly generator?: string;
  readonly summary: string;
  readonly params: Readonly<Record<string, ParamInfo>>;
  /** The parameter that the source file itself is passed to. */
  readonly sourceParam?: string;
  /** Whether the source reads model files, to which `up` and `scale` apply. */
  readonly readsModels: boolean;
}

export interface FrameResult {
  readonly frame: PlayerFrame;
  readonly report: JsonRecord;
  /** The values of the time-varying variables. */
  readonly variableValues: Readonly<Record<string, number>>;
}

export interface BuildOutput extends FrameResult {
  readonly layout: PlayerLayout;
  readonly animationBounds: AnimationBounds;
  readonly variables: Readonly<Record<string, Omit<Variable, 'valueAt'>>>;
  readonly outputs: readonly string[];
  readonly triangles: number;
}

export interface BuildResult {
  readonly outcome: Outcome<BuildOutput>;
  readonly description?: SourceDescription;
  /** The text files that were read, by path. */
  readonly texts: Readonly<Record<string, string>>;
  readonly notices: readonly string[];
  /** Whether the generator built a draft. */
  readonly isDraft: boolean;
}
