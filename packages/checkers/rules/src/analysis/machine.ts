import type { Alphabet } from '../alphabet/alphabet';
import type { Word } from '../automata/automaton';
import type { Strategy } from '../automata/game';

/** A winning strategy, with what its numbers mean. */
export interface Machine {
  readonly alphabet: Alphabet;
  readonly inputs: Word;
  readonly strategy: Strategy;
}
