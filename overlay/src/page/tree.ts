/** The parent element, or at the top of a shadow tree its host. */
function parentOf(element: Element): Element | null {
  const parent = element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : element.parentElement;
}

/** The element and those around it, innermost first, as far as `<body>`, which is left out. */
export function lineage(element: Element): Element[] {
  const found: Element[] = [];
  for (let each: Element | null = element; each && !isPageItself(each); each = parentOf(each)) {
    found.push(each);
  }
  return found;
}

export function isPageItself(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

export function rootOf(element: Element): Document | ShadowRoot {
  return element.getRootNode() as Document | ShadowRoot;
}

export function isRendered(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true });
}

export function isSeen(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** In open shadow roots too. */
export function* everyElement(root: ParentNode = document): Generator<Element> {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}
