import type { Arrival, Lane, Receipt } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import { handOver } from '../hand-over';
import type { Inbox } from '../recording/inbox';
import type { RecordedEvent } from '../recording/recorded-event';
import { deathOf, identify } from '../routing/identify';
import type { Publications } from './publications';
import type { SharedParts } from './shared-parts';

/** The event is then in flight until its `arrive`. */
function takeOut(recorded: RecordedEvent, inbox: Inbox | undefined): void {
  if (inbox && !recorded.inboxes.includes(inbox)) recorded.inboxes.push(inbox);
  recorded.depart();
  inbox?.withdraw(recorded);
}

/** An event's way out of the broker: it is matched with its publish, and handed to a consumer or a mock. */
export class Deliveries {
  constructor(
    private readonly parts: SharedParts,
    private readonly publications: Publications,
  ) {}

  delivered(arrival: Arrival<BrokerEvent>, lane: Lane<BrokerEvent, Receipt>): void {
    const { event, receiver, inboxes } = arrival;
    const known = identify(arrival, this.parts.router, this.parts.register);
    if (known === 'forgotten' || (!known && this.parts.adapter.isLeftOver?.(event))) return lane.withhold();
    const recorded = known ?? this.publications.fromOutside(arrival);

    const inbox =
      inboxes.length > 1 ? (inboxes.find((one) => one.waiting.has(recorded)) ?? inboxes[0]) : inboxes[0];
    takeOut(recorded, inbox);
    if (recorded.period.isOver) {
      lane.withhold();
      return recorded.arrive();
    }
    const { message } = recorded;
    const replyTo = event.headers['reply-to'];
    if (typeof replyTo === 'string' && replyTo !== message.headers['reply-to']) {
      const answerAt = this.parts.questions.alias(message, replyTo);
      if (answerAt !== undefined) this.parts.adapter.alias?.(replyTo, answerAt);
    }
    const onReturn = (isRequeued: boolean): void =>
      inbox && this.parts.router[isRequeued ? 'requeue' : 'reject'](recorded, event, inbox);
    handOver(
      { recorded, event, receiver, lane, deadLettered: deathOf(event, message), onReturn },
      this.parts.payloads,
    );
  }

  async deliveredToMock(arrival: Arrival<BrokerEvent>, queue: string): Promise<boolean | undefined> {
    const {
      event,
      inboxes: [inbox],
    } = arrival;
    const recorded = identify(arrival, this.parts.router, this.parts.register);
    if (recorded === undefined || inbox === undefined) return undefined;
    if (recorded === 'forgotten') return true;
    takeOut(recorded, inbox);
    const isTaken =
      recorded.period.isOver ||
      (await this.parts.mocks.verdictOn(recorded, arrival, queue, deathOf(event, recorded.message)));
    if (!isTaken) this.parts.router.reject(recorded, event, inbox);
    recorded.arrive();
    return isTaken;
  }
}
