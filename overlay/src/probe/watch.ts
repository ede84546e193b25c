import { nameOf } from "../page/describe/element";
import { tidy } from "../page/describe/text";
import { everyElement } from "../page/tree";
import { DIALOG, isInTheWay } from "./blockers";
import { floats, hitAt, mentionOf } from "./sight";

/** Notices what an action sets off within the document. */
export class Watch {
  #dialogs: Element[] = [];
  readonly #objections = new Map<string, string>();

  readonly #onInvalid = ({ target }: Event): void => {
    const field = target as HTMLInputElement;
    this.#objections.set(tidy(nameOf(field) || field.name), tidy(field.validationMessage));
  };

  constructor() {
    addEventListener("invalid", this.#onInvalid, true);
  }

  begin(): void {
    this.#dialogs = openDialogs();
    this.#objections.clear();
  }

  /** Once the page has handled the input, and drawn what follows from it at once. */
  async changes() {
    await drawn();
    if (!openDialogs().length) await backdropFadedIn();
    const opened = openDialogs().filter((dialog) => !this.#dialogs.includes(dialog));
    return {
      isClosing: window.closed,
      dialogs: opened.map((dialog) => tidy(nameOf(dialog)) || mentionOf(dialog).text),
      objections: [...this.#objections],
    };
  }
}

function drawn(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Some libraries show a dialog only then. */
async function backdropFadedIn(): Promise<void> {
  const middle = hitAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const fades =
    middle && floats(middle) ? middle.getAnimations().filter((each) => each instanceof CSSTransition) : [];
  if (!fades.length) return;
  await Promise.allSettled(fades.map((fade) => fade.finished));
  await drawn();
}

function openDialogs(): Element[] {
  return everyElement()
    .filter((element) => element.matches(DIALOG) && isInTheWay(element))
    .toArray();
}
