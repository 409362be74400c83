import {
  choosesMessage,
  DEFAULT_WAIT,
  formatPattern,
  noteTestAction,
  type Message,
  type MessagePattern,
} from '@rehearsal/core';
import { checkCount, checkDuration, checkOptionNames, clock, plural, TimeoutError } from '@rehearsal/support';
import type { FaultAction, FaultSelection } from './fault-action';

/** A fault that lies in wait for its messages. */
export class Injection {
  /** @internal */
  readonly pattern: MessagePattern;
  /** @internal */
  readonly action: FaultAction;
  readonly #first: number;
  readonly #last: number;
  readonly #messages: Message[] = [];
  readonly #waiters = new Set<(message: Message) => void>();
  readonly #listeners: ((message: Message) => void)[] = [];
  #matches = 0;
  #isRemoved = false;

  /** @internal */
  constructor(pattern: MessagePattern, selection: FaultSelection, action: FaultAction) {
    checkOptionNames('A fault', selection, ['nth', 'times']);
    const { nth, times = nth === undefined ? undefined : 1 } = selection;
    this.pattern = pattern;
    this.action = action;
    this.#first = checkCount('nth', nth ?? 1);
    this.#last = times === undefined ? Infinity : this.#first + checkCount('times', times) - 1;
  }

  /** The messages that it was applied to. */
  get messages(): readonly Message[] {
    return this.#messages;
  }

  /** Resolves to the first message that it was applied to. Default deadline: 3,000 ms. */
  fired(options: { readonly timeout?: number | undefined } = {}): Promise<Message> {
    checkOptionNames('fired', options, ['timeout']);
    const timeout = checkDuration('timeout', options.timeout ?? DEFAULT_WAIT);
    const [first] = this.#messages;
    if (first) return Promise.resolve(first);
    return new Promise((resolve, reject) => {
      const cancel = clock.after(timeout, () =>
        reject(new TimeoutError(`This fault did not fire within ${timeout} ms: ${this.toString()}`)),
      );
      this.#waiters.add((message) => {
        cancel();
        resolve(message);
      });
    });
  }

  /** Leaves later messages alone. */
  remove(): void {
    this.#isRemoved = true;
  }

  toString(): string {
    const which = this.#first > 1 ? `match ${this.#first} of ` : '';
    const seen = plural(this.#matches, 'message');
    return `${this.action.kind} on ${which}${formatPattern(this.pattern)} (${seen} matched)`;
  }

  /** @internal */
  get isRemoved(): boolean {
    return this.#isRemoved;
  }

  /** @internal */
  get isArmed(): boolean {
    return !this.#isRemoved && this.#matches < this.#last;
  }

  /** @internal Counts a match, and says whether it is one of the chosen. */
  chooses(message: Message): boolean {
    return this.isArmed && choosesMessage(this.pattern, message) && ++this.#matches >= this.#first;
  }

  /** @internal `listener` hears of each message that gets the fault. */
  onFired(listener: (message: Message) => void): void {
    this.#listeners.push(listener);
  }

  /** @internal */
  noteFired(message: Message): void {
    this.#messages.push(message);
    for (const listener of this.#listeners) listener(message);
    for (const waiter of this.#waiters) waiter(message);
    this.#waiters.clear();
  }
}

/** Keeps its messages back until the test lets them go. */
export class Hold extends Injection {
  readonly #held: (() => void)[] = [];
  #isReleased = false;

  /** Lets the held messages go on, in order, and holds no more. */
  release(): void {
    if (!this.#isReleased) noteTestAction();
    this.#isReleased = true;
    for (const resume of this.#held.splice(0)) resume();
  }

  override remove(): void {
    super.remove();
    this.release();
  }

  /** @internal */
  override get isArmed(): boolean {
    return !this.#isReleased && super.isArmed;
  }

  /** @internal */
  whenReleased(resume: () => void): void {
    if (this.#isReleased) resume();
    else this.#held.push(resume);
  }
}
