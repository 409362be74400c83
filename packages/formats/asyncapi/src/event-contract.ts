import type { Contract, ContractEvents } from '@rehearsal/contract';
import { checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import { notForHttp, type EventOperation } from './event-operation';
import { ASYNCAPI_NAME } from './format-name';

export class EventContract implements Contract {
  readonly protocol = 'events';
  readonly #byName: ReadonlyMap<string, EventOperation>;
  readonly #events: ContractEvents;

  constructor(
    readonly name: string,
    readonly source: string,
    readonly operations: readonly EventOperation[],
    events: ContractEvents,
  ) {
    this.#byName = new Map(operations.map((operation) => [operation.name, operation]));
    this.#events = events;
  }

  get format(): string {
    return ASYNCAPI_NAME;
  }

  get events(): ContractEvents {
    return this.#events;
  }

  get wire(): never {
    throw notForHttp(this.source);
  }

  variants(name: string): readonly EventOperation[] {
    return [this.operation(name)];
  }

  /** The only operation on a channel also answers to the channel's address. */
  operation(name: string, options: { readonly port?: string | undefined } = {}): EventOperation {
    checkOptionNames('operation', options, ['port']);
    if (options.port !== undefined)
      throw new UsageError(`${this.name} is an AsyncAPI contract, so it has no ports.`);
    const named = this.#byName.get(name);
    const found = named ? [named] : this.operations.filter(({ events }) => events.request.address === name);
    if (found.length === 1) return found[0] as EventOperation;
    const advice =
      found.length > 1
        ? `On that channel it has ${found.map((one) => `"${one.name}"`).join(' and ')}.`
        : suggest(String(name), this.#byName.keys());
    throw new UsageError(`${this.name} has no operation "${name}". ${advice}`);
  }
}
