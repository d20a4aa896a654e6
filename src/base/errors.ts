/** Location of an error: a position in a file, an item such as `face 12` or a node path, or both. */
export interface Place {
  readonly file?: string;
  /** 1-based. */
  readonly line?: number;
  /** 1-based. */
  readonly column?: number;
  readonly item?: string;
}

/** Location, remedy and cause of an `InputError`. */
export interface InputErrorDetails {
  readonly at?: Place;
  /** The remedy, as a sentence. */
  readonly hint?: string;
  readonly cause?: unknown;
}

/** An error caused by invalid input. Any other exception is a bug in Kineform. */
export class InputError extends Error {
  override readonly name = 'InputError';
  /** The message without the location and the remedy. */
  readonly problem: string;
  readonly at: Place | undefined;
  readonly hint: string | undefined;

  constructor(problem: string, { at, hint, cause }: InputErrorDetails = {}) {
    const location = at ? formatLocation(at) : '';
    super(`${location && `${location}: `}${problem}${hint ? `\n  ${hint}` : ''}`, { cause });
    this.problem = problem;
    this.at = at;
    this.hint = hint;
  }

  /** Returns a copy whose missing location fields are taken from `location`. */
  within(location: Place): InputError {
    const at = this.at?.file ? this.at : { ...location, ...this.at };
    const located = new InputError(this.problem, { at, hint: this.hint, cause: this.cause });
    located.stack = this.stack?.replace(this.message, () => located.message);
    return located;
  }
}

/** Tests for an `InputError` by name, because a user's module may load another copy of the package. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Formats a location as `file:line:column: item`, omitting unknown fields. */
export function formatLocation({ file, line, column, item }: Place): string {
  const position = [file, line, line && column].filter(Boolean).join(':');
  return [position, item].filter(Boolean).join(': ');
}

const MAX_VALUE_LENGTH = 60;

/** Formats a user's value for a message: quoted, on one line and truncated. */
export function formatValue(value: unknown): string {
  const printable = ArrayBuffer.isView(value) ? Array.from((value as Float64Array).subarray(0, 20)) : value;
  let text: string;
  if (Array.isArray(printable)) text = `[${printable.slice(0, 20).map(formatValue).join(', ')}]`;
  else if (typeof printable === 'function') text = 'a function';
  else if (typeof printable === 'string' || typeof printable === 'object') text = JSON.stringify(printable);
  else text = String(printable);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}
