import { Product, type Automaton, type Word } from './automaton';
import { distancesTo, mergeStates, type Moves } from './graphs';
import { StateTable, type StateBound } from './state-bound';

/** A move that the player does not have. */
const NONE = -1;

/** What the system sends at the start, and in each state after each input. It starts in state 0. */
export interface Strategy {
  readonly opening: Word;
  /** By state and by place among the inputs. An input that cannot come has no reaction. */
  readonly reactions: readonly (readonly ({ readonly outputs: Word; readonly next: number } | undefined)[])[];
}

export interface Sides {
  readonly inputs: Word;
  readonly outputs: Word;
  /** The order of executions, which neither side can break and only the environment moves on. */
  readonly phases: Automaton;
}

/**
 * The system sends any finite number of outputs at the start and after each input. Since the environment may stop
 * whenever it has the turn, the system may fall silent only where every rule holds.
 */
export class Game {
  readonly #outputs: Word;
  readonly #byOutput: Moves;
  readonly #byInput: Moves;
  /** For each state, how many more inputs the system can survive if it falls silent there; -1 if a rule is broken. */
  readonly #endurance: number[];

  constructor(
    rules: readonly Automaton[],
    readonly sides: Sides,
    bound: StateBound,
  ) {
    const { phases, inputs } = sides;
    const product = new Product([phases, ...rules]);
    const isLost = (state: readonly number[]): boolean => product.distance(state) === Infinity;
    const table = new StateTable<readonly number[]>(
      (state) => (isLost(state) ? 'lost' : state.join()),
      bound,
      'solving the game',
    );
    const [byOutput, byInput]: [number[][], number[][]] = [[], []];
    this.#outputs = product.distinct(sides.outputs);
    table.numberOf(product.start);
    for (const state of table.states) {
      const [phase = 0] = state;
      const move = (letter: number, isLegal: boolean): number =>
        isLegal ? table.numberOf(product.next(state, letter)) : NONE;
      byOutput.push(
        isLost(state)
          ? []
          : this.#outputs.map((letter) => move(letter, phases.next(phase, letter) === phase)),
      );
      byInput.push(
        product.distance(state) > 0
          ? []
          : inputs.map((letter) => move(letter, phases.distance(phases.next(phase, letter)) === 0)),
      );
    }
    this.#byOutput = byOutput;
    this.#byInput = byInput;
    this.#endurance = table.states.map((state) => (product.distance(state) === 0 ? Infinity : -1));
    for (let round = 0; this.#dropUnsafe(round); round++);
  }

  get isWon(): boolean {
    return this.#distances(Infinity)[0] !== Infinity;
  }

  /** Of a game that is won: the strategy that always sends as little as it can, with like states merged. */
  strategy(): Strategy {
    const distances = this.#distances(Infinity);
    const start = this.#walk(0, distances);
    const numbers = new Map([[start.state, 0]]);
    const numberOf = (state: number): number =>
      numbers.get(state) ?? numbers.set(state, numbers.size).size - 1;
    const rows: ({ outputs: Word; next: number } | undefined)[][] = [];
    for (const rest of numbers.keys()) {
      const walks = (this.#byInput[rest] ?? []).map((state) =>
        state === NONE ? undefined : this.#walk(state, distances),
      );
      rows.push(walks.map((walk) => walk && { outputs: walk.outputs, next: numberOf(walk.state) }));
    }
    const { kept, moves } = mergeStates(
      rows.map((row) => row.map((reaction) => reaction?.outputs.join() ?? 'none').join(';')),
      rows.map((row) => row.map((reaction) => reaction?.next ?? 0)),
    );
    const reactions = kept.map((old, state) =>
      (rows[old] ?? []).map(
        (reaction, input) => reaction && { ...reaction, next: moves[state]?.[input] as number },
      ),
    );
    return { opening: start.outputs, reactions };
  }

  /** Of a game that is lost: a play in which the system holds out as long as it can, until no outputs can help. */
  losingPlay(): Word {
    const play: number[] = [];
    const best = this.#endurance.reduce(
      (most, rounds) => (rounds < Infinity ? Math.max(most, rounds) : most),
      -1,
    );
    let state = 0;
    for (let rounds = best; rounds >= 0; rounds--) {
      const distances = this.#distances(rounds);
      if (distances[state] === Infinity) continue;
      const walk = this.#walk(state, distances);
      const moves = this.#byInput[walk.state] ?? [];
      const input = moves.findIndex((target) => distances[target] === Infinity);
      play.push(...walk.outputs, this.sides.inputs[input] as number);
      state = moves[input] as number;
    }
    return play;
  }

  /** How many outputs lie between each state and one that endures so many rounds. */
  #distances(rounds: number): number[] {
    return distancesTo(
      this.#endurance.map((endurance) => endurance >= rounds),
      this.#byOutput,
    );
  }

  /** Marks the states from which one input leaves no way back to a safe one, and says whether there were any. */
  #dropUnsafe(round: number): boolean {
    const distances = this.#distances(Infinity);
    const unsafe = [...this.#endurance.keys()].filter(
      (state) =>
        this.#endurance[state] === Infinity &&
        this.#byInput[state]?.some((target) => distances[target] === Infinity),
    );
    for (const state of unsafe) this.#endurance[state] = round;
    return unsafe.length > 0;
  }

  #walk(from: number, distances: readonly number[]): { outputs: Word; state: number } {
    const outputs: number[] = [];
    let state = from;
    for (let left = distances[from] as number; left > 0; left--) {
      const moves = this.#byOutput[state] ?? [];
      const output = moves.findIndex((target) => distances[target] === left - 1);
      outputs.push(this.#outputs[output] as number);
      state = moves[output] as number;
    }
    return { outputs, state };
  }
}
