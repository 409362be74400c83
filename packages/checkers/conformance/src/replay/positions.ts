import { LimitError } from '@rehearsal/support';
import type { CompiledModel } from '../compile/compile-model';
import type { Marking } from '../net/marking';
import { movesOn, stepsNear, type Move, type Occurrence } from '../net/message-moves';
import type { Net, Step } from '../net/net';
import { settle, startOf, waysToEnd } from '../net/silent-moves';
import type { Reached } from '../net/silent-search';
import type { Reading } from './vocabulary';

const MOST_STATES = 20_000;
/** In characters of keys. */
const MOST_REMEMBERED = 20_000_000;

export interface State {
  readonly net: Net;
  readonly marking: Marking;
}

/** How a state of one position came from a state of the position before; both by index. */
export interface Link {
  readonly from: number;
  readonly to: number;
  readonly elements: readonly string[];
}

export interface Advance {
  readonly position: Position;
  readonly links: readonly Link[];
}

/** A message as one receiver got it. */
export interface Sighting extends Occurrence {
  readonly reading: Reading;
  /** For a reply: the steps that this conversation sends as messages of their own, which a reply then is not. */
  readonly callbacks: readonly Step[];
}

export function nextMoves({ net, marking }: State, occurrence: Occurrence = {}): (Move & { step: Step })[] {
  return stepsNear(marking).flatMap((step) =>
    movesOn(net, marking, step, step.half === 'return' ? {} : occurrence).map(
      ({ marking, elements, extra, answers }) => ({ marking, elements, extra, answers, step }),
    ),
  );
}

/** All the states that the messages so far may have led to. */
export class Position {
  #endings: readonly Link[] | undefined;
  #next: ReadonlyMap<Step, boolean> | undefined;

  constructor(
    readonly id: number,
    readonly states: readonly State[],
  ) {}

  /** From each state that needs no further message, to a state 0 that stands for the end. */
  get endings(): readonly Link[] {
    return (this.#endings ??= this.states.flatMap(({ net, marking }, from) => {
      const elements = waysToEnd(net, marking);
      return elements ? [{ from, to: 0, elements }] : [];
    }));
  }

  /** The steps that may come next, and for each whether it brings the end nearer. */
  get next(): ReadonlyMap<Step, boolean> {
    if (this.#next) return this.#next;
    const next = new Map<Step, boolean>();
    for (const state of this.states)
      for (const { step, extra } of nextMoves(state)) next.set(step, next.get(step) === true || !extra);
    return (this.#next = next);
  }
}

function movesFor({ net, marking }: State, sighting: Sighting): Reached[] {
  const { reading, services, slot, callbacks } = sighting;
  const stay: Reached = { marking, elements: [] };
  const returned = (slot === undefined ? [] : reading.returns).flatMap((step): Reached[] => {
    const moves = movesOn(net, marking, step, { slot });
    return moves.length > 0 && callbacks.includes(step) ? [stay] : moves;
  });
  if (returned.length > 0) return returned;
  const moves = reading.steps.flatMap((step) =>
    callbacks.includes(step)
      ? []
      : movesOn(net, marking, step, { services, slot: step.half === 'call' ? slot : undefined }),
  );
  const isDrawn = reading.drawn.some((step) => net.homes.has(step) && !callbacks.includes(step));
  return reading.plainReply && !isDrawn ? [...moves, stay] : moves;
}

/** Builds the model's deterministic automaton as far as conversations go, so that most messages cost one look-up. */
export class Positions {
  readonly start: Advance;
  readonly #byKey = new Map<string, Position>();
  readonly #advances = new Map<string, Advance>();
  #count = 0;
  #remembered = 0;

  constructor(private readonly model: CompiledModel) {
    this.start = this.#gather(
      model.diagrams.map(({ net }) => ({ from: 0, net, ...settle(net, startOf(net).tokens) })),
    );
  }

  /** The position has no states if the model does not allow the message. */
  advance(position: Position, sighting: Sighting): Advance {
    const { reading, slot, services, callbacks } = sighting;
    const detail =
      services || callbacks.length > 0 ? JSON.stringify([services, callbacks.map(({ id }) => id)]) : '';
    const key = `${position.id} ${reading.id} ${slot} ${detail}`;
    let advance = this.#advances.get(key);
    if (advance === undefined) {
      advance = this.#gather(
        position.states.flatMap((state, from) =>
          movesFor(state, sighting).map((move) => ({ ...move, from, net: state.net })),
        ),
      );
      this.#advances.set(key, advance);
    }
    return advance;
  }

  #gather(moves: readonly (State & Omit<Link, 'to'>)[]): Advance {
    const keyOf = ({ net, marking }: State): string =>
      `${this.model.diagrams.findIndex((diagram) => diagram.net === net)}:${marking.key}`;
    const states = new Map(moves.map(({ net, marking }) => [keyOf({ net, marking }), { net, marking }]));
    if (states.size > MOST_STATES) {
      throw new LimitError(
        `A conversation fits ${this.model.document.file} in more than ${MOST_STATES} ways at once. Give its parallel tasks different operations, or tell their instances apart with a multi-instance participant.`,
      );
    }
    const sorted = [...states].sort(([one], [other]) => (one < other ? -1 : 1));
    const indexes = new Map(sorted.map(([key], index) => [key, index]));
    const key = [...indexes.keys()].join(' ');
    this.#remembered += key.length + 100;
    if (this.#remembered > MOST_REMEMBERED) {
      this.#remembered = 0;
      this.#byKey.clear();
      this.#advances.clear();
    }
    const position =
      this.#byKey.get(key) ??
      new Position(
        this.#count++,
        sorted.map(([, state]) => state),
      );
    this.#byKey.set(key, position);
    const links = moves.map((move) => ({
      from: move.from,
      to: indexes.get(keyOf(move)) ?? 0,
      elements: move.elements,
    }));
    return { position, links };
  }

  /** One event has several receivers, and nothing says which got it first. */
  advanceInAnyOrder(position: Position, sightings: readonly Sighting[]): Advance {
    const known = new Map<string, Advance>();
    const rest = (from: Position, left: readonly Sighting[]): Advance => {
      if (left.length === 1) return this.advance(from, left[0] as Sighting);
      const key = `${from.id} ${left.map((sighting) => sightings.indexOf(sighting)).join()}`;
      // Instances of one role are alike, so one order of them stands for all.
      const firsts = left.filter(
        (one, at) => left.findIndex(({ reading }) => reading === one.reading) === at,
      );
      const advance =
        known.get(key) ??
        this.#gather(
          firsts.flatMap((sighting) => {
            const first = this.advance(from, sighting);
            if (first.links.length === 0) return [];
            const then = rest(
              first.position,
              left.filter((other) => other !== sighting),
            );
            return then.links.flatMap((late) =>
              first.links
                .filter((early) => early.to === late.from)
                .map((early) => ({
                  ...(then.position.states[late.to] as State),
                  from: early.from,
                  elements: [...early.elements, ...late.elements],
                })),
            );
          }),
        );
      known.set(key, advance);
      return advance;
    };
    return rest(position, sightings);
  }
}
