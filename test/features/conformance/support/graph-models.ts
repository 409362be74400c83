import fc from 'fast-check';
import { flows, task } from './bpmn';
import { LONGEST, ROUTES, type Runs } from './enumeration';

/** Nodes joined at random: with crossing branches, cycles, deadlocks and all. Node 0 is the start event. */
export interface Graph {
  readonly nodes: readonly string[];
  readonly arrows: readonly (readonly [from: number, to: number])[];
}

const MOST_TOKENS = 7;

const kinds = fc.constantFrom(...'a b c d a b xor xor xor and and terminate'.split(' '));

export const graphs: fc.Arbitrary<Graph> = fc
  .tuple(
    fc.array(fc.tuple(kinds, fc.nat(2)), { minLength: 4, maxLength: 9 }),
    fc.array(fc.tuple(fc.nat(99), fc.nat(99)), { maxLength: 4 }),
  )
  .map(([drawn, extra]) => {
    const nodes = ['start', ...drawn.map(([kind]) => kind)];
    const arrows = [
      ...drawn.map(([, back], at) => [Math.max(0, at - back), at + 1] as const),
      ...extra.map(([from, to]) => [1 + (from % drawn.length), 1 + (to % drawn.length)] as const),
    ].filter(([from]) => nodes[from] !== 'terminate');
    return { nodes, arrows: [...new Map(arrows.map((arrow) => [arrow.join(), arrow])).values()] };
  });

/** Plays the token game in every order. Undefined when tokens multiply without a message. */
export function runsOfGraph({ nodes, arrows }: Graph): Runs | undefined {
  const touching = (node: number, end: 0 | 1): number[] =>
    arrows.flatMap((arrow, at) => (arrow[end] === node ? [at] : []));
  const firings = (tokens: number[]): [letter: string | undefined, tokens: number[]][] =>
    tokens.flatMap((token, at): ReturnType<typeof firings> => {
      const node = arrows[token]?.[1] ?? 0;
      const [kind, out, rest] = [nodes[node], touching(node, 0), tokens.toSpliced(at, 1)];
      if (kind === 'terminate') return [[undefined, []]];
      if (kind === 'xor')
        return out.length === 0 ? [[undefined, rest]] : out.map((arrow) => [undefined, [...rest, arrow]]);
      if (kind !== 'and') return [[kind, [...rest, ...out]]];
      const needed = touching(node, 1);
      if (!needed.every((arrow) => tokens.includes(arrow))) return [];
      return [
        [
          undefined,
          [...tokens.filter((one, index) => !needed.includes(one) || tokens.indexOf(one) !== index), ...out],
        ],
      ];
    });

  const runs: Runs = new Map();
  const seen = new Set<string>();
  const open: [word: string[], tokens: number[]][] = [[[], touching(0, 0)]];
  for (const [word, tokens] of open) {
    if (tokens.length > MOST_TOKENS) return undefined;
    const key = `${word.join()} ${tokens.toSorted().join()}`;
    if (seen.has(key)) continue;
    seen.add(key);
    runs.set(word.join(), runs.get(word.join()) === true || tokens.length === 0);
    for (const [letter, next] of firings(tokens)) {
      if (letter === undefined) open.push([word, next]);
      else if (word.length < LONGEST) open.push([[...word, letter], next]);
    }
  }
  return runs;
}

export function drawGraph({ nodes, arrows }: Graph): string {
  const elements = nodes.map((kind, at) => {
    if (kind === 'terminate') return `<endEvent id="n${at}"><terminateEventDefinition/></endEvent>`;
    const type = { start: 'startEvent', xor: 'exclusiveGateway', and: 'parallelGateway' }[kind];
    return type === undefined ? task(`n${at}`, `${ROUTES[kind]} ${kind}`) : `<${type} id="n${at}"/>`;
  });
  return elements.join('\n') + flows(arrows.map(([from, to]) => `n${from} n${to}`).join());
}
