import type { Trace } from '@rehearsal/core';
import { SeededRandom } from '@rehearsal/support';
import type { Alphabet } from '../alphabet/alphabet';
import { Transcript, type ValueSource } from '../alphabet/transcript';
import type { Word } from '../automata/automaton';
import { scenariosOf, type CompiledRule } from '../compiling/compiled-rule';

const TRIES = 300;

/** The value of a variable about which nothing is known. */
export const SOME_VALUE = 1;

function* valueSources(rules: readonly CompiledRule[]): Generator<ValueSource> {
  yield () => SOME_VALUE;
  yield () => String(SOME_VALUE);
  const guards = rules.flatMap(scenariosOf).flatMap((scenario) => scenario.guards);
  const guarded = new Set(guards.flatMap(({ uses }) => uses));
  const around = (value: unknown): unknown[] =>
    typeof value === 'number' ? [value - 1, value, value + 1] : [value];
  const values = [1, 2, 3, ...guards.flatMap(({ constants }) => constants.flatMap(around))];
  const random = new SeededRandom(1);
  for (let tried = 0; tried < TRIES && guarded.size > 0; tried++) {
    const chosen = new Map([...guarded].map((variable) => [variable, random.pick(values)]));
    const isSteady = tried % 2 === 0;
    yield (variable) =>
      !guarded.has(variable) ? SOME_VALUE : isSteady ? chosen.get(variable) : random.pick(values);
  }
}

export function writeWord(word: Word, alphabet: Alphabet, valueOf: ValueSource = () => SOME_VALUE): Trace {
  const transcript = new Transcript(alphabet);
  for (const letter of word) transcript.write(letter, valueOf);
  return transcript.trace;
}

/** The word as a trace, with values in it for which it also `proves` its point to the whole rules, if any are found. */
export function writeWitness(
  word: Word,
  alphabet: Alphabet,
  rules: readonly CompiledRule[],
  proves: (trace: Trace) => boolean,
): { trace: Trace; isConfirmed: boolean } {
  for (const valueOf of valueSources(rules)) {
    const trace = writeWord(word, alphabet, valueOf);
    try {
      if (proves(trace)) return { trace, isConfirmed: true };
    } catch {
      // A function of the user's could not take these made-up values.
    }
  }
  return { trace: writeWord(word, alphabet), isConfirmed: false };
}
