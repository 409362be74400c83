import { describeExpected, type ExpectedMessage } from '@rehearsal/conformance';
import type { Operation } from '@rehearsal/contracts';
import { getField, isPlainObject, newTraceparent, UsageError } from '@rehearsal/core';
import { MockResponse } from '@rehearsal/mocks';
import { completeValue } from '@rehearsal/shapes';
import type { Run } from '../../run';
import type { ProtocolOptions } from '../role-options';

/** The mocks of the other roles, as they play their parts in one conversation with the service. */
export class Partners {
  readonly #traceparent = newTraceparent();
  readonly #calls = new AbortController();

  /** @param role The service's, as the model spells it. */
  constructor(
    private readonly run: Run,
    private readonly role: string,
    private readonly options: ProtocolOptions,
  ) {}

  /** Its name in the run. A participant that the choreography lacks keeps the model's. */
  roleOf(spelt: string): string {
    const { roles } = this.run.stage.definition.cast;
    return roles.find(({ name }) => this.run.model.roleNamed(name) === spelt)?.name ?? spelt;
  }

  /** The operation that a request calls or a reply answers. Undefined for an event. */
  operationOf(expected: ExpectedMessage): Operation | undefined {
    const server = this.roleOf(expected.kind === 'request' ? expected.to : expected.from);
    const route = this.run.stage.routes.all.find(({ callee }) => callee.name === server);
    const operations = route?.target.contract.operations ?? [];
    const name = this.run.model.operationAmong(
      expected,
      operations.map((operation) => operation.name),
    );
    return operations.find((operation) => operation.name === name);
  }

  /** Stubs the replies that the script has, in its order. Any other request gets a plain reply. */
  prepare(script: readonly ExpectedMessage[]): void {
    const { run, role } = this;
    for (const { callee, caller, target } of run.stage.routes.all) {
      if (caller || !target.mock) continue;
      for (const operation of target.contract.operations) {
        const given = this.#given(this.options.replies, callee.name, operation.name);
        const plain = given === undefined ? new MockResponse() : new MockResponse().replyWithPartial(given);
        const scripted = script
          .filter(
            (one) =>
              one.kind !== 'request' &&
              this.roleOf(one.from) === callee.name &&
              this.operationOf(one) === operation,
          )
          .map(({ kind }) =>
            kind === 'fault' ? new MockResponse().replyWithFault({ name: operation.faults[0] }) : plain,
          );
        target.mock.addStubs(operation.name, [
          new MockResponse().replyWithSequence(...scripted, plain).optional(),
        ]);
      }
    }
    if (run.stage.brokers.all.length === 0) return;
    for (const expected of new Set(run.model.branches().flat())) {
      if (expected.from !== role || expected.kind !== 'request' || this.operationOf(expected)) continue;
      run.eventMock(this.roleOf(expected.to)).returnFor(expected.operation, new MockResponse().optional());
    }
  }

  /** Starts a message to the service. A call's reply is left to the trace. */
  async send(expected: ExpectedMessage): Promise<void> {
    const [from, to] = [this.roleOf(expected.from), this.roleOf(expected.to)];
    const operation = this.operationOf(expected);
    const given = this.#given(this.options.requests, to, operation?.name ?? expected.operation);
    if (operation === undefined) {
      const broker =
        this.run.stage.brokers.all[0] &&
        this.run.broker(this.run.stage.definition.cast.role(to)?.options.broker);
      if (broker) return void (await broker.publish(expected.operation, given ?? {}, { from }));
      throw new UsageError(
        `The model has ${describeExpected(expected)}, but the contract of "${to}" has no such operation. Map it with the model's operations.`,
      );
    }
    const shape = operation.wire.shape('request');
    const input =
      shape && isPlainObject(given)
        ? completeValue(shape, given, { seed: 1 })
        : (given ?? operation.sample('request'));
    const client = this.run
      .client(to)
      .with({ from, headers: { traceparent: this.#traceparent }, signal: this.#calls.signal });
    // Now, so that wrong data is an error of the caller's and no finding.
    client.prepare(await client.contract(), operation.name, [input]);
    client.exchange(operation.name, input).catch(() => undefined);
  }

  hangUp(): void {
    this.#calls.abort();
  }

  #given(table: ProtocolOptions['requests'], role: string, operation: string): unknown {
    const data = getField(table, `${role}.${operation}`) ?? getField(table, operation);
    return typeof data === 'function' ? (data as (run: Run) => unknown)(this.run) : data;
  }
}
