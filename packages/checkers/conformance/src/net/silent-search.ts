import { LimitError } from '@rehearsal/support';
import type { Marking } from './marking';
import type { Place, Transition } from './net';

const MOST_TOKENS_GAINED = 64;
const MOST_MARKINGS = 50_000;

/** A marking, and the ids of the elements that were passed on the way to it. */
export interface Reached {
  readonly marking: Marking;
  readonly elements: readonly string[];
}

interface Visit {
  readonly marking: Marking;
  readonly ways: { readonly from: Visit; readonly elements: readonly string[] }[];
}

export interface Search {
  /** Transitions of which any way to the goal must fire one. */
  needed(marking: Marking): readonly Transition[];
  fire(marking: Marking, transition: Transition): Reached[];
  /** Whether this firing reaches the goal, and if so whether to look beyond it. */
  judge(transition: Transition, marking: Marking): 'no' | 'goal' | 'goal, and go on';
}

/**
 * The transitions worth firing (a stubborn set): the needed ones, what could enable them, and their rivals.
 * Branches that have nothing to do with the goal stay put, so that they do not multiply the markings.
 */
function worthFiring(marking: Marking, needed: readonly Transition[]): Transition[] {
  const marked = new Set<Place>(marking.tokens.map(({ place }) => place));
  const relevant = new Set(needed);
  const enabled: Transition[] = [];
  for (const transition of relevant) {
    const empty = transition.inputs.find((place) => !marked.has(place));
    if (empty === undefined) enabled.push(transition);
    const related =
      empty?.producers ??
      transition.inputs.flatMap((place) => [
        ...place.consumers,
        ...(place.nest?.skippable ? place.producers : []),
      ]);
    for (const other of related) relevant.add(other);
  }
  return enabled;
}

/** Ways that no message tells apart all count as taken. */
function elementsOnTheWayTo(visit: Visit): string[] {
  const elements = new Set<string>();
  const visits = new Set([visit]);
  for (const { ways } of visits) {
    for (const way of ways) {
      visits.add(way.from);
      for (const element of way.elements) elements.add(element);
    }
  }
  return [...elements];
}

function checkGrowth(start: Marking, reached: Marking, transition: Transition, visited: number): void {
  const gained = reached.tokens.filter(({ place }) => transition.outputs.includes(place)).length;
  if (
    gained <= start.tokens.length + transition.outputs.length + MOST_TOKENS_GAINED &&
    visited <= MOST_MARKINGS
  )
    return;
  const near = transition.elements[0] === undefined ? '' : ` near "${transition.elements[0]}"`;
  throw new LimitError(
    `The model can start branches without end${near}: a cycle passes a parallel split but no task. Put a task in the cycle, or use a multi-instance marker.`,
  );
}

/** The markings at which a goal is reached from `start` without any message. */
export function searchSilently(start: Marking, search: Search): Reached[] {
  const first: Visit = { marking: start, ways: [] };
  const visits = new Map([[start.key, first]]);
  const open = new Set([first]);
  const goals = new Set<Visit>();
  for (const from of open) {
    for (const transition of worthFiring(from.marking, search.needed(from.marking))) {
      for (const { marking, elements } of search.fire(from.marking, transition)) {
        checkGrowth(start, marking, transition, visits.size);
        const visit = visits.get(marking.key) ?? { marking, ways: [] };
        visits.set(marking.key, visit);
        visit.ways.push({ from, elements });
        const judgement = search.judge(transition, marking);
        if (judgement !== 'no') goals.add(visit);
        if (judgement !== 'goal') open.add(visit);
      }
    }
  }
  return [...goals].map((goal) => ({ marking: goal.marking, elements: elementsOnTheWayTo(goal) }));
}
