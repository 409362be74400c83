import { plural, Redactor } from '@rehearsal/core';
import { Game } from '../automata/game';
import type { StateBound } from '../automata/state-bound';
import type { CompiledLabel } from '../compiling/compile-label';
import { labelsOf, type CompiledRule } from '../compiling/compiled-rule';
import { patternsOf } from '../definition/label';
import { formatLabel } from '../explaining/format-label';
import { answer, listNames, listTrace, type ControllabilityResult } from './analysis-results';
import { Controller } from './controller';
import { smallestClash } from './smallest-clash';
import { Translation } from './translation';
import { writeWord } from './write-witness';

/** A slip in `environment` hands that input to the system, which makes the game too easy. */
function strayInputs(environment: CompiledLabel, { rules, alphabet }: Translation): string[] {
  const spokenOf = rules.flatMap(labelsOf).flatMap(({ source }) => patternsOf(source));
  return patternsOf(environment.source)
    .filter(
      (input) =>
        !alphabet.letters.some(
          ({ patterns }) => patterns.has(input) && spokenOf.some((pattern) => patterns.has(pattern)),
        ),
    )
    .map((input) => `No rule speaks of ${formatLabel(input, new Redactor())}, which is in "environment".`);
}

export function askControllable(
  rules: readonly CompiledRule[],
  environment: CompiledLabel,
  bound: StateBound,
): ControllabilityResult {
  const translation = new Translation(rules, bound, [environment]);
  const { alphabet, phases } = translation;
  const inputs = alphabet.all.filter((letter) => alphabet.at(letter).isTrue(environment));
  const outputs = alphabet.all.filter((letter) => !alphabet.at(letter).isTrue(environment));
  const play = (subset: readonly CompiledRule[]): Game =>
    new Game(
      subset.map((rule) => translation.automatonOf(rule)),
      { inputs, outputs, phases },
      bound,
    );
  const caveats = [...translation.caveats, ...strayInputs(environment, translation)];

  const game = play(rules);
  if (game.isWon) {
    const controller = new Controller({ alphabet, inputs, strategy: game.strategy() });
    const text = `The rules are controllable, by a controller with ${plural(controller.states, 'state')}.`;
    return { ...answer(true, text, caveats), controller };
  }
  const clashing = smallestClash(rules, (subset) => !play(subset).isWon, bound);
  const clash = clashing.map(({ name }) => name);
  const counterexample = writeWord(play(clashing).losingPlay(), alphabet);
  const text = [
    `The rules are not controllable. Whatever the system does, the environment can make it break one of these:\n${listNames(clash)}`,
    `After this, for one, no outputs can satisfy them:\n${listTrace(counterexample)}`,
  ];
  return { ...answer(false, text.join('\n\n'), caveats), clash, counterexample };
}
