import type { Broker, Cause, Party } from '@rehearsal/brokers';
import { holdBack } from '@rehearsal/core';
import { clock, UsageError } from '@rehearsal/support';
import { ownRequestOf } from './mock-request';
import type { FollowUp, Publication, RequestFunction, StubSpec } from './mock-response';

/** What a mock is still to do about a request or an event. */
export type Sequel = Pick<StubSpec, 'delay' | 'followUps'>;

export function mockParty(name: string): Party {
  return { role: name, service: name, mocked: true };
}

function requireBroker(name: string, broker: Broker | undefined): Broker {
  if (broker) return broker;
  throw new UsageError(`The ${name} mock has nowhere to publish. Give it the option { broker }.`);
}

/** Refuses now what is sure to fail later. */
export function checkFollowUps(
  followUps: readonly FollowUp[],
  name: string,
  given: Broker | undefined,
): void {
  for (const { topic, payload, options } of followUps.filter((one) => typeof one !== 'function')) {
    const broker = requireBroker(name, given);
    const isKnown = topic !== undefined && typeof payload !== 'function';
    if (isKnown && options.validate !== false) broker.checkPayload(topic, payload);
  }
}

/** Runs the `andThen` and `andPublish` of a mock's stubs. */
export class FollowUps {
  readonly #wakeUps = new Set<() => void>();
  /** Grows at each `abandon`, so that work begun before can tell. */
  #generation = 0;

  constructor(
    private readonly name: string,
    private readonly broker: Broker | undefined,
  ) {}

  /** In order; the first that fails ends the run. */
  async run(sequel: Sequel | Promise<Sequel>, cause: Cause): Promise<void> {
    const generation = this.#generation;
    const isWanted = (): boolean => generation === this.#generation;
    const { delay, followUps } = await sequel;
    if (isWanted()) await this.#wait(delay);
    for (const [index, followUp] of followUps.entries()) {
      if (!isWanted()) return;
      if (typeof followUp === 'function') await followUp(ownRequestOf(cause.message), cause.message);
      else await this.#publish(followUp, cause, isWanted, index === followUps.length - 1);
    }
  }

  /** Ends every wait, and starts nothing more of the runs so far. */
  abandon(): void {
    this.#generation++;
    for (const wakeUp of [...this.#wakeUps]) wakeUp();
  }

  async #publish(
    publication: Publication,
    cause: Cause,
    isWanted: () => boolean,
    isLast: boolean,
  ): Promise<void> {
    const { topic, payload: given, options } = publication;
    const { message } = cause;
    const broker = requireBroker(this.name, this.broker);
    if (options.after) await this.#wait(options.after);
    if (!isWanted()) return;
    const payload =
      typeof given === 'function'
        ? await (given as RequestFunction<unknown>)(ownRequestOf(message), message)
        : given;
    if (!isWanted()) return;
    // Once the last event is out, nothing more can come of its cause, though that is in flight a moment longer.
    const letGo = isLast ? holdBack(message, 'unknown') : undefined;
    await broker.publishAs(mockParty(this.name), { topic, payload, options }, cause).finally(letGo);
  }

  #wait(delay: number): Promise<void> {
    if (delay === 0) return clock.nextTurn();
    return new Promise((resolve) => {
      const wakeUp = (): void => {
        cancel();
        this.#wakeUps.delete(wakeUp);
        resolve();
      };
      const cancel = clock.after(delay, wakeUp);
      this.#wakeUps.add(wakeUp);
    });
  }
}
