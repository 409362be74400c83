import type { Trace } from '@rehearsal/core';
import { Alphabet } from '../alphabet/alphabet';
import { Automaton, type Word } from '../automata/automaton';
import { findWord } from '../automata/find-word';
import { ruleAutomaton } from '../automata/rule-automaton';
import type { StateBound } from '../automata/state-bound';
import type { CompiledLabel } from '../compiling/compile-label';
import { labelsOf, type CompiledRule } from '../compiling/compiled-rule';
import { caveatsOf } from './caveats';
import { writeWitness } from './write-witness';

const UNCONFIRMED = 'No values were found for which the trace shows this of the whole rules, data included.';

/** Some rules as automata over one alphabet. */
export class Translation {
  readonly alphabet: Alphabet;
  readonly caveats: readonly string[];
  /** Accepts the traces in which no message of the source follows one of the follow-up. */
  readonly phases: Automaton;
  readonly #automata = new Map<CompiledRule, Automaton>();

  constructor(
    readonly rules: readonly CompiledRule[],
    readonly bound: StateBound,
    otherLabels: readonly CompiledLabel[] = [],
  ) {
    this.alphabet = new Alphabet([...rules.flatMap(labelsOf), ...otherLabels], bound);
    this.caveats = caveatsOf(rules);
    const columns = this.alphabet.letters.map(({ fields }) => Number(fields.execution === 'followUp'));
    const [inSource, inFollowUp, broken] = [0, 1, 2];
    const moves = [
      [inSource, inFollowUp],
      [broken, inFollowUp],
      [broken, broken],
    ];
    this.phases = Automaton.minimal(columns, moves, [true, true, false]);
  }

  automatonOf(rule: CompiledRule): Automaton {
    const truths = this.alphabet.letters.map(({ isTrue }) => isTrue);
    const automaton = this.#automata.get(rule) ?? ruleAutomaton(rule, truths, this.bound);
    this.#automata.set(rule, automaton);
    return automaton;
  }

  /** Accepts the traces in which the rule's antecedent matches. */
  triggerOf(rule: CompiledRule): Automaton {
    return this.automatonOf({ ...rule, consequents: [] }).complement();
  }

  /** A word that meets the rules and that the `goals` accept. */
  find(rules: readonly CompiledRule[], ...goals: Automaton[]): Word | undefined {
    const automata = [this.phases, ...goals, ...rules.map((rule) => this.automatonOf(rule))];
    return findWord(automata, this.alphabet.all, this.bound);
  }

  witness(word: Word, proves: (trace: Trace) => boolean): { trace: Trace; caveats: readonly string[] } {
    const { trace, isConfirmed } = writeWitness(word, this.alphabet, this.rules, proves);
    return { trace, caveats: isConfirmed ? this.caveats : [...this.caveats, UNCONFIRMED] };
  }
}
