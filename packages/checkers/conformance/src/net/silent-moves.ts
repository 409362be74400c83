import {
  distinct,
  markingOf,
  tokenAt,
  without,
  type Instance,
  type Marking,
  type Progress,
  type Token,
} from './marking';
import type { Nest, Net, Place, Transition } from './net';
import { searchSilently, type Reached } from './silent-search';

function fired(tokens: readonly Token[], { inputs, outputs, clears }: Transition, chosen?: Token): Token[] {
  let left = tokens;
  for (const input of inputs)
    left = without(left, chosen ?? left.find(({ place }) => place === input)) as Token[];
  return [...left.filter(({ place }) => !clears?.has(place)), ...outputs.map((place) => tokenAt(place))];
}

/** The elements passed in ending all these instances; undefined if one of them needs a message first. */
export function endInstances(body: Net, instances: readonly Instance[]): string[] | undefined {
  const passed: string[] = [];
  for (const { marking } of distinct(instances)) {
    const elements = waysToEnd(body, marking);
    if (elements === undefined) return undefined;
    passed.push(...elements);
  }
  return passed;
}

function leaveNest({ body, repetition, skippable }: Nest, progress: Progress): readonly string[] | undefined {
  if (progress.started >= repetition.least) return endInstances(body, progress.instances);
  if (!skippable) return undefined;
  const passed = endInstances(body, progress.instances);
  return passed && [...passed, ...(waysToEnd(body, startOf(body)) ?? [])];
}

function fire({ tokens }: Marking, transition: Transition): Reached[] {
  const { inputs, elements } = transition;
  const nest = inputs[0]?.nest;
  if (nest === undefined) return [{ marking: markingOf(fired(tokens, transition)), elements }];
  return distinct(tokens.filter(({ place }) => place === inputs[0])).flatMap((token) => {
    const passed = leaveNest(nest, token.progress);
    if (passed === undefined) return [];
    return [{ marking: markingOf(fired(tokens, transition, token)), elements: [...passed, ...elements] }];
  });
}

export function startOf(net: Net): Marking {
  return markingOf([tokenAt(net.start)]);
}

/** The elements passed in ending the net without another message; undefined if it cannot be done. */
export function waysToEnd(net: Net, start: Marking): readonly string[] | undefined {
  if (start.tokens.length === 0) return [];
  const [end] = searchSilently(start, {
    needed: ({ tokens }) => {
      const stuck = tokens.some(({ place }) => place.consumers.length === 0);
      return [...(stuck ? [] : (tokens[0]?.place.consumers ?? [])), ...net.terminators];
    },
    fire,
    judge: (_, { tokens }) => (tokens.length === 0 ? 'goal' : 'no'),
  });
  return end?.elements;
}

/** The ways in which a new token can come to `place` without a message. */
export function waysToReach(place: Place, start: Marking): Reached[] {
  if (place.producers.length === 0) return [];
  const canPass = place.nest ? place.nest.skippable : place.consumers.length > 0;
  return searchSilently(start, {
    needed: () => place.producers,
    fire,
    judge: ({ outputs }) => (!outputs.includes(place) ? 'no' : canPass ? 'goal, and go on' : 'goal'),
  });
}

function hasNoChoice({ place, progress }: Token): boolean {
  if (place.message || place.consumers.length !== 1) return false;
  return !place.nest || (progress.instances.length === 0 && progress.started >= place.nest.repetition.most);
}

/** Makes the moves that are bound to happen. Choices wait until a message shows how they went. */
export function settle(net: Net, start: readonly Token[]): Reached {
  const elements: string[] = [];
  let tokens = start;
  // Bounded, since a cycle with no way out would never rest.
  for (let budget = 2 * net.places.length; budget > 0; budget--) {
    const free = tokens.filter(hasNoChoice);
    const token = free.find(({ place: { consumers } }) =>
      consumers.every(
        ({ inputs, clears }) => !clears && inputs.every((input) => free.some(({ place }) => place === input)),
      ),
    );
    const transition = token?.place.consumers[0];
    if (transition === undefined) break;
    tokens = fired(tokens, transition, token?.place.nest && token);
    elements.push(...transition.elements);
  }
  return { marking: markingOf(tokens), elements };
}
