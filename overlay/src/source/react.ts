import { records } from "./records";
import type { Step } from "./step";

type Type = string | { displayName?: string; name?: string; render?: Type; type?: Type } | null;

interface Place {
  fileName: string;
  lineNumber: number;
  columnNumber: number;
}

/** A fiber, or what the server says of one of its components. */
interface Instance {
  type?: Type;
  alternate?: Instance | null;
  memoizedProps?: Record<string, unknown>;
  _debugOwner?: Instance | null;
  _debugSource?: Place | null;
  _debugStack?: Error | null;
  name?: string;
  owner?: Instance | null;
  debugStack?: Error | null;
}

interface ReactElement {
  _source?: Place | null;
  _debugStack?: Error | null;
}

export function* reactSteps(element: Element): Generator<Step> {
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  let instance: Instance | null | undefined = key && Reflect.get(element, key);
  // A production build keeps no owners.
  if (instance?._debugOwner === undefined) return;
  while (instance) {
    const latest = latestElementOf(instance);
    const owner: Instance | null | undefined = instance._debugOwner ?? instance.owner;
    const place = latest?._source ?? instance._debugSource;
    yield {
      tag: nameOf(instance) ?? "",
      owner: owner ? nameOf(owner) : undefined,
      ...(place && { file: place.fileName, line: place.lineNumber, column: place.columnNumber - 1 }),
      stack: latest?._debugStack ?? instance._debugStack ?? instance.debugStack ?? undefined,
      props: instance.memoizedProps,
    };
    instance = owner;
  }
}

/** Of a fiber's two copies, either may be the one on the screen. */
function latestElementOf({ memoizedProps, alternate }: Instance): ReactElement | undefined {
  const [one, other] = [memoizedProps, alternate?.memoizedProps].map(
    (props) => props && records()?.byProps.get(props),
  );
  return (one && other && other.serial > one.serial ? other : (one ?? other))?.element;
}

function nameOf(instance: Instance): string | undefined {
  return instance.name ?? nameOfType(instance.type);
}

function nameOfType(type: Type | undefined): string | undefined {
  if (!type || typeof type === "string") return type || undefined;
  return type.displayName || type.name || nameOfType(type.render ?? type.type);
}
