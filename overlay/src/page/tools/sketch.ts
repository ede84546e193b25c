import type { Point } from "../../protocol";
import type { Host } from "../host";
import { Ink } from "../marks/ink";

/** The ink of a gesture that is still under way. Meanwhile the panel and the marks let the pointer pass. */
export class Sketch {
  readonly #host: Host;
  readonly #ink: Ink;

  constructor(host: Host) {
    this.#host = host;
    this.#ink = new Ink(host.viewportLayer);
  }

  draw(lines: Point[][]): void {
    this.#host.stage.classList.add("drawing");
    this.#ink.draw(lines.map((line) => line.map(({ x, y }) => [x, y])));
  }

  clear(): void {
    this.#host.stage.classList.remove("drawing");
    this.#ink.draw([]);
  }
}
