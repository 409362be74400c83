import type { Step } from '../../features/rules/support/brute-force';
import { ATOMS } from '../../features/rules/support/random-rules';
import { spotAutomaton, stepsOver, type SpotState } from '../../features/rules/support/spot-automaton';
import type { Question } from '../../features/rules/support/spot-questions';
import { translate } from './spot';

/** Spot's own synthesis plays another game, so ours is solved here, naively, on Spot's automaton. */
function isControllable(hoa: string): boolean {
  const next = spotAutomaton(hoa);
  const steps = stepsOver(ATOMS);
  const [inputs, outputs] = [steps.filter(({ body }) => body.a), steps.filter(({ body }) => !body.a)];
  const reach = (from: SpotState, moves: readonly Step[]): SpotState[] => {
    const found = new Map([[JSON.stringify(from), from]]);
    for (const state of found.values())
      for (const move of moves) found.set(JSON.stringify(next(state, move)), next(state, move));
    return [...found.values()];
  };
  const start = { state: 0, accepts: false };
  const safe = new Set(
    reach(start, steps)
      .filter(({ accepts }) => accepts)
      .map(({ state }) => state),
  );
  const canRest = (from: SpotState): boolean =>
    reach(from, outputs).some(({ state, accepts }) => accepts && safe.has(state));
  for (;;) {
    const unsafe = [...safe].find(
      (state) => !inputs.every((input) => canRest(next({ state, accepts: true }, input))),
    );
    if (unsafe === undefined) return canRest(start);
    safe.delete(unsafe);
  }
}

export function spotAnswers(questions: readonly Question[]): boolean[] {
  return translate(questions.map(({ formula }) => formula)).map((hoa, place) => {
    const { kind } = questions[place] as Question;
    return kind === 'controllable' ? isControllable(hoa) : hoa.includes('{0}') === (kind === 'satisfiable');
  });
}
