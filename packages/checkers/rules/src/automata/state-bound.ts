import { LimitError } from '@rehearsal/support';

/** Stops a search that has grown too large, rather than let it guess. */
export class StateBound {
  constructor(readonly most: number) {}

  /** @param task Completes "The analysis stopped while ...". */
  check(count: number, task: string): void {
    if (count <= this.most) return;
    throw new LimitError(
      `The analysis stopped without an answer: it passed ${this.most} states while ${task}. Raise maxStates, or analyse fewer or smaller rules.`,
    );
  }
}

/** Numbers states as they are found. Looping over `states` visits those added on the way too. */
export class StateTable<State> {
  readonly states: State[] = [];
  readonly #numbers = new Map<string, number>();

  constructor(
    readonly keyOf: (state: State) => string,
    readonly bound: StateBound,
    readonly task: string,
  ) {}

  numberOf(state: State): number {
    const key = this.keyOf(state);
    let number = this.#numbers.get(key);
    if (number === undefined) {
      number = this.states.push(state) - 1;
      this.#numbers.set(key, number);
      this.bound.check(this.states.length, this.task);
    }
    return number;
  }

  at(number: number): State {
    return this.states[number] as State;
  }
}
