// Notes what cannot be worked out afterwards. Runs before the page's scripts, and only on the developer's own hosts.
import { RECORDS, type Records } from "./records";

const { apply, defineProperty } = Reflect;
const { now } = Date;
const Stack = Error;

const DEVTOOLS_HOOK = "__REACT_DEVTOOLS_GLOBAL_HOOK__";
const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };
/** A stack costs many times what its element does, so a page that makes a flood of them pays only for these. */
const MOST_STACKS_A_SECOND = 500;

/** `ownOrigins` is a pattern for `scheme://host:port`. */
export function installHooks(ownOrigins: string): void {
  const site = URL.parse(origin);
  if (!site) return;
  const address = `${site.protocol}//${site.hostname}:${site.port || DEFAULT_PORTS[site.protocol]}`;
  if (!new RegExp(ownOrigins).test(address)) return;
  const records: Records = { byProps: new WeakMap(), stacks: new WeakMap() };
  defineProperty(window, RECORDS, { value: records });
  recordReactElements(records);
  const hasReact = greetReact();
  recordCreation(records, () => hasReact() || "__VUE__" in window || "__svelte" in window);
}

/** A fiber keeps its first element's stack through a hot update, but its props lead to the latest element. */
function recordReactElements({ byProps }: Records): void {
  const define = Object.defineProperty;
  const remember = byProps.set.bind(byProps);
  let serial = 0;
  Object.defineProperty = function defineProperty(target, key, descriptor) {
    if (key === "_debugStack" || key === "_source") {
      const element = target as { props?: unknown };
      if (element.props instanceof Object) remember(element.props, { element, serial: ++serial });
    }
    return define(target, key, descriptor);
  };
}

/** React stops taking stacks once it has counted 10,000. Returns a way to ask whether React has started. */
function greetReact(): () => boolean {
  const renderers = new Map<number, object>();
  const hook = {
    renderers,
    supportsFiber: true,
    inject(renderer: { currentDispatcherRef?: object }): number {
      const [shared, count] = [renderer.currentDispatcherRef, "recentlyCreatedOwnerStacks"];
      if (shared && count in shared) defineProperty(shared, count, { get: () => 0, set: () => {} });
      return renderers.set(renderers.size + 1, renderer).size;
    },
    onCommitFiberRoot() {},
    onCommitFiberUnmount() {},
  };
  // On the prototype, because React's own tools stay away from a window that has a hook of its own.
  defineProperty(Window.prototype, DEVTOOLS_HOOK, { value: hook, writable: true, configurable: true });
  return () => renderers.size > 0;
}

function recordCreation({ stacks }: Records, hasFramework: () => boolean): void {
  const remember = stacks.set.bind(stacks);
  let [since, taken] = [0, 0];
  const mayTakeStack = (): boolean => {
    if (now() - since > 1000) [since, taken] = [now(), 0];
    return taken++ < MOST_STACKS_A_SECOND && !hasFramework();
  };
  for (const name of ["createElement", "createElementNS"] as const) {
    const value = new Proxy(Document.prototype[name], {
      apply(create, self, args) {
        const element: Element = apply(create, self, args);
        if (mayTakeStack()) remember(element, new Stack());
        return element;
      },
    });
    defineProperty(Document.prototype, name, { value });
  }
}
