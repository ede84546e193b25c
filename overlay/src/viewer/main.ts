// The only script of a figure's page. The overlay comes into that page as into any other.
import { type Figure, VIEWER } from "../protocol";
import { FigureViewer } from "./viewer";

/** A parameter of the function that the server wraps the bundle in. */
declare const figure: Figure;

history.scrollRestoration = "manual";
Reflect.set(window, Symbol.for(VIEWER), new FigureViewer(figure));
