import { verifyNone, type Era, type Problem, type Trace } from '@rehearsal/core';
import { DONE, formatValue, UsageError, type Done } from '@rehearsal/support';
import { specsOf, type StubSpec } from './mock-response';
import type { MockService } from './mock-service';

export function checkMockName(name: string): void {
  if (typeof name === 'string' && name.trim() !== '' && !/^\.\.?$/.test(name)) return;
  throw new UsageError(`A mock's first argument is its name, such as "registry", not ${formatValue(name)}.`);
}

/** What `WSMock`, `RSMock`, `GrpcMock` and `EventMock` have in common. */
export abstract class Mock {
  /** Its role in traces and failures. */
  readonly name: string;
  /** What it got, and what it sent. An `EventMock`'s is its broker's. */
  readonly trace: Trace;
  /** @internal Its stubs and problems since the last reset. Undefined until its contract is loaded. */
  service: MockService | undefined;
  /** Stubs that wait for the contract to be loaded. */
  #unchecked: { operation: string; spec: StubSpec }[] = [];
  /** The stubs of each test that was verified, for its late messages. */
  readonly #verified = new WeakMap<Era, this['service']>();
  #starting: Promise<void> | undefined;

  /** @internal */
  protected constructor(name: string, trace: Trace) {
    this.name = name;
    this.trace = trace;
  }

  /** Where it is reached. */
  abstract get url(): string;

  abstract get port(): number;

  /** Where it publishes its contract, with the addresses pointing at itself. */
  abstract get contractUrl(): string;

  /** Listens on this port instead of a free one. */
  abstract setPort(port: number | string): this;

  /** Loads the contract, checks the stubs so far, and begins to serve. */
  async start(): Promise<this> {
    this.#starting ??= this.open().catch((error: unknown) => {
      this.#starting = undefined;
      throw error;
    });
    await this.#starting;
    return this;
  }

  /** Closes every connection. The stubs and the trace stay, and it can be started again at the same address. */
  async stop(): Promise<void> {
    await this.#starting?.catch(() => undefined);
    this.#starting = undefined;
    this.service?.pause();
    await this.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  /** Forgets the stubs and the problems so far, and the trace, unless that is a broker's. */
  reset(): Done {
    this.#unchecked = [];
    this.service?.pause();
    this.renew();
    return DONE;
  }

  /** Throws if a message was unmatched or invalid, a stub's function failed, or a stub was never used. */
  verify(): Done {
    verifyNone(`The ${this.name} mock`, [...this.problems(), ...this.trace.eras.takeProblems()]);
    return DONE;
  }

  /** @internal */
  problems(): Problem[] {
    const { service } = this;
    if (service) this.#verified.set(service.noteVerified(), service);
    const unused = service?.unusedStubs() ?? this.#unchecked.map(({ operation }) => `${operation}.`);
    const advice = this.hasEverStarted ? '' : ' It was never started: await start() first.';
    return [
      ...(service?.problems() ?? []),
      ...unused.map((stub) => `The ${this.name} mock never used the stub ${stub}${advice}`),
    ];
  }

  /** @internal */
  addStubs(operation: string, responses: readonly unknown[]): this {
    for (const spec of specsOf(operation, responses)) {
      this.prepareFor(spec);
      if (this.service) this.trace.redactor.guard(() => this.service?.addStub(operation, spec));
      else this.#unchecked.push({ operation, spec });
    }
    return this;
  }

  /** @internal */
  protected abstract get hasEverStarted(): boolean;

  /** @internal Before a stub is added. It may refuse what is wrong whatever the contract says. */
  protected abstract prepareFor(spec: StubSpec): void;

  /** @internal */
  protected abstract open(): Promise<void>;

  /** @internal */
  protected abstract close(): Promise<unknown> | undefined;

  /** @internal At a reset: puts a new service in place of the old. */
  protected abstract renew(): void;

  /** @internal */
  protected get isStarted(): boolean {
    return this.#starting !== undefined;
  }

  /** @internal One by one, so that a wrong stub is reported once and the others are kept. */
  protected checkWaitingStubs(service: MockService): void {
    for (let stub; (stub = this.#unchecked.shift());)
      this.trace.redactor.guard(() => service.addStub(stub.operation, stub.spec));
  }

  /** @internal The service for a message of that era. Undefined for a test that ended and was never verified. */
  protected serviceOf(era: Era): this['service'] | undefined {
    return era.isOver ? this.#verified.get(era) : this.service;
  }
}
