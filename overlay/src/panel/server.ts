import { BINDING, type Command, type Outcome } from "../protocol";
import type { Binding } from "../threshold";

// A call is slow when the disk is. That the server has gone shows in its not answering an empty one.
const SLOW_MS = 1000;
const GONE_MS = 6000;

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
      const answer = this.#binding(this.#secret, message);
      return JSON.parse(await (command.type === "pull" ? answer : this.#unlessGone(answer)));
    } catch {
      return {
        error: "The server does not answer. Copy your words, and have the agent open the page again.",
        update: null,
        ids: [],
        text: null,
      };
    }
  }

  /** In a browser that outlives the server, a call is never answered and never fails. */
  async #unlessGone(answer: Promise<string>): Promise<string> {
    while (!(await settles(answer, SLOW_MS))) {
      if (!(await settles(Promise.race([answer, this.#binding("", "")]), GONE_MS))) throw new Error("gone");
    }
    return answer;
  }
}

function settles(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    promise.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}
