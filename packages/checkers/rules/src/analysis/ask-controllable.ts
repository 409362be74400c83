import { Redactor } from '@rehearsal/core';
import { plural } from '@rehearsal/support';
import type { Letter } from '../alphabet/alphabet';
import { Game } from '../automata/game';
import type { StateBound } from '../automata/state-bound';
import type { CompiledLabel } from '../compiling/compile-label';
import { labelsOf, type CompiledRule } from '../compiling/compiled-rule';
import { patternsOf, type RulePattern } from '../definition/label';
import { formatLabel } from '../explaining/format-label';
import { answer, listNames, listTrace, type ControllabilityResult } from './analysis-results';
import { Controller } from './controller';
import { smallestClash } from './smallest-clash';
import { Translation } from './translation';
import { writeWord } from './write-witness';

/** A message on the wrong side makes the game too easy or too hard, and is usually a slip. */
function doubtsAbout(environment: CompiledLabel, { rules, alphabet }: Translation): string[] {
  const spokenOf = rules.flatMap(labelsOf).flatMap(({ source }) => patternsOf(source));
  const lettersOf = (pattern: RulePattern): Letter[] =>
    alphabet.letters.filter(({ patterns }) => patterns.has(pattern));
  const format = (pattern: RulePattern): string => formatLabel(pattern, new Redactor());
  const stray = patternsOf(environment.source).filter(
    (input) => !lettersOf(input).some(({ patterns }) => spokenOf.some((pattern) => patterns.has(pattern))),
  );
  const shared = spokenOf.filter(
    (pattern) => new Set(lettersOf(pattern).map(({ isTrue }) => isTrue(environment))).size > 1,
  );
  const advice = 'If only one does, make that plain in the pattern or in "environment".';
  return [
    ...stray.map((input) => `No rule speaks of ${format(input)}, which is in "environment".`),
    ...(shared.length === 0
      ? []
      : [`Both sides can send ${[...new Set(shared.map(format))].join(' and ')}. ${advice}`]),
  ];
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
  const caveats = [...translation.caveats, ...doubtsAbout(environment, translation)];

  const game = play(rules);
  if (game.isWon) {
    const controller = new Controller({ alphabet, inputs, strategy: game.strategy() });
    const text = `The rules are controllable, by a controller with ${plural(controller.states, 'state')}.`;
    return answer(true, text, caveats, { controller });
  }
  const clashing = smallestClash(rules, (subset) => !play(subset).isWon, bound);
  const clash = clashing.map(({ name }) => name);
  const counterexample = writeWord(play(clashing).losingPlay(), alphabet);
  const text = [
    `The rules are not controllable. Whatever the system does, the environment can make it break one of these:\n${listNames(clash)}`,
    `After this, for one, no outputs can satisfy them:\n${listTrace(counterexample)}`,
  ];
  return answer(false, text.join('\n\n'), caveats, { clash, counterexample });
}
