// Makes a figure's pictures, style sheets and fonts work in a shadow root as they would in a document.
const LONGEST_WAIT_MILLISECONDS = 3000;

/** Puts the figure into `shadow` at once, and its fonts into `fonts`. Resolves to the pictures that failed. */
export async function loadAssets(
  root: SVGSVGElement,
  shadow: ShadowRoot,
  fonts: CSSStyleSheet,
): Promise<string[]> {
  const pictures = [...root.querySelectorAll("image")].filter(({ href }) => href.baseVal);
  const addresses = pictures.map(refetch);
  const importers = [...root.querySelectorAll("style")].filter((style) =>
    style.textContent.includes("@import"),
  );
  const outcomes = Promise.all([...pictures, ...importers].map(hasFailed));
  shadow.append(root);
  const adapt = () => fonts.replaceSync([...shadow.styleSheets].flatMap(adapted).join("\n"));
  adapt();
  const failed = await outcomes;
  if (importers.length) adapt();
  return addresses.filter((_, index) => failed[index]);
}

/** The browser would show a rewritten picture as it first had it. Returns its address. */
function refetch({ href }: SVGImageElement): string {
  if (href.baseVal.startsWith("data:")) return "an embedded picture";
  const address = URL.parse(href.baseVal.replace(/^file:\/*/, "/@fs/"), location.href);
  if (address?.origin !== origin) return href.baseVal;
  address.search = crypto.randomUUID();
  href.baseVal = address.href;
  return address.href;
}

function hasFailed(element: Element): Promise<boolean> {
  return new Promise((resolve) => {
    element.addEventListener("load", () => resolve(false));
    element.addEventListener("error", () => resolve(true));
    setTimeout(resolve, LONGEST_WAIT_MILLISECONDS, false);
  });
}

/** A shadow tree has no `:root`, and its `@font-face` rules are ignored, so those are returned. */
function adapted(sheet: CSSStyleSheet | null): string[] {
  const base = sheet?.href ?? location.href;
  const absolute = (whole: string, address: string) => {
    const found = URL.parse(address, base);
    return found ? `url("${found.href}")` : whole;
  };
  const fontsIn = (rule: CSSRule): string[] => {
    if (rule instanceof CSSFontFaceRule) return [rule.cssText.replaceAll(/url\("(.*?)"\)/g, absolute)];
    if (rule instanceof CSSImportRule)
      return URL.parse(rule.href, base)?.origin === origin ? adapted(rule.styleSheet) : [];
    if (rule instanceof CSSStyleRule)
      rule.selectorText = rule.selectorText.replaceAll(":root", ":host > svg");
    return rule instanceof CSSGroupingRule ? [...rule.cssRules].flatMap(fontsIn) : [];
  };
  try {
    return [...(sheet?.cssRules ?? [])].flatMap(fontsIn);
  } catch {
    // One that did not load may not be read.
    return [];
  }
}
