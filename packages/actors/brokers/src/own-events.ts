import type { Message, Problem, Trace } from '@rehearsal/core';
import type { BrokerEvent, Party } from './broker-event';
import { problemsWith } from './contracts/event-problems';
import { EventComposer, type Cause, type EventOutline } from './event-composer';
import type { RecordedEvent } from './recording/recorded-event';
import type { RunningBroker } from './running-broker';
import type { Switchboard } from './switchboard';

/** Sends the events of the test and of its mocks, which contracts judge in another way than a service's. */
export class OwnEvents {
  readonly #composer: EventComposer;
  /** Whether each is to fit its contract. */
  readonly #ours = new WeakMap<Message, boolean>();

  constructor(
    private readonly board: Switchboard,
    private readonly trace: Trace,
    maxBodyBytes: number,
  ) {
    this.#composer = new EventComposer(board, trace, maxBodyBytes);
  }

  async publish(
    running: RunningBroker,
    sender: Party,
    outline: EventOutline,
    cause?: Cause,
  ): Promise<Message> {
    const { connection } = running;
    if (connection.loss) throw connection.loss;
    const composing = this.trace.redactor.guard(() => this.#composer.compose(sender, outline, cause));
    const event = 'topic' in composing ? composing : await composing;
    const vetting = running.vet(event);
    if (vetting) await vetting;
    if (cause === undefined && outline.options.validate !== false) this.board.names.refuseSlip(event);
    let sending: Promise<void> | undefined;
    const pass = (sent: BrokerEvent, recorded: RecordedEvent): boolean => {
      sending = connection.perform(`take the event on "${event.topic}"`, () =>
        this.board.adapter.send(sent, recorded),
      );
      sending.catch((error: Error) => recorded.fail(error.message));
      return true;
    };
    const lane = { pass, inject: () => false, withhold: () => {} };
    const message = this.board.published(sender, event, lane, cause?.message);
    this.#ours.set(message, outline.options.validate !== false);
    await sending;
    return message;
  }

  check(sender: Party, outline: EventOutline, isPayloadKnown: boolean): void {
    this.trace.redactor.guard(() => this.#composer.check(sender, outline, isPayloadKnown));
  }

  /** With any events, ours or a service's. */
  problemsWith(messages: readonly Message[]): Problem[] {
    const { payloads } = this.board;
    if (!payloads.isChecking) return [];
    return payloads
      .eventsAmong(messages)
      .filter((event) => this.#ours.get(event) !== false)
      .flatMap((event) => problemsWith(event, payloads, this.#ours.has(event)));
  }
}
