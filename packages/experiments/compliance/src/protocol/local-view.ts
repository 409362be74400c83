import { standIn, type ExpectedMessage, type Model, type Stepper } from '@rehearsal/conformance';
import { Recording, type Message } from '@rehearsal/core';
import { LimitError } from '@rehearsal/support';

const FEW_POSSIBILITIES = 200;
const MOST_POSSIBILITIES = 5000;

/** One place where the conversation may be, with the unseen requests that still await a reply there. */
interface Possibility {
  readonly stepper: Stepper;
  readonly unanswered: readonly Message[];
}

/** A conversation as one role sees it. What the others tell each other is unseen, so it may be anything allowed. */
export class LocalView {
  #possibilities: Possibility[];

  /**
   * @param role As the model spells it.
   * @param callbacks The returns that come as messages of their own, which an acknowledgement must not be taken for.
   */
  constructor(
    model: Model,
    private readonly role: string,
    callbacks: readonly Pick<Message, 'from' | 'to' | 'operation'>[],
  ) {
    const stepper = model.stepper();
    stepper.foresee(
      callbacks.map(({ from, to, operation }) => Recording.draft({ from, to, operation, kind: 'request' })),
    );
    this.#possibilities = this.#withUnseen([{ stepper, unanswered: [] }]);
  }

  get mayEnd(): boolean {
    return this.#possibilities.some(({ stepper }) => stepper.mayEnd);
  }

  /** The messages to and from the role that may come next. */
  get enabled(): ExpectedMessage[] {
    return this.#visible(({ enabled }) => enabled);
  }

  /** Those of them that bring the end nearer. */
  get owed(): ExpectedMessage[] {
    return this.#visible(({ owed }) => owed);
  }

  /** False, with nothing changed, if the message is allowed nowhere. */
  advance(message: Message): boolean {
    const next = this.#possibilities
      .map(({ stepper, unanswered }) => ({ stepper: stepper.fork(), unanswered }))
      .filter(({ stepper }) => stepper.advance(message) !== 'deviates');
    if (next.length > 0) this.#possibilities = this.#withUnseen(next);
    return next.length > 0;
  }

  #visible(list: (stepper: Stepper) => ExpectedMessage[]): ExpectedMessage[] {
    const all = this.#possibilities.flatMap(({ stepper }) => list(stepper));
    return [...new Set(all)].filter(({ from, to }) => from === this.role || to === this.role);
  }

  /** Unseen multi-instance tasks have no end of states. Then it is enough to take each task once between two messages. */
  #withUnseen(seeds: readonly Possibility[]): Possibility[] {
    const found =
      this.#explore(seeds, Infinity, FEW_POSSIBILITIES) ?? this.#explore(seeds, 1, MOST_POSSIBILITIES);
    if (found) return found;
    throw new LimitError(
      `The other roles may be in more than ${MOST_POSSIBILITIES} places. Check the protocol with a smaller diagram.`,
    );
  }

  #explore(seeds: readonly Possibility[], mostRepeats: number, limit: number): Possibility[] | undefined {
    const found = new Map(
      seeds.map((seed) => [seed.stepper.state, { ...seed, taken: [] as ExpectedMessage[] }]),
    );
    // The loop also visits what it adds.
    for (const possibility of found.values()) {
      for (const expected of possibility.stepper.enabled) {
        if (expected.from === this.role || expected.to === this.role) continue;
        if (possibility.taken.filter((earlier) => earlier === expected).length >= mostRepeats) continue;
        for (const next of this.#after(possibility, expected)) {
          if (!found.has(next.stepper.state))
            found.set(next.stepper.state, { ...next, taken: [...possibility.taken, expected] });
        }
      }
      if (found.size > limit) return undefined;
    }
    return [...found.values()];
  }

  #after(
    { stepper, unanswered }: Possibility,
    { from, to, operation, kind, interaction }: ExpectedMessage,
  ): Possibility[] {
    const requests =
      kind === 'request' ? [undefined] : unanswered.filter((open) => open.from === to && open.to === from);
    return requests.flatMap((answers) => {
      const message = Recording.draft({
        from,
        to,
        answers,
        operation: answers?.operation ?? operation,
        kind: kind === 'reply' ? 'response' : kind,
      });
      const fork = stepper.fork();
      if (fork.advance(standIn(message, interaction)) !== 'accepted') return [];
      const open = answers ? unanswered.filter((other) => other !== answers) : [...unanswered, message];
      return [{ stepper: fork, unanswered: open }];
    });
  }
}
