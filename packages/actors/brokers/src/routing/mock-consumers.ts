import type { Delivery, Message } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Adapter, Arrival, Receipt } from '../adapter';
import type { BrokerEvent, Party } from '../broker-event';
import { handOver } from '../hand-over';
import type { LocalConsumer, Reach } from '../local-consumer';
import type { Payloads } from '../recording/payloads';
import type { RecordedEvent } from '../recording/recorded-event';

/** Gives events to the mocks whose queues they would reach. */
export class MockConsumers {
  readonly all = new Set<LocalConsumer>();
  /** By role and subscription: why an event of that name did not come to it. */
  readonly #bypassed = new Map<string, string>();
  /** What mocks have made of copies, until their real queues give the same events. */
  readonly #verdicts = new WeakMap<RecordedEvent, { consumer: LocalConsumer; verdict: Promise<boolean> }[]>();

  constructor(
    private readonly adapter: Adapter,
    private readonly payloads: Payloads,
    private readonly noteProblem: (problem: string) => void,
  ) {}

  /** @param isDeadLetter A dead letter goes to a mock only by a way that is known, and is never in doubt. */
  takers(message: Message, event: BrokerEvent, isDeadLetter = false): LocalConsumer[] {
    return [...this.all].filter((consumer) => {
      const doubts: string[] = [];
      const isTaken = consumer.takes(message, event, this.#reach(consumer.party, event, doubts));
      if (!isTaken && !isDeadLetter && doubts[0] !== undefined) this.noteProblem(doubts[0]);
      return isTaken;
    });
  }

  offer(
    takers: readonly LocalConsumer[],
    recorded: RecordedEvent,
    event: BrokerEvent,
    deadLettered?: Delivery['deadLettered'],
  ): void {
    for (const consumer of takers) {
      const verdict = this.#give(
        consumer,
        recorded,
        event,
        this.#reach(consumer.party, event, []),
        deadLettered,
      );
      if (consumer.queues().length > 0)
        this.#verdicts.set(recorded, [...(this.#verdicts.get(recorded) ?? []), { consumer, verdict }]);
    }
  }

  queues(): Map<string, Party> {
    return new Map(
      [...this.all].flatMap((consumer) => consumer.queues().map((queue) => [queue, consumer.party] as const)),
    );
  }

  /** Whether a mock acknowledges what its real queue has given. It may have had a copy already. */
  async verdictOn(
    recorded: RecordedEvent,
    { event, receiver }: Arrival<BrokerEvent>,
    queue: string,
    deadLettered: Delivery['deadLettered'],
  ): Promise<boolean> {
    const verdicts = this.#verdicts.get(recorded) ?? [];
    const index = verdicts.findIndex(({ consumer }) => consumer.party.role === receiver.role);
    const [earlier] = index < 0 ? [] : verdicts.splice(index, 1);
    if (earlier) return earlier.verdict;
    const reaches: Reach = (_name, source) => source.queue === queue;
    const consumer = [...this.all].find(
      (one) => one.party.role === receiver.role && one.takes(recorded.message, event, reaches),
    );
    return consumer ? this.#give(consumer, recorded, event, reaches, deadLettered) : true;
  }

  passedBy({ role }: Party, name: string): string | undefined {
    return this.#bypassed.get(`${role}\n${name}`);
  }

  forget(): void {
    this.#bypassed.clear();
  }

  #give(
    consumer: LocalConsumer,
    recorded: RecordedEvent,
    event: BrokerEvent,
    reaches: Reach,
    deadLettered: Delivery['deadLettered'],
  ): Promise<boolean> {
    const { message, period } = recorded;
    return new Promise((resolve) => {
      const pass = (given: BrokerEvent, receipt: Receipt): boolean => {
        const seen =
          given === event
            ? message
            : period.trace.recorder.draft({ ...message.toRecord(), raw: given.payload });
        // The event's own sending comes first, and a mock that answers itself must let timers run.
        void clock
          .nextTurn()
          .then(() => period.isOver || consumer.consume(seen, given, reaches))
          .then((isTaken) => {
            receipt(isTaken ? 'acknowledged' : 'rejected');
            resolve(isTaken);
          });
        return true;
      };
      const lane = { pass, inject: pass, withhold: () => resolve(true) };
      recorded.depart();
      handOver({ recorded, event, receiver: consumer.party, lane, deadLettered }, this.payloads);
    });
  }

  #reach(party: Party, event: BrokerEvent, doubts: string[]): Reach {
    return (name, source) => {
      const bypass = this.adapter.bypass?.(event, { party, name, source });
      if (bypass === undefined) return true;
      this.#bypassed.set(`${party.role}\n${name}`, bypass.reason);
      if (bypass.isAmbiguous)
        doubts.push(`The ${party.role} mock may or may not get "${name}". ${bypass.reason}`);
      return false;
    };
  }
}
