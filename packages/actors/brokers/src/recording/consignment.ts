import type { Delivery, Outcome } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Party } from '../broker-event';

export type Way = Pick<Delivery, 'deadLettered'> & { readonly releasedAt?: number | undefined };

type Alone = readonly [Delivery];

/** What one consumer is given at one moment. Its events, which may be thousands, share their `Delivery` objects. */
export class Consignment {
  readonly pending: Delivery;
  readonly #lists: Alone[];

  constructor({ role, service, mocked, group }: Party, { releasedAt, deadLettered }: Way = {}) {
    this.pending = {
      to: role,
      toService: service,
      ...(group !== undefined && { group }),
      ...(mocked && { mocked }),
      outcome: 'pending',
      time: clock.now(),
      ...(deadLettered && { deadLettered }),
      ...(releasedAt !== undefined && { releasedAt }),
    };
    this.#lists = [[this.pending]];
  }

  /** The deliveries of an event that has had no other. */
  alone(outcome: Outcome): Alone {
    for (const list of this.#lists) if (list[0].outcome === outcome) return list;
    const list: Alone = [{ ...this.pending, outcome }];
    this.#lists.push(list);
    return list;
  }

  /** Where it stands among an event's deliveries, or -1. */
  indexIn(deliveries: readonly Delivery[]): number {
    for (let index = deliveries.length - 1; index >= 0; index--)
      for (const list of this.#lists) if (list[0] === deliveries[index]) return index;
    return -1;
  }
}
