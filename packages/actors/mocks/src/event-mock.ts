import {
  EVENT_OPTION_NAMES,
  type Broker,
  type Cause,
  type LocalConsumer,
  type PublishOptions,
} from '@rehearsal/brokers';
import { problemWith, verifyNone, type Era, type Message, type Problem, type Trace } from '@rehearsal/core';
import { checkOptionNames, formatValue, indent, messageOf, UsageError } from '@rehearsal/support';
import { EventStubs } from './event-stubs';
import { FollowUps, mockParty } from './follow-ups';
import { checkBroker } from './mock-options';
import { specsOf, type MockResponse } from './mock-response';

const MOST_PROBLEMS = 1000;

/** Stands in for a service that consumes and publishes events. It takes nothing away from real consumers. */
export class EventMock {
  /** Its role in traces and failures. */
  readonly name: string;
  /** Its broker's. */
  readonly trace: Trace;
  readonly #broker: Broker;
  readonly #followUps: FollowUps;
  readonly #consumer: LocalConsumer;
  #stubs: EventStubs;
  /** The stubs of each test that was verified, for its late events. */
  readonly #verified = new WeakMap<Era, EventStubs>();
  #problems: Problem[] = [];
  #hasStarted = false;

  constructor(name: string, broker: Broker) {
    if (typeof name !== 'string' || name.trim() === '') {
      throw new UsageError(`A mock's first argument is its name, such as "bank", not ${formatValue(name)}.`);
    }
    this.name = name;
    this.#broker = checkBroker(broker);
    this.trace = broker.trace;
    this.#stubs = new EventStubs(name, broker);
    this.#followUps = new FollowUps(name, broker);
    this.#consumer = {
      party: mockParty(name),
      takes: (message) => this.#stubsFor(message)?.areFor(message) ?? false,
      consume: (message, event) => this.#consume({ message, event }),
      abandon: () => this.#followUps.abandon(),
    };
    broker.board.names.mocked(name);
    this.trace.vocabulary.addParty(name, name);
    this.trace.vocabulary.addLink({ from: name, to: undefined });
  }

  /** Subscribes to an operation, a topic or a topic filter, with stubs that say what to do with its events. */
  returnFor(operation: string, ...responses: MockResponse[]): this {
    for (const spec of specsOf(operation, responses)) this.#stubs.add(operation, spec);
    this.#broker.board.names.mocked(this.name, operation);
    return this;
  }

  /** As `Broker.publish`, with this mock as the sender. */
  async publish(
    topic: string,
    payload?: unknown,
    options: Omit<PublishOptions, 'from'> = {},
  ): Promise<Message> {
    checkOptionNames('publish', options, [...EVENT_OPTION_NAMES, 'validate']);
    return this.#broker.publishAs(this.#consumer.party, { topic, payload, options });
  }

  /** Begins to consume. */
  start(): Promise<this> {
    this.#hasStarted = true;
    this.#broker.board.consumers.add(this.#consumer);
    return Promise.resolve(this);
  }

  /** The stubs stay, and it can be started again. */
  stop(): Promise<void> {
    this.#broker.board.consumers.delete(this.#consumer);
    this.#followUps.abandon();
    return Promise.resolve();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** Forgets the stubs and the problems so far. The trace is the broker's to reset. */
  reset(): void {
    this.#followUps.abandon();
    this.#stubs = new EventStubs(this.name, this.#broker);
    this.#problems = [];
  }

  /** Throws if an event was unmatched, a stub's function failed, or a stub was never used. */
  verify(): void {
    verifyNone(`The ${this.name} mock`, [...this.problems(), ...this.trace.eras.takeProblems()]);
  }

  /** @internal */
  problems(): Problem[] {
    this.#verified.set(this.trace.eras.noteVerified(), this.#stubs);
    const advice = this.#hasStarted ? '' : ' It was never started: await start() first.';
    const unused = this.#stubs
      .unused()
      .map((stub) => `The ${this.name} mock never used the stub ${stub}.${advice}`);
    return [...this.#problems, ...unused];
  }

  #stubsFor(message: Message): EventStubs | undefined {
    const era = this.trace.eras.ofMessage(message) ?? this.trace.era;
    return era.isOver ? this.#verified.get(era) : this.#stubs;
  }

  async #consume(cause: Cause): Promise<boolean> {
    const { message } = cause;
    const stubs = this.#stubsFor(message);
    // It was stopped or reset while the event was on its way.
    if (!this.#broker.board.consumers.has(this.#consumer) || !stubs?.areFor(message)) return false;
    const isLate = stubs !== this.#stubs;
    const problems = isLate ? [] : this.#problems;
    const note = (complaint: string): false => {
      const problem = problemWith(message, `The ${this.name} mock ${complaint}`);
      if (problems.length < MOST_PROBLEMS) problems.push(problem);
      this.trace.eras.noteProblem(problem, message);
      return false;
    };
    const serve = async (): Promise<boolean> => {
      const respond = stubs.take(message);
      if (!respond) return note(`has no stub for ${message.toString()}\n${indent(stubs.explain(message))}`);
      const action = respond(cause);
      // A test that has ended has no say in the next.
      if (!isLate) await this.#followUps.run(action, cause);
      return !(await action).rejects;
    };
    return serve().catch((error: unknown) =>
      note(`failed on ${message.toString()}: ${messageOf(message.redactor.error(error))}`),
    );
  }
}
