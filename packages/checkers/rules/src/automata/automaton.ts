import { distancesTo, firstOfEach, mergeStates, numberKeys, type Moves } from './graphs';

/** A trace, with each message given as the number of its letter. */
export type Word = readonly number[];

/** A complete deterministic automaton that starts in state 0. Letters that it cannot tell apart share a column. */
export class Automaton {
  readonly #distances: readonly number[];

  private constructor(
    readonly columns: readonly number[],
    readonly moves: Moves,
    readonly accepting: readonly boolean[],
  ) {
    this.#distances = distancesTo(accepting, moves);
  }

  static minimal(columns: readonly number[], moves: Moves, accepting: readonly boolean[]): Automaton {
    const merged = mergeStates(accepting.map(String), moves);
    return new Automaton(
      columns,
      merged.moves,
      merged.kept.map((state) => accepting[state] === true),
    );
  }

  next(state: number, letter: number): number {
    return this.moves[state]?.[this.columns[letter] as number] as number;
  }

  /** The fewest letters that lead to acceptance: `Infinity` once the violation is final. */
  distance(state: number): number {
    return this.#distances[state] as number;
  }

  after(word: Word): number {
    return word.reduce((state, letter) => this.next(state, letter), 0);
  }

  accepts(word: Word): boolean {
    return this.distance(this.after(word)) === 0;
  }

  complement(): Automaton {
    return new Automaton(
      this.columns,
      this.moves,
      this.accepting.map((accepts) => !accepts),
    );
  }
}

/** Several automata that read the same word. A state is one state of each. */
export class Product {
  constructor(readonly automata: readonly Automaton[]) {}

  get start(): number[] {
    return this.automata.map(() => 0);
  }

  next(state: readonly number[], letter: number): number[] {
    return this.automata.map((automaton, place) => automaton.next(state[place] as number, letter));
  }

  /** 0 when all accept, and `Infinity` when one never can. */
  distance(state: readonly number[]): number {
    return this.automata.reduce(
      (sum, automaton, place) => sum + automaton.distance(state[place] as number),
      0,
    );
  }

  /** For each letter, the number of its group: those of one group have the same effect on every automaton. */
  groupsOf(letters: Word): number[] {
    return numberKeys(letters.map((letter) => this.automata.map(({ columns }) => columns[letter]).join()));
  }

  /** The first letter of each group. */
  distinct(letters: Word): number[] {
    return firstOfEach(this.groupsOf(letters)).map((place) => letters[place] as number);
  }
}
