import type { Net, Place, Repetition, Step, Transition } from './net';
import { startOf, waysToEnd } from './silent-moves';

/** A part of a net: a token comes in at `entry`, and is done with it at `exit`. */
export interface Span {
  readonly entry: Place;
  readonly exit: Place;
}

export class NetBuilder {
  readonly #places: Place[] = [];
  readonly #terminators: Transition[] = [];
  readonly #homes = new Map<Step, Place>();

  place(content: Pick<Place, 'message' | 'nest'> = {}): Place {
    const place = { id: this.#places.length, producers: [], consumers: [], ...content };
    this.#places.push(place);
    return place;
  }

  /** The places that `build` adds. */
  placesOf(build: () => void): Place[] {
    const before = this.#places.length;
    build();
    return this.#places.slice(before);
  }

  move(
    inputs: readonly Place[],
    outputs: readonly Place[],
    elements: readonly string[] = [],
    clears?: ReadonlySet<Place>,
  ): void {
    const transition: Transition = { inputs, outputs, elements, ...(clears && { clears }) };
    for (const place of inputs) place.consumers.push(transition);
    for (const place of outputs) place.producers.push(transition);
    if (clears) this.#terminators.push(transition);
  }

  /** A span that a token just passes. */
  passage(): Span {
    const place = this.place();
    return { entry: place, exit: place };
  }

  /** A span that waits for these messages, one after the other. */
  messages(...steps: Step[]): Span {
    const exit = this.place();
    const entry = steps.reduceRight((next, step) => {
      const place = this.place({ message: { step, next } });
      this.#homes.set(step, place);
      return place;
    }, exit);
    return { entry, exit };
  }

  /** A span that runs instances of another net. */
  nest(body: Net, repetition: Repetition): Span {
    const skippable = waysToEnd(body, startOf(body)) !== undefined;
    const entry = this.place({ nest: { body, repetition, skippable } });
    for (const step of body.homes.keys()) this.#homes.set(step, entry);
    const exit = this.place();
    this.move([entry], [exit]);
    return { entry, exit };
  }

  build(start: Place): Net {
    return { start, places: this.#places, terminators: this.#terminators, homes: this.#homes };
  }
}

/** A net that is one span. */
export function netAround(fill: (net: NetBuilder) => Span): Net {
  const net = new NetBuilder();
  const { entry, exit } = fill(net);
  net.move([exit], []);
  return net.build(entry);
}
