import type { Step } from './brute-force';

/** Where Spot's automaton is, and whether the transition that led there accepts. State -1 is the sink. */
export interface SpotState {
  readonly state: number;
  readonly accepts: boolean;
}

/** Reads what `ltlf2dfa -Ht` prints. */
export function spotAutomaton(hoa: string): (from: SpotState, step: Step) => SpotState {
  const atoms = [...(/^AP: .*/m.exec(hoa)?.[0] ?? '').matchAll(/"(\w+)"/g)].map(([, name = '']) => name);
  if (!/^Start: 0$/m.test(hoa)) throw new Error(`Expected an automaton that starts in state 0:\n${hoa}`);
  const states = hoa
    .split(/^State: /m)
    .slice(1)
    .map((block) =>
      [...block.matchAll(/^\[(.*)\] (\d+)( \{0\})?$/gm)].map(([, guard = '', target, mark]) => ({
        terms: guard.split(' | ').map((term) => term.split('&')),
        to: { state: Number(target), accepts: mark !== undefined },
      })),
    );
  return ({ state }, { body }) => {
    const isTrue = (literal: string): boolean =>
      literal === 't' ||
      (body[atoms[Number(literal.replace('!', ''))] ?? ''] === true) !== literal.startsWith('!');
    return (
      states[state]?.find(({ terms }) => terms.some((term) => term.every(isTrue)))?.to ?? {
        state: -1,
        accepts: false,
      }
    );
  };
}

export function atomsOf(formula: string): string[] {
  return [...new Set(formula.match(/[a-z]/g))].sort();
}

/** One message for each set of the atoms. */
export function stepsOver(atoms: readonly string[]): Step[] {
  return Array.from({ length: 2 ** atoms.length }, (_, bits) => ({
    body: Object.fromEntries(atoms.map((name, place) => [name, ((bits >> place) & 1) === 1])),
  }));
}
