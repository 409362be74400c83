import { bindingOf, namesOf, suggestAmong, type EventSource, type Payloads } from '@rehearsal/brokers';
import type { ContractEvents, Operation } from '@rehearsal/contract';
import { UsageError } from '@rehearsal/support';
import type { Stub } from '../stub';

/** The events that some stubs are for. */
export interface Subscription {
  /** An operation, a topic or a filter, as the stub has it. */
  readonly name: string;
  /** The one by which its stubs were checked. */
  readonly operation: Operation | undefined;
  /** Whether the name is that operation's own, so that any event of the operation fits. */
  readonly isByOperation: boolean;
  /** The event must come by one of these. */
  readonly sources: readonly EventSource[];
}

/** Works out what a mock subscribes to, and gives one object for all the stubs that subscribe alike. */
export class Subscriptions {
  readonly #known = new Map<Operation | undefined, Map<string, Subscription>>();

  /** @param contract The mock's own, or else its broker's. */
  constructor(
    private readonly payloads: Payloads,
    private readonly contract: ContractEvents | undefined,
    private readonly queue: string | undefined,
  ) {}

  /** What the contract says that its application receives. */
  received(): Subscription[] {
    return (this.contract?.operations ?? [])
      .filter((operation) => bindingOf(operation).action === 'receive')
      .map((operation) => this.#to(operation.name, operation, undefined));
  }

  /** One for each operation that the stub's name may mean. Throws if the contract has none. */
  of({ operation: name, spec: { source, pattern } }: Stub): Subscription[] {
    const { contract, payloads } = this;
    const operations = this.#operationsCalled(name);
    const receives = (operation: Operation): number => Number(bindingOf(operation).action === 'receive');
    if (operations.length > 0)
      return operations
        .toSorted((a, b) => receives(b) - receives(a))
        .map((one) => this.#to(name, one, source));
    // The address of an answer, or of a dead letter, need not be a channel.
    const isElsewhere = source !== undefined || pattern.answers !== undefined;
    if (!contract || isElsewhere || payloads.channels.repliesOn(name, contract).length > 0)
      return [this.#to(name, undefined, source)];
    throw new UsageError(
      `The contract has no operation or channel "${name}". ${suggestAmong(name, contract.operations)}`,
    );
  }

  #operationsCalled(name: string): readonly Operation[] {
    const { channels, contracts } = this.payloads;
    const { contract } = this;
    const own = contract ? channels.operationsCalled(name, contract) : [];
    if (own.length > 0 || contracts.documents === undefined) return own;
    // The other side of a channel has a name of its own for it.
    const others = channels.operationsCalled(name, contracts.documents);
    if (contract === undefined || contract === contracts.own) return others;
    return [...new Set(others.flatMap((other) => channels.counterpartsOf(other, contract)))];
  }

  #to(name: string, operation: Operation | undefined, stated: EventSource | undefined): Subscription {
    const known = this.#known.get(operation) ?? new Map<string, Subscription>();
    const key = JSON.stringify([name, stated]);
    const isByOperation = operation !== undefined && namesOf(operation).includes(name);
    const subscription = known.get(key) ?? {
      name,
      operation,
      isByOperation,
      sources: this.#sourcesOf(operation, stated),
    };
    this.#known.set(operation, known.set(key, subscription));
    return subscription;
  }

  /** What a stub says, or else the contract's bindings, with the mock's option as the queue. */
  #sourcesOf(operation: Operation | undefined, stated: EventSource | undefined): EventSource[] {
    const request = operation && bindingOf(operation).request;
    // The queue in another role's document is that role's.
    const isOwn = operation !== undefined && this.contract?.operations.includes(operation);
    const queue = this.queue ?? (isOwn ? request?.amqp?.queue : undefined);
    const source = stated ?? { queue, exchange: request?.amqp?.exchange };
    const needsKey = request && source.exchange !== undefined && source.key === undefined;
    const keys = needsKey ? this.payloads.channels.filtersOf(request) : [];
    return keys.length === 0 ? [source] : keys.map((key) => ({ ...source, key }));
  }
}
