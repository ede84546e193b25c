/** A constructed style sheet, which a strict content security policy allows where it forbids `<style>`. */
export function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
