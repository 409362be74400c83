import type { ChannelBinding, ContractEvents, Operation, OperationEvents } from '@rehearsal/contract';
import { suggest, valueAt } from '@rehearsal/support';
import type { Dialect } from './dialect';

export function bindingOf(operation: Operation): OperationEvents {
  return operation.events as OperationEvents;
}

/** What stands for all the events of an operation: its names, and its channel's address. */
export function namesOf(operation: Operation): readonly string[] {
  const { address } = bindingOf(operation).request;
  return address ? [...operation.names, address] : operation.names;
}

/** The `type` that the contract fixes for a CloudEvent, or the value of the broker's `operationField`. */
function typesOf(operation: Operation, field: string): unknown[] {
  try {
    const sample = operation.sample('request');
    const { headers } = bindingOf(operation).request.write(sample, { validate: false });
    const inHeaders = Object.entries(headers).filter(([name]) =>
      /^((ce|cloudevents)[-_:])?type$/i.test(name),
    );
    return [valueAt(sample, field), ...inHeaders.map(([, value]) => value)];
  } catch {
    // A message that cannot be sampled still has its other names.
    return [];
  }
}

/** Finds operations by the names that users give to events. */
export class ChannelNames {
  constructor(
    private readonly dialect: Dialect,
    private readonly operationField: string | undefined,
  ) {}

  get #hasDots(): boolean {
    return this.dialect.hasExchanges || this.dialect.hasPartitions === true;
  }

  /** The filters that take the channel's events. */
  filtersOf(channel: ChannelBinding): readonly string[] {
    return channel.filters(this.#hasDots ? '.' : '/');
  }

  /** Whether an event on the channel can have this topic, or fit this filter. */
  isOn(channel: ChannelBinding, name: string): boolean {
    if (channel.match({ topic: name })) return true;
    const [separator, hole] = this.#hasDots ? ['.', '*'] : ['/', '+'];
    const exchange = this.dialect.hasExchanges ? channel.amqp?.exchange : undefined;
    // An event with no routing key is named after its exchange.
    if (exchange && (name === exchange || name === '#')) return true;
    const levels = name.split(separator);
    return this.filtersOf(channel).some((filter) => {
      const filled = filter
        .split(separator)
        .map((level, at) => (level === hole ? (levels[at] ?? hole) : level));
      return /[#+*]/.test(name) && this.dialect.matches(name, filled.join(separator));
    });
  }

  /** The operations whose requests go by a name: their own, or else a message's, a topic, a filter or a type. */
  operationsCalled(name: string, { operations }: ContractEvents): readonly Operation[] {
    const tests: ((operation: Operation) => boolean)[] = [
      (operation) => operation.names.includes(name),
      (operation) => {
        const { request } = bindingOf(operation);
        return request.address === name || request.messageNames.includes(name) || this.isOn(request, name);
      },
      (operation) => typesOf(operation, this.operationField ?? 'type').includes(name),
    ];
    for (const test of tests) {
      const found = operations.filter(test);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Those of `contract` that are on the channel of another document's operation. */
  counterpartsOf(operation: Operation, { operations }: ContractEvents): readonly Operation[] {
    const { request } = bindingOf(operation);
    const isAlongside = (other: ChannelBinding): boolean =>
      (request.address !== undefined && other.address === request.address) ||
      this.filtersOf(request).some((filter) => this.isOn(other, filter));
    return operations.filter((other) => isAlongside(bindingOf(other).request));
  }

  /** The operations whose replies may have this topic, or fit this filter. */
  repliesOn(name: string, { operations }: ContractEvents): readonly Operation[] {
    return operations.filter((operation) => {
      const { response } = bindingOf(operation);
      return response !== undefined && this.isOn(response, name);
    });
  }
}

/** The end of a sentence about a name that none of the operations has. */
export function suggestAmong(name: string, operations: readonly Operation[]): string {
  return suggest(name, [...new Set(operations.flatMap(namesOf))]);
}
