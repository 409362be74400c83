import { Broker } from '@rehearsal/brokers';
import type { Problem, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { messageOf, suggest, UsageError } from '@rehearsal/support';
import type { Network } from '../choreography-options';
import type { Definition } from '../definition/definition';
import type { Caller } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { fillTemplate, parseAddress, valueOfVariable } from '../definition/template';
import type { Role } from '../role';
import { allDone } from './all-done';
import type { Part } from './part';

function keyOf(broker: string, { role, service }: Caller): string {
  return JSON.stringify([broker, role, service]);
}

/** The brokers of a run, and each service's own address at them. */
export class Brokers implements Part {
  readonly #brokers = new Map<string, Broker>();
  readonly #urls = new Map<string, string>();

  constructor(
    { options, site }: Definition,
    private readonly users: readonly ServicePlan[],
    shared: Network & { trace: Trace; faults: FaultPlan },
  ) {
    for (const [name, { url = '', ...own }] of Object.entries(options.brokers ?? {})) {
      const here = site.at('brokers', name);
      const address = fillTemplate(parseAddress(url, here.at('url')), valueOfVariable);
      try {
        this.#brokers.set(name, new Broker(address || undefined, { ...own, ...shared }));
      } catch (error) {
        throw here.error(messageOf(error), { cause: error });
      }
    }
  }

  get all(): Broker[] {
    return [...this.#brokers.values()];
  }

  async open(): Promise<void> {
    await allDone(this.all.map((broker) => broker.start()));
    for (const reference of this.users.flatMap(({ references }) => references)) {
      if (reference.kind !== 'broker') continue;
      const { broker, caller } = reference;
      const url = await this.named(broker).urlFor(caller.role ?? caller.service, { service: caller.service });
      this.#urls.set(keyOf(broker, caller), url);
    }
  }

  async reset(): Promise<void> {
    await allDone(this.all.map((broker) => broker.reset()));
  }

  problems(): Problem[] {
    return this.all.flatMap((broker) => broker.problems());
  }

  async close(): Promise<void> {
    await allDone(this.all.map((broker) => broker.stop()));
  }

  urlFor(broker: string, caller: Caller): string {
    return this.#urls.get(keyOf(broker, caller)) ?? this.named(broker).url;
  }

  /** Without a name, the only one. */
  named(name: string | undefined): Broker {
    const names = [...this.#brokers.keys()];
    const broker = this.#brokers.get(name ?? (names.length === 1 ? names.join() : ''));
    if (broker) return broker;
    if (names.length === 0) throw new UsageError('This choreography has no broker.');
    if (name === undefined) throw new UsageError(`Name one of the brokers: ${names.join(', ')}.`);
    throw new UsageError(`There is no broker "${name}". ${suggest(name, names)}`);
  }

  of(role: Role): Broker | undefined {
    const { broker } = role.options;
    return broker !== undefined || this.#brokers.size === 1 ? this.named(broker) : undefined;
  }
}
