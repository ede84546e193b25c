// What the hooks note as a page is built, kept on `window` for the reader of clues, which is a script of its own.

export interface ReactRecord {
  element: object;
  /** Higher for one made later. */
  serial: number;
}

export interface Records {
  byProps: WeakMap<object, ReactRecord>;
  /** Where a plain script made each element. */
  stacks: WeakMap<Element, Error>;
}

export const RECORDS = Symbol.for("annotate.records");

/** Undefined on a host that is not hooked. */
export function records(): Records | undefined {
  return Reflect.get(window, RECORDS);
}
