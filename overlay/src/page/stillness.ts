import { listen } from "./builtins";
import { everyElement } from "./tree";

/** Holds animations and video, and lets go of just those that it held. */
export class Stillness {
  readonly #resumes: (() => void)[] = [];

  set isOn(isOn: boolean) {
    if (!isOn) for (const resume of this.#resumes.splice(0)) resume();
    else if (!this.#resumes.length) {
      this.#holdFrames();
      this.#holdAll();
    }
  }

  #holdAll(): void {
    const listening = new AbortController();
    this.#resumes.push(() => listening.abort());
    const { signal } = listening;
    listen(window, "play", ({ target }) => this.#holdPlayer(target), { signal });
    this.#holdAnimations(document);
    for (const element of everyElement()) {
      this.#holdPlayer(element);
      if (element.shadowRoot) this.#holdAnimations(element.shadowRoot);
    }
  }

  #holdAnimations(root: DocumentOrShadowRoot): void {
    // By their rate, because after `pause()` and `play()` a style sheet can no longer pause them.
    for (const animation of root.getAnimations()) {
      const rate = animation.playbackRate;
      animation.playbackRate = 0;
      this.#resumes.push(() => {
        animation.playbackRate = rate;
      });
    }
  }

  #holdPlayer(element: EventTarget | null): void {
    if (element instanceof HTMLMediaElement && !element.paused) {
      element.pause();
      this.#resumes.push(() => void element.play().catch(() => {}));
    } else if (element instanceof SVGSVGElement && !element.animationsPaused()) {
      element.pauseAnimations();
      this.#resumes.push(() => element.unpauseAnimations());
    }
  }

  /** What a script draws frame by frame: its callbacks come, and wait here. */
  #holdFrames(): void {
    const request = window.requestAnimationFrame;
    let isHeld = true;
    window.requestAnimationFrame = (draw) =>
      request((time) => (isHeld ? this.#resumes.push(() => request(draw)) : draw(time)));
    this.#resumes.push(() => {
      isHeld = false;
      window.requestAnimationFrame = request;
    });
  }
}
