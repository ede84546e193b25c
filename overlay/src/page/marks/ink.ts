import type { Shape } from "../../protocol";
import { svg } from "../builtins";

/** A line in the accent colour with a light rim, legible on any page. */
export class Ink {
  readonly #paths: SVGPathElement[];

  #data = "";

  constructor(parent: Element, className = "") {
    const canvas = svg("svg", `ink ${className}`, parent);
    this.#paths = ["reach", "rim", "line"].map((name) => svg("path", name, canvas));
  }

  draw(strokes: Shape["strokes"]): void {
    // The closing `h0` makes a dot of a stroke that has one point.
    const data = strokes.map((stroke) => `M${stroke.join(" ")}h0`).join("");
    if (data === this.#data) return;
    this.#data = data;
    for (const path of this.#paths) path.setAttribute("d", data);
  }
}
