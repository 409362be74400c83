import type { Run } from '@rehearsal/choreography';
import type { ExpectedMessage } from '@rehearsal/conformance';
import type { Operation } from '@rehearsal/contract';
import { fitTemplate, withUpperCaseMethod } from '@rehearsal/core';
import { GRPC_CODES } from '@rehearsal/http';
import type { Target } from '@rehearsal/interceptor';

const PLAIN_HTTP = /^[A-Z]+ \/[^?#]*$/;

/** A message of the model, with the kind and the operation that it has on the wire. */
export interface Line extends ExpectedMessage {
  /** The declared fault that it stands for. */
  readonly fault?: string;
  /** Whether it is the return of a two-way task, and yet a request or an event. */
  readonly isCallback?: boolean;
}

/** The names by which it may fail. A call that ends with a status of its own declares none, and may have any. */
export function failuresOf({ faults, wire }: Operation): readonly string[] {
  return wire.framed ? GRPC_CODES.slice(1) : faults;
}

/** Puts a model's messages in the terms of the run's roles and contracts. */
export class Wording {
  /** @param requested The names under which the user has given data for requests and events. */
  constructor(
    private readonly run: Run,
    private readonly requested: readonly string[],
  ) {}

  /** Its name in the run. A participant that the choreography lacks keeps the model's. */
  roleOf(spelt: string): string {
    return this.run.roles.find(({ name }) => this.run.model.roleNamed(name) === spelt)?.name ?? spelt;
  }

  /** The operation that a request calls or a reply answers. Undefined for an event. */
  operationOf(expected: ExpectedMessage): Operation | undefined {
    const target = this.#targetOf(expected.kind === 'request' ? expected.to : expected.from);
    if (target?.hasContract === false && PLAIN_HTTP.test(expected.operation))
      return target.contract.operation(expected.operation);
    const operations = target?.contract.operations ?? [];
    const name = this.run.model.operationAmong(
      expected,
      operations.flatMap(({ names }) => names),
    );
    const isNamed = (operation: Operation): boolean => name !== undefined && operation.names.includes(name);
    const fits = ({ route }: Operation): boolean =>
      route !== undefined && fitTemplate(route, withUpperCaseMethod(expected.operation)) !== undefined;
    return operations.find(isNamed) ?? operations.find(fits);
  }

  /**
   * Only the contracts tell whether the return of a two-way task is a reply or a message of its own, and whether a
   * one-way task is really the answer to one before it.
   */
  lineOf(expected: ExpectedMessage, before: readonly ExpectedMessage[]): Line {
    if (expected.kind === 'reply') return this.#asCallback(expected) ?? expected;
    if (expected.kind !== 'request' || this.operationOf(expected)) return expected;
    const { model } = this.run;
    for (const request of before.toReversed()) {
      const isOpposite = request.from === expected.to && request.to === expected.from;
      const operation = isOpposite && request.kind === 'request' ? this.operationOf(request) : undefined;
      if (operation === undefined) continue;
      const fault = model.operationAmong(expected, failuresOf(operation));
      if (fault !== undefined) return { ...expected, kind: 'fault', operation: operation.name, fault };
      if (model.operationAmong(expected, operation.wire.framed ? operation.names : [operation.name]))
        return { ...expected, kind: 'reply' };
    }
    return expected;
  }

  #asCallback(expected: ExpectedMessage): Line | undefined {
    const [first, ...others] = this.run.model
      .returnNames(expected)
      .map((operation): Line => ({ ...expected, kind: 'request', operation, isCallback: true }));
    if (first === undefined) return undefined;
    const call = [first, ...others].find((line) => this.operationOf(line));
    if (call || !this.run.hasBroker) return call;
    if (this.operationOf(expected) === undefined) return first;
    // After a call, a name may be that of its plain reply. It is an event's if there is data for one.
    return [first, ...others].find(({ to, operation }) =>
      [operation, `${this.roleOf(to)}.${operation}`].some((name) => this.requested.includes(name)),
    );
  }

  #targetOf(spelt: string): Target | undefined {
    const role = this.roleOf(spelt);
    return this.run.callees.find(({ name }) => name === role);
  }
}
