import type { FromPage, FromPanel, ShownShape } from "../messages";
import type { Panes } from "./framing";
import { PageLink } from "./page-link";

/** A frame that is out of sight paints nothing, and one that has gone says nothing. */
const PATIENCE = { look: 400, locate: 2000, veil: 150 };

type Question = FromPanel & { type: keyof typeof PATIENCE };
type Answer = FromPage & { ticket: number };
type Listener = (message: FromPage, side: Side, port?: MessagePort) => Promise<void> | void;

/** The page side of one document, as the panel knows it. */
export class Side {
  readonly outer: Side | null;
  /** Among the frames of `outer`. */
  readonly id: number;
  /** Which marks are this frame's. Null until it is known. */
  address: string | null = null;
  /** Whether it may be showing anything that a picture must not have. */
  isShowing = false;
  readonly #link: PageLink;
  readonly #questions = new Map<number, (answer: Answer) => void>();
  #lastTicket = 0;
  #queue: Promise<void> = Promise.resolve();

  /** `listener` gets each message when it has finished with the one before. */
  constructor(port: MessagePort, listener: Listener, outer: Side | null = null, id = 0) {
    this.outer = outer;
    this.id = id;
    this.#link = new PageLink(port, (message, inner) => {
      const question = "ticket" in message && this.#questions.get(message.ticket);
      if (question) question(message as Answer);
      else this.#queue = this.#queue.then(() => listener(message, this, inner)).catch(reportError);
    });
  }

  isWithin(other: Side): boolean {
    return this === other || !!this.outer?.isWithin(other);
  }

  send(message: FromPanel): void {
    this.#link.send(message);
  }

  show(shapes: ShownShape[]): void {
    if (shapes.length || this.isShowing) this.send({ type: "shapes", shapes });
    this.isShowing ||= shapes.length > 0;
  }

  close(): void {
    this.#link.close();
  }

  /** Where its frame now lies, or null if that has gone. */
  async locate(): Promise<Panes | null> {
    const { outer } = this;
    if (!outer) return null;
    const [answer, around] = await Promise.all([
      outer.ask({ type: "locate", ticket: 0, id: this.id }),
      outer.locate(),
    ]);
    if (answer?.type !== "located" || !answer.pane || (outer.outer && !around)) return null;
    return [...(around ?? []), answer.pane] as Panes;
  }

  /** Its tickets are negative, which the server's are not. */
  ask(question: Question): Promise<Answer | null> {
    const ticket = --this.#lastTicket;
    return new Promise<Answer | null>((resolve) => {
      this.#questions.set(ticket, resolve);
      setTimeout(resolve, PATIENCE[question.type], null);
      this.send({ ...question, ticket });
    }).finally(() => this.#questions.delete(ticket));
  }
}
