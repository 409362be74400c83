import {
  distinct,
  instanceOf,
  nestToken,
  tokenAt,
  without,
  type Instance,
  type Marking,
  type Progress,
  type Token,
} from './marking';
import type { Nest, Net, Place, Step } from './net';
import { endInstances, settle, startOf, waysToReach } from './silent-moves';
import type { Reached } from './silent-search';

/** What tells one occurrence of a step from another. What is left out fits anything. */
export interface Occurrence {
  readonly services?: { readonly from: string | undefined; readonly to: string | undefined } | undefined;
  /** Stands for a request: the one that is made, or the one that is answered. */
  readonly slot?: number | undefined;
}

// Copied field by field below, since object spreads were the largest cost of sampling a long run.
interface Traits {
  readonly elements: readonly string[];
  /** It begins a further round of something that has had enough of them. */
  readonly extra: boolean;
  /** The slot of the request that it answers. */
  readonly answers: number | undefined;
}

export type Move = Reached & Traits;

const NO_SERVICES: ReadonlyMap<string, string> = new Map();

/** The instance's services, with those of this message; undefined if it belongs to another service. */
function bind(
  nest: Nest,
  instance: Instance,
  step: Step,
  { services }: Occurrence,
): Instance['services'] | undefined {
  let bound = instance.services;
  for (const { side, nest: binder } of step.binders) {
    const [role, service] = [step.expected[side], services?.[side]];
    if (binder !== nest.repetition || service === undefined) continue;
    if ((bound.get(role) ?? service) !== service) return undefined;
    bound = new Map(bound).set(role, service);
  }
  return bound;
}

function movesInNest(
  nest: Nest,
  progress: Progress,
  step: Step,
  occurrence: Occurrence,
): (Progress & Traits)[] {
  const { least, most, parallel, perService } = nest.repetition;
  const advance = (instance: Instance, others: () => readonly Instance[]): (Progress & Traits)[] => {
    const services = bind(nest, instance, step, occurrence);
    if (services === undefined) return [];
    const { started, served } = progress;
    return movesOn(nest.body, instance.marking, step, occurrence).map(
      ({ marking, elements, extra, answers }) => {
        const instances =
          marking.tokens.length === 0 ? others() : [...others(), instanceOf(marking, services)];
        return { started, instances, served, elements, extra, answers };
      },
    );
  };
  const moves = distinct(progress.instances).flatMap((one) =>
    advance(one, () => without(progress.instances, one)),
  );

  const passed = parallel ? [] : endInstances(nest.body, progress.instances);
  if (progress.started >= most || passed === undefined) return moves;
  const fresh = instanceOf(startOf(nest.body), NO_SERVICES);
  const services = perService ? bind(nest, fresh, step, occurrence) : undefined;
  const sides = step.binders.filter((binder) => binder.nest === nest.repetition).length;
  const party = services?.size === sides ? [JSON.stringify([...services].sort())] : [];
  if (party.some((name) => progress.served.includes(name))) return moves;
  const begun = advance(fresh, () => (parallel ? progress.instances : [])).map((move) => ({
    started: Math.min(progress.started + 1, most === Infinity ? least : most),
    instances: move.instances,
    served: [...progress.served, ...party].sort(),
    elements: [...passed, ...move.elements],
    extra: move.extra || progress.started >= least,
    answers: move.answers,
  }));
  return [...moves, ...begun];
}

function movesOfToken(
  token: Token,
  step: Step,
  occurrence: Occurrence,
): ({ readonly token: Token } & Traits)[] {
  const { place, slot } = token;
  if (place.nest) {
    return movesInNest(place.nest, token.progress, step, occurrence).map(
      ({ started, instances, served, elements, extra, answers }) => ({
        token: nestToken(place, { started, instances, served }),
        elements,
        extra,
        answers,
      }),
    );
  }
  if (!place.message || (step.half === 'return' && (occurrence.slot ?? slot) !== slot)) return [];
  const next = tokenAt(place.message.next, step.half === 'call' ? occurrence.slot : undefined);
  return [{ token: next, elements: [step.expected.interaction.id], extra: false, answers: slot }];
}

/** Every way in which the net can take this message next. */
export function movesOn(net: Net, start: Marking, step: Step, occurrence: Occurrence): Move[] {
  const home = net.homes.get(step);
  if (home === undefined) return [];
  const take = ({ marking, elements }: Reached, taker: Token | undefined): Move[] =>
    (taker ? movesOfToken(taker, step, occurrence) : []).map(({ token, elements: own, extra, answers }) => {
      const settled = settle(net, [...(without(marking.tokens, taker) as Token[]), token]);
      return {
        marking: settled.marking,
        elements: [...elements, ...own, ...settled.elements],
        extra,
        answers,
      };
    });
  const waiting = distinct(start.tokens.filter(({ place }) => place === home));
  const newKey = tokenAt(home).key;
  return [
    ...waiting.flatMap((token) => take({ marking: start, elements: [] }, token)),
    ...waysToReach(home, start).flatMap((way) =>
      take(
        way,
        way.marking.tokens.find(({ key }) => key === newKey),
      ),
    ),
  ];
}

/** The steps that might come next, in the model's order. It errs on the side of too many. */
export function stepsNear({ tokens }: Marking): Step[] {
  const places = new Set<Place>(tokens.map(({ place }) => place));
  const steps: Step[] = [];
  for (const { message, nest, consumers } of places) {
    if (message) steps.push(message.step);
    if (nest) steps.push(...nest.body.homes.keys());
    for (const { outputs } of consumers) for (const place of outputs) places.add(place);
  }
  return steps.sort((one, other) => one.id - other.id);
}
