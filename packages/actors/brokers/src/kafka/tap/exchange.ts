import { isPromise } from 'node:util/types';
import type { Api } from '../wire/api';
import { readResponse, writeResponse, type RequestHead } from '../wire/frames';
import type { Plan } from './follower';

type AnyPlan = Plan<unknown, unknown>;

/** A request on its way to the broker and back. Each plan hears either of the response, or that it was lost. */
export class Exchange {
  /** What the service is to get, once that is known. Null for nothing. */
  response: Buffer | null | undefined;
  #waiting: AnyPlan[] = [];
  #isOneWay = false;

  constructor(
    readonly head: RequestHead,
    private readonly api: Api | undefined,
    private readonly report: (error: unknown) => void,
  ) {}

  get isAwaited(): boolean {
    return this.#waiting.length > 0;
  }

  add(plan: AnyPlan): void {
    this.#isOneWay ||= plan.isOneWay === true;
    if (plan.answer === undefined) this.#waiting.push(plan);
  }

  /** Shows the response to the plans, the last one first. */
  respond(frame: Buffer): Promise<void> | undefined {
    return this.#losingOnError(() => {
      const isRead = this.api && this.#waiting.some(({ onResponse }) => onResponse);
      return this.#show(frame, isRead ? readResponse(this.api, this.head, frame) : undefined, false);
    });
  }

  loseService(): void {
    this.lose(({ outlivesService, isOneWay }) => !outlivesService && !isOneWay);
  }

  lose(isLost: (plan: AnyPlan) => boolean = () => true): void {
    const lost = this.#waiting.filter(isLost);
    this.#waiting = this.#waiting.filter((plan) => !isLost(plan));
    for (const { onLost } of lost) attempt(onLost, this.report);
  }

  #show(frame: Buffer, response: unknown, isChanged: boolean): Promise<void> | undefined {
    const plan = this.#waiting.at(-1);
    if (plan === undefined) {
      const written = this.api && isChanged ? writeResponse(this.api, this.head, response) : frame;
      this.response = this.#isOneWay ? null : written;
      return undefined;
    }
    const goOn = (changed: unknown): Promise<void> | undefined => {
      this.#waiting.pop();
      return this.#show(frame, changed ?? response, isChanged || changed !== undefined);
    };
    const result = plan.onResponse?.(response);
    return isPromise(result) ? result.then(goOn) : goOn(result);
  }

  #losingOnError(work: () => Promise<void> | undefined): Promise<void> | undefined {
    const fail = (error: unknown): never => {
      this.lose();
      throw error;
    };
    try {
      return work()?.catch(fail);
    } catch (error) {
      return fail(error);
    }
  }
}

/** For one of several listeners, whose failure must not keep the others from hearing. */
export function attempt(listener: (() => void) | undefined, report: (error: unknown) => void): void {
  try {
    listener?.();
  } catch (error) {
    report(error);
  }
}
