import type { Net, Place, Step } from '../net/net';

interface Parent {
  readonly net: Net;
  readonly place: Place;
}

/** Which messages can follow which, read off the arrows with no regard to joins. */
export class Succession {
  readonly #nets = new Map<Place, Net>();
  readonly #parents = new Map<Net, Parent>();
  readonly #afterStep = new Map<Step, Place>();
  readonly #known = new Map<Place, Step[]>();

  constructor(root: Net) {
    const nets = [root];
    for (const net of nets) {
      for (const place of net.places) {
        this.#nets.set(place, net);
        if (place.message) this.#afterStep.set(place.message.step, place.message.next);
        if (!place.nest) continue;
        nets.push(place.nest.body);
        this.#parents.set(place.nest.body, { net, place });
      }
    }
  }

  has(place: Place): boolean {
    return this.#nets.has(place);
  }

  after(step: Step): Step[] {
    const next = this.#afterStep.get(step);
    return next ? this.from(next) : [];
  }

  /** The first messages that a token at this place can come to. */
  from(start: Place): Step[] {
    const known = this.#known.get(start);
    if (known) return known;
    const steps: Step[] = [];
    const places = new Set([start]);
    for (const place of places) {
      if (place.message) steps.push(place.message.step);
      if (place.nest) places.add(place.nest.body.start);
      else for (const next of this.#beyond(place)) places.add(next);
    }
    this.#known.set(start, steps);
    return steps;
  }

  /** The first messages after a move that leaves tokens at `outputs`, which ends its net if there are none. */
  along(origin: Place, outputs: readonly Place[]): Step[] {
    return (outputs.length > 0 ? outputs : this.#afterEnd(origin)).flatMap((place) => this.from(place));
  }

  #beyond(place: Place): Place[] {
    return place.consumers.flatMap(({ outputs }) => (outputs.length > 0 ? outputs : this.#afterEnd(place)));
  }

  #afterEnd(place: Place): Place[] {
    const net = this.#nets.get(place);
    const parent = net && this.#parents.get(net);
    if (!net || !parent?.place.nest) return [];
    const { most, parallel } = parent.place.nest.repetition;
    return [...(most > 1 && !parallel ? [net.start] : []), ...this.#beyond(parent.place)];
  }
}
