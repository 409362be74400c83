import { namesOf } from '@rehearsal/brokers';
import type { Run } from '@rehearsal/choreography';
import { describeExpected, statedValues } from '@rehearsal/conformance';
import type { Operation } from '@rehearsal/contract';
import { isForFrames, newTraceparent } from '@rehearsal/core';
import { MockResponse } from '@rehearsal/mocks';
import { completeValue } from '@rehearsal/shapes';
import { getField, isPlainObject, mapFields, UsageError } from '@rehearsal/support';
import { EventSender, isReceived } from '../events/event-sender';
import type { ProtocolOptions } from '../role-options';
import { failuresOf, type Line, type Wording } from './wording';

/** `given`, with `stated` laid over it field by field. */
function overlaid(given: unknown, stated: unknown): unknown {
  if (!isPlainObject(given) || !isPlainObject(stated)) return stated === undefined ? given : stated;
  return { ...given, ...mapFields(stated, (value, name) => overlaid(getField(given, name), value)) };
}

function replyOf(data: unknown): MockResponse {
  return data === undefined ? new MockResponse() : new MockResponse().replyWithPartial(data);
}

/** The mocks of the other roles, as they play their parts in one conversation with the service. */
export class Partners {
  readonly #traceparent = newTraceparent();
  readonly #calls = new AbortController();

  /** @param role The service's, as the model spells it. */
  constructor(
    private readonly run: Run,
    private readonly role: string,
    private readonly wording: Wording,
    private readonly options: ProtocolOptions,
  ) {}

  /** Stubs the replies that the script has, in its order. Any other request gets a plain reply. */
  prepare(script: readonly Line[], all: readonly Line[]): void {
    const { run, role } = this;
    // A mock with no contract has only the operations that were named since its reset.
    for (const line of all) this.wording.operationOf(line);
    for (const { name, mock, contract } of run.callees) {
      if (mock === undefined) continue;
      for (const operation of contract.operations) {
        const given = this.#given(this.options.replies, name, operation.names);
        const plain = replyOf(given);
        const scripted = script
          .filter(
            (one) =>
              one.kind !== 'request' &&
              this.wording.roleOf(one.from) === name &&
              this.wording.operationOf(one) === operation,
          )
          .map((line) => {
            const { status, body } = run.model.patternOf(line) ?? {};
            if (line.kind !== 'fault') return replyOf(overlaid(given, statedValues(body)));
            if (typeof status === 'number') return new MockResponse().replyWithFault(status);
            const stated = failuresOf(operation).find((one) => one === getField(body, 'code'));
            return new MockResponse().replyWithFault({ name: stated ?? line.fault ?? operation.faults[0] });
          });
        mock.addStubs(operation.name, [new MockResponse().replyWithSequence(...scripted, plain).optional()]);
      }
    }
    if (!run.hasBroker) return;
    for (const expected of all) {
      if (expected.from !== role || expected.kind !== 'request' || this.wording.operationOf(expected))
        continue;
      // An answer goes by its request's name, and a mock that subscribed to that would answer too.
      if (expected.isCallback && this.#receivedAs(expected)) continue;
      run
        .eventMock(this.wording.roleOf(expected.to))
        .returnFor(expected.operation, new MockResponse().optional());
    }
  }

  /** Starts a message to the service. A call's reply is left to the trace. */
  async send(expected: Line): Promise<void> {
    const [from, to] = [this.wording.roleOf(expected.from), this.wording.roleOf(expected.to)];
    const operation = this.wording.operationOf(expected);
    const pattern = this.run.model.patternOf(expected);
    if (pattern && isForFrames(pattern)) {
      throw new UsageError(
        `The model has ${describeExpected(expected)} as a frame of a stream, which the check cannot send. Pass protocol: false.`,
      );
    }
    const { path, query, headers, body } = pattern ?? {};
    const stated = statedValues(
      operation ? operation.codecs.request.fromParts({ path, query, headers, body }) : body,
    );
    const data = this.#given(this.options.requests, to, operation?.names ?? [expected.operation]);
    const given = pattern ? overlaid(data, stated) : data;
    if (operation === undefined) {
      if (this.run.hasBroker) {
        const broker = this.run.broker(this.run.roles.find(({ name }) => name === to)?.options.broker);
        const received = this.#receivedAs(expected);
        if (received) return void (await new EventSender(broker, received, from).send(given, true));
        const outline = { topic: expected.operation, payload: given ?? {}, isPartial: true, options: {} };
        return void (await broker.publishAs({ role: from, service: from }, outline));
      }
      throw new UsageError(
        `The model has ${describeExpected(expected)}, but the contract of "${to}" has no such operation. Map it with the model's operations.`,
      );
    }
    const shape = operation.codecs.request.shape();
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

  /** The operation of this name that the service's role receives as events. */
  #receivedAs({ operation }: Line): Operation | undefined {
    const { operations = [] } = this.run.eventContractOf(this.wording.roleOf(this.role)) ?? {};
    return operations.find((one) => isReceived(one) && namesOf(one).includes(operation));
  }

  #given(table: ProtocolOptions['requests'], role: string, names: readonly string[]): unknown {
    const keys = [...names.map((name) => `${role}.${name}`), ...names];
    const data = keys.map((key) => getField(table, key)).find((one) => one !== undefined);
    return typeof data === 'function' ? (data as (run: Run) => unknown)(this.run) : data;
  }
}
