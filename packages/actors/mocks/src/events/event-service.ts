import type { Broker, Cause, Reach } from '@rehearsal/brokers';
import type { ContractEvents } from '@rehearsal/contract';
import { UsageError } from '@rehearsal/support';
import { mockParty } from '../follow-ups';
import type { StubSpec } from '../mock-response';
import { failedOn, MockService, noStubFor, type ServiceSettings } from '../mock-service';
import { StubSet } from '../stub-set';
import { answerOf, compileEventStub, type EventAction, type EventCall } from './compile-event-stub';
import type { EventMockOptions } from './event-mock-options';
import { HeardEvent } from './heard-event';
import { Subscriptions, type Subscription } from './subscriptions';

export interface EventSettings extends ServiceSettings {
  readonly options: EventMockOptions & { readonly broker: Broker };
}

/** Decides what to do with a mock's events between two resets. */
export class EventService extends MockService<EventSettings> {
  readonly #stubs: StubSet<Subscription, EventCall, EventAction>;
  /** Those of `fallback: 'sample'`. */
  readonly #standing: readonly Subscription[];

  /** @param contract The mock's own, or else its broker's. */
  constructor(
    settings: EventSettings,
    private readonly contract: ContractEvents | undefined,
  ) {
    super(settings);
    const { name, options } = settings;
    const { broker, queue } = options;
    const fillsIn = options.fallback === 'sample';
    if (fillsIn && contract === undefined)
      throw new UsageError(
        `fallback: 'sample' needs to know what ${name} receives. Give the mock or its broker a contract.`,
      );
    const subscriptions = new Subscriptions(broker.board.payloads, contract, queue);
    this.#standing = fillsIn ? subscriptions.received() : [];
    this.#stubs = new StubSet({
      targetsOf: (stub) => subscriptions.of(stub),
      compile: (stub, { operation }) => compileEventStub({ name, broker, operation, fillsIn }, stub),
    });
    broker.board.names.mocked(name, ...this.#standing.map((one) => one.name));
  }

  addStub(name: string, spec: StubSpec): void {
    this.#stubs.add(name, spec);
    const { names, adapter } = this.settings.options.broker.board;
    names.mocked(this.settings.name, name);
    adapter.reviewMocks?.();
  }

  queues(): string[] {
    return [...this.#stubs.targets, ...this.#standing].flatMap(({ sources }) =>
      sources.flatMap(({ queue }) => queue ?? []),
    );
  }

  unusedStubs(): string[] {
    const { name, trace, options } = this.settings;
    return this.#stubs.unused(trace.redactor, (stub) =>
      options.broker.board.passedBy(mockParty(name), stub.operation),
    );
  }

  takes(cause: Cause, reaches: Reach): boolean {
    return this.#hear(cause, reaches) !== undefined;
  }

  /**
   * Resolves to whether it acknowledges the event, and never rejects.
   * @param isLate A test that has ended has no say in the next, so nothing follows.
   */
  async consume(cause: Cause, reaches: Reach, isLate: boolean): Promise<boolean> {
    const { message } = cause;
    try {
      const action = this.#decide(cause, reaches);
      if (action === undefined) return false;
      if (!isLate) await this.followUps.run(action, cause);
      return !(await action).rejects;
    } catch (error) {
      this.noteProblem(failedOn(message, error), message);
      return false;
    }
  }

  #decide(cause: Cause, reaches: Reach): EventAction | Promise<EventAction> | undefined {
    const { message, event } = cause;
    const heard = this.#hear(cause, reaches);
    // It was reset while the event was on its way.
    if (heard === undefined) return undefined;
    const stubbed = heard.reached(this.#stubs.targets, reaches);
    const [standing] = heard.reached(this.#standing, reaches);
    const objection = this.objection(message, heard.violations);
    if (objection !== undefined) return void this.noteProblem(objection, message);

    const { payloads } = this.settings.options.broker.board;
    const isAsking = heard.operations.some((operation) => operation.events?.response);
    const wantsReply = isAsking && event !== undefined && payloads.replies.expectedBy(event) !== undefined;
    const fitting = stubbed.filter((one) => heard.isOfOperationOf(one));
    for (const subscription of fitting) {
      const action = this.#stubs.answer(subscription, { ...cause, wantsReply });
      if (action) return action;
    }
    if (standing) {
      const answers = wantsReply && standing.operation?.events?.response;
      return { delay: 0, followUps: answers ? [answerOf(standing.operation)] : [], rejects: false };
    }
    const nearest = fitting[0] ?? stubbed[0];
    const reasons = nearest ? this.#stubs.explain(nearest, nearest.name, message) : '';
    return void this.noteProblem(noStubFor(message, reasons), message);
  }

  /** Undefined unless it comes to a subscription. A dead letter goes by where it arrives, or else by where it was sent. */
  #hear({ message, event }: Cause, reaches: Reach): HeardEvent | undefined {
    const all = [...this.#stubs.targets, ...this.#standing];
    if (all.length === 0) return undefined;
    const { trace, options } = this.settings;
    const hasMoved =
      event && (event.topic !== message.url || event.headers.exchange !== message.headers.exchange);
    const arrived = hasMoved
      ? [trace.recorder.draft({ ...message.toRecord(), url: event.topic, headers: event.headers })]
      : [];
    return [...arrived, message]
      .map((view) => new HeardEvent(view, options.broker.board.payloads, this.contract))
      .find((heard) => heard.reached(all, reaches).length > 0);
  }
}
