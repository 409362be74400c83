import type { Message } from '@rehearsal/core';
import type { ExpectedMessage } from '../interaction';
import type { Step } from '../net/net';
import { arrivalsOf, isLost } from './arrivals';
import type { Advance, Link, Position, Positions, Sighting } from './positions';
import { meetsPattern } from './step-match';
import type { Vocabulary } from './vocabulary';

const NONE: readonly never[] = [];

/** A request whose reply may still come. `slot` stands for it in the tokens of two-way tasks. */
type Request = { readonly slot: number | undefined } | 'ignored';

/** Follows one conversation through a model, message by message. */
export class Stepper {
  #position: Position;
  readonly #history: (readonly Link[])[];
  readonly #requests = new Map<Message, Request>();
  readonly #slotsInUse: boolean[] = [];
  readonly #callbacks = new Set<Step>();

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly positions: Positions,
  ) {
    this.#position = positions.start.position;
    this.#history = [positions.start.links];
  }

  /** Equal for two moments from which the same things may happen. */
  get state(): Position {
    return this.#position;
  }

  get mayEnd(): boolean {
    return this.#position.endings.length > 0;
  }

  /** The messages that may come next. */
  get enabled(): ExpectedMessage[] {
    return [...this.#position.next.keys()].map(({ expected }) => expected);
  }

  /** Those of them that bring the end nearer, which a further round of a loop does not. */
  get owed(): ExpectedMessage[] {
    if (this.mayEnd) return [];
    const needed = [...this.#position.next].filter(([, isNeeded]) => isNeeded);
    return needed.length === 0 ? this.enabled : needed.map(([{ expected }]) => expected);
  }

  /** A copy that goes on by itself. */
  fork(): Stepper {
    const copy = new Stepper(this.vocabulary, this.positions);
    copy.#position = this.#position;
    copy.#history.splice(0, 1, ...this.#history);
    copy.#slotsInUse.push(...this.#slotsInUse);
    for (const [message, request] of this.#requests) copy.#requests.set(message, request);
    for (const step of this.#callbacks) copy.#callbacks.add(step);
    return copy;
  }

  /** Shows it the conversation in advance, so that it does not take an acknowledgement for the callback to come. */
  foresee(messages: readonly Message[]): void {
    for (const message of messages) {
      if (message.kind !== 'request' && message.kind !== 'event') continue;
      if (message.deliveries.length > 0 && isLost(message)) continue;
      for (const { to } of arrivalsOf(message)) {
        const steps: readonly Step[] = this.vocabulary.read(message, to, false)?.steps ?? NONE;
        if (steps.every(({ half, repliesTo }) => half === 'return' || repliesTo !== undefined))
          for (const step of steps) this.#callbacks.add(step);
      }
    }
  }

  /** Takes the next message. One that deviates changes nothing, and nor does one that was lost, unless `asSent`. */
  advance(message: Message, asSent = false): 'accepted' | 'ignored' | 'deviates' {
    const sightings = !asSent && isLost(message) ? [] : this.#sightingsOf(message);
    const [first] = sightings;
    if (first === undefined) {
      if (message.kind === 'request') this.#requests.set(message, 'ignored');
      return 'ignored';
    }
    const { position, links }: Advance =
      sightings.length === 1
        ? this.positions.advance(this.#position, first)
        : this.positions.advanceInAnyOrder(this.#position, sightings);
    if (links.length === 0) return 'deviates';
    this.#position = position;
    this.#history.push(links);
    if (message.answers) this.#requests.delete(message.answers);
    else if (message.kind === 'request') this.#requests.set(message, { slot: first.slot });
    // After an acknowledgement, a token still holds the slot.
    if (first.slot !== undefined)
      this.#slotsInUse[first.slot] = !message.answers || first.callbacks.length > 0;
    return 'accepted';
  }

  /** The steps that the message is named as, wherever they are in the model. */
  stepsOf(message: Message): Step[] {
    return this.#sightingsOf(message).flatMap(({ reading }) => reading.steps);
  }

  /** The steps that may come next and have the message's name, but whose pattern it does not match. */
  nearMisses(message: Message): Step[] {
    const named = this.vocabulary.named(message);
    return [...this.#position.next.keys()].filter(
      (step) => (step.names.length === 0 || named.includes(step)) && !meetsPattern(step, message),
    );
  }

  /** Adds the ids of the elements passed, on the ways that the later messages bear out. */
  collectReached(reached: Set<string>): void {
    const { endings, states } = this.#position;
    let alive = new Set(endings.length > 0 ? [0] : states.keys());
    for (const links of [...this.#history, ...(endings.length > 0 ? [endings] : [])].reverse()) {
      const before = new Set<number>();
      for (const { from, to, elements } of links) {
        if (!alive.has(to)) continue;
        before.add(from);
        for (const element of elements) reached.add(element);
      }
      alive = before;
    }
  }

  #sightingsOf(message: Message): Sighting[] {
    const request = message.answers && this.#requests.get(message.answers);
    if (request === 'ignored') return [];
    const sightings: Sighting[] = [];
    for (const { to, toService } of arrivalsOf(message)) {
      const reading = this.vocabulary.read(message, to, request !== undefined);
      if (reading === undefined || reading.foreign) continue;
      const hasInstances = reading.steps.some(({ binders }) => binders.length > 0);
      const services = hasInstances ? { from: message.fromService, to: toService } : undefined;
      const isRedelivery = sightings.some(
        (one) => one.reading === reading && one.services?.to === services?.to,
      );
      if (isRedelivery) continue;
      const opens = message.kind === 'request' && reading.steps.some(({ half }) => half === 'call');
      const slot = request ? request.slot : opens ? this.#freeSlot() : undefined;
      const callbacks =
        request && this.#callbacks.size > 0
          ? [...reading.returns, ...reading.drawn].filter((step) => this.#callbacks.has(step))
          : NONE;
      sightings.push({ reading, services, slot, callbacks });
    }
    return sightings;
  }

  /** The lowest, so that conversations of one shape pass through the same positions. */
  #freeSlot(): number {
    const free = this.#slotsInUse.indexOf(false);
    return free < 0 ? this.#slotsInUse.length : free;
  }
}
