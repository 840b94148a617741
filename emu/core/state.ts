import { InputError } from './errors.ts';

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float64Array;

/** Plain data: what a saved state is made of. */
export type StateValue = number | boolean | string | null | NumberArray | StateValue[] | StateTree;
export interface StateTree {
  [name: string]: StateValue;
}

/**
 * One description both saves and restores a device: `this.count = state.number('count', this.count)`.
 * Saving records the value and hands it back; restoring hands back the recorded one.
 * The names are part of the saved-state format, so they outlive any renaming of properties.
 */
export interface StateFields {
  /** True while restoring, for a device that must then rebuild its caches. */
  readonly restoring: boolean;
  number(name: string, value: number): number;
  boolean(name: string, value: boolean): boolean;
  string<T extends string>(name: string, value: T): T;
  /** An array of fixed length, restored in place. */
  array(name: string, values: NumberArray): void;
  /** Plain data of any shape (queues, tables, records), copied deeply. It may not hold `undefined`. */
  data<T>(name: string, value: T): T;
  /** As `data`, but not copied: the caller never again changes any part of it. */
  frozen<T>(name: string, value: T): T;
  child(name: string, device: Stateful): void;
}

/** Holds state that the guest can observe. Caches stay out: the state hash covers every field. */
export interface Stateful {
  syncState(state: StateFields): void;
}

export function captureState(device: Stateful): StateTree {
  const tree: StateTree = {};
  const keep = <T>(name: string, value: T, stored: T = value): T => {
    if (Object.hasOwn(tree, name)) throw new Error(`State field "${name}" is described twice`);
    tree[name] = stored as StateValue;
    return value;
  };
  device.syncState({
    restoring: false,
    number: keep,
    boolean: keep,
    string: keep,
    frozen: keep,
    array: (name, values) => void keep(name, values.slice()),
    data: (name, value) => keep(name, value, copyData(value)),
    child: (name, child) => void keep(name, captureState(child)),
  });
  return tree;
}

export function restoreState(device: Stateful, tree: StateTree, path = ''): void {
  const take = <T>(name: string, fits: (stored: StateValue) => boolean): T => {
    if (!Object.hasOwn(tree, name) || !fits(tree[name])) {
      throw new InputError(`the state is damaged: its field ${path}${name} is missing or of the wrong kind`);
    }
    return tree[name] as T;
  };
  const scalar = <T>(name: string, value: T): T =>
    take(name, (stored) => typeof stored === typeof value && (typeof stored !== 'number' || Number.isFinite(stored)));
  const anyData = <T>(name: string): T => take(name, () => true);
  device.syncState({
    restoring: true,
    number: scalar,
    boolean: scalar,
    string: scalar,
    frozen: anyData,
    array: (name, values) => values.set(take<NumberArray>(name, (stored) => isSameShape(stored, values))),
    data: <T>(name: string) => copyData(anyData<T>(name)),
    child: (name, child) => restoreState(child, take(name, isTree), `${path}${name}.`),
  });
}

export function isNumberArray(value: unknown): value is NumberArray {
  return ArrayBuffer.isView(value);
}

export function isTree(value: unknown): value is StateTree {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isNumberArray(value);
}

function isSameShape(stored: StateValue, values: NumberArray): boolean {
  return isNumberArray(stored) && stored.length === values.length && stored.byteLength === values.byteLength;
}

function copyData<T>(value: T): T {
  if (isNumberArray(value)) return value.slice() as T;
  if (Array.isArray(value)) return value.map(copyData) as T;
  if (!isTree(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copyData(field)])) as T;
}
