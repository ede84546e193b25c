import { type Step, stemOf } from "./step";

interface Component {
  name?: string;
  __name?: string;
  __file?: string;
}

interface Instance {
  type: Component;
  vnode: VNode;
}

interface VNode {
  props: Record<string, unknown> | null;
  /** The instance whose template has this node, which for a slot's content is not the one around it. */
  ctx: Instance | null;
}

export function* vueSteps(element: Element): Generator<Step> {
  // The elements of a long static run have no node of their own.
  let nearest: (Element & { __vnode?: VNode }) | null = element;
  while (nearest && !nearest.__vnode) nearest = nearest.parentElement;
  let [tag, vnode] = [element.localName, nearest?.__vnode];
  while (vnode?.ctx) {
    const { type } = vnode.ctx;
    const owner = type.name ?? type.__name ?? stemOf(type.__file);
    yield { tag, owner, file: type.__file, props: vnode.props ?? {}, is_vague: nearest !== element };
    [tag, vnode] = [owner ?? "", vnode.ctx.vnode];
  }
}
