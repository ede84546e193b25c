/**
 * One tag on the way from an element outwards: its own, then that of the component which rendered it, and so on.
 * `annotate_mcp.source.clues` reads these.
 */
export interface Step {
  /** The element's or component's name. */
  tag: string;
  /** The component in whose code the tag is written. */
  owner?: string;
  file?: string;
  line?: number;
  /** From 0. */
  column?: number;
  stack?: Error;
  /** What a component was given. */
  props?: Record<string, unknown>;
  /** The framework says only that the tag is written here or in a later step's file. */
  is_vague?: boolean;
}

/** The name that a file gives its component. */
export function stemOf(file: string | undefined): string | undefined {
  return file?.match(/([^/\\]+)\.\w+$/)?.[1];
}
