import type { Broker, Cause, Party } from '@rehearsal/brokers';
import { holdBack, Period } from '@rehearsal/core';
import { clock, UsageError } from '@rehearsal/support';
import { ownRequestOf } from './mock-request';
import type { FollowUp, Publication, StubSpec } from './mock-response';
import type { RequestFunction } from './serving-types';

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
  for (const publication of followUps.filter((one) => typeof one !== 'function')) {
    const { payload, options } = publication;
    const key = typeof options.key === 'function' ? undefined : options.key;
    const known = { ...publication, options: { ...options, key } };
    requireBroker(name, given).checkEvent(mockParty(name), known, typeof payload !== 'function');
  }
}

/** Ends early when the period does. */
function wait(delay: number, period: Period): Promise<void> {
  if (delay === 0) return clock.nextTurn();
  return new Promise((resolve) => {
    const cancel = clock.after(delay, () => {
      stopListening();
      resolve();
    });
    const stopListening = period.onClose(() => {
      cancel();
      resolve();
    });
  });
}

/** Runs the `andThen` and `andPublish` of a mock's stubs. */
export class FollowUps {
  #period = new Period();

  constructor(
    private readonly name: string,
    private readonly broker: Broker | undefined,
  ) {}

  /** In order; the first that fails ends the run. */
  async run(sequel: Sequel | Promise<Sequel>, cause: Cause): Promise<void> {
    const period = this.#period;
    const { delay, followUps } = await sequel;
    await wait(delay, period);
    for (const [index, followUp] of followUps.entries()) {
      if (period.isOver) return;
      if (typeof followUp === 'function') await followUp(ownRequestOf(cause.message), cause.message);
      else await this.#publish(followUp, cause, period, index === followUps.length - 1);
    }
  }

  /** Ends every wait, and starts nothing more of the runs so far. */
  abandon(): void {
    this.#period = this.#period.next();
  }

  async #publish(publication: Publication, cause: Cause, period: Period, isLast: boolean): Promise<void> {
    const { payload: given, options } = publication;
    const { message } = cause;
    const broker = requireBroker(this.name, this.broker);
    if (options.after) await wait(options.after, period);
    if (period.isOver) return;
    const ask = (one: unknown): unknown => (one as RequestFunction<unknown>)(ownRequestOf(message), message);
    const payload = typeof given === 'function' ? await ask(given) : given;
    const key = typeof options.key === 'function' ? await ask(options.key) : options.key;
    if (period.isOver) return;
    // Once the last event is out, nothing more can come of its cause, though that is in flight a moment longer.
    const letGo = isLast ? holdBack(message, 'unknown') : undefined;
    await broker
      .publishAs(mockParty(this.name), { ...publication, payload, options: { ...options, key } }, cause)
      .finally(letGo);
  }
}
