import { BINDING, type Command, type Outcome } from "../protocol";

type Binding = (secret: string, message: string) => Promise<string>;

/** The only way from the browser to the review. */
export class Server {
  readonly #binding: Binding = Reflect.get(window, BINDING);
  readonly #secret: string;

  constructor(secret: string) {
    this.#secret = secret;
  }

  /** Never rejects: a failure is an outcome with an error. */
  async call(command: Command): Promise<Outcome> {
    try {
      // Half an emoji is not text, and the server would refuse the whole message for it.
      const message = JSON.stringify(command, (_, value) =>
        typeof value === "string" ? value.toWellFormed() : value,
      );
      return JSON.parse(await this.#binding(this.#secret, message));
    } catch {
      return {
        error: "The server did not answer. Copy your words, then reload the page.",
        update: null,
        ids: [],
        text: null,
      };
    }
  }
}
