import type { Message } from '@rehearsal/core';
import type { Treatment } from '@rehearsal/faults';
import type { Lane } from './adapter';
import { misrouted, type BrokerEvent } from './broker-event';
import type { RecordedEvent } from './recording/recorded-event';

type Way = Lane<BrokerEvent, RecordedEvent> | undefined;

export interface Publication {
  /** As the sender made it. */
  readonly draft: Message;
  /** With its payload altered, if the sabotage does that. */
  readonly event: BrokerEvent;
  readonly lane: Way;
  /** Records an event and sends it on, as if the sender had just published it. */
  readonly publish: (event: BrokerEvent, lane: Way) => Message;
}

/** For an event whose sender has had its answer already. */
function unasked(lane: Way): Way {
  const inject: NonNullable<Way>['inject'] = (event, passage) => lane?.inject(event, passage) ?? false;
  return lane && { pass: inject, inject, withhold: () => undefined };
}

/** Applies sabotage to events before anything records them, so that their sender seems to be at fault. */
export class FaultySenders {
  /** By sender: publishes the event that waits for its next one. */
  readonly #overdue = new Map<string | undefined, () => void>();

  publish(publication: Publication, sabotage: Treatment | undefined): Message {
    const { draft, event, lane, publish } = publication;
    const sender = draft.fromService ?? draft.from;
    const overdue = this.#overdue.get(sender);
    this.#overdue.delete(sender);
    const message = sabotage ? this.#sabotage(publication, sabotage, sender) : publish(event, lane);
    overdue?.();
    return message;
  }

  forget(): void {
    this.#overdue.clear();
  }

  #sabotage({ draft, event, lane, publish }: Publication, sabotage: Treatment, sender?: string): Message {
    const sent = misrouted(event, sabotage.misroute);
    const send = (way: Way): Message => {
      sabotage.noteFired(draft);
      const message = publish(sent, way);
      for (let copy = 0; copy < sabotage.copies; copy++) publish(sent, unasked(lane));
      return message;
    };
    if (!sabotage.drops && !sabotage.waits) return send(lane);
    lane?.withhold();
    if (sabotage.drops) sabotage.noteFired(draft);
    else this.#overdue.set(sender, () => send(unasked(lane)));
    return draft;
  }
}
