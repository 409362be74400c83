import type { Contract } from '@rehearsal/contract';
import { schemasContract } from '@rehearsal/contracts';
import { messageOf } from '@rehearsal/support';
import type { Definition } from '../definition/definition';
import type { Role } from '../role';
import type { ContractShelf } from '../running/contract-shelf';

/** `any` stands for the events that no contract describes. */
export type EventContracts = (Contract | 'any')[];

/** Tells from a definition which events each broker and each party can have. */
export class EventCatalogue {
  readonly #schemas = new Map<string, Contract>();

  constructor(
    private readonly definition: Definition,
    private readonly shelf: ContractShelf,
  ) {
    for (const [broker, { schemas = {} }] of Object.entries(definition.options.brokers ?? {})) {
      try {
        if (Object.keys(schemas).length > 0) this.#schemas.set(broker, schemasContract(schemas, Object.is));
      } catch (error) {
        throw definition.site.at('brokers', broker).error(messageOf(error), { cause: error });
      }
    }
  }

  /** Any name will do, unless the broker has a contract, or a document binds every service that uses it. */
  at(broker: string): EventContracts {
    const { cast } = this.definition;
    const users = cast.callees.filter(({ name, player }) => player && this.#uses(name, broker));
    const hasDocuments = this.#rolesAt(broker).some(({ eventContract }) => eventContract !== undefined);
    const isBound = hasDocuments && users.every(({ role }) => role?.eventContract !== undefined);
    return [
      ...this.#describedAt(broker),
      ...(isBound ? this.#selfNamed(broker) : this.#undescribedAt(broker)),
    ];
  }

  of(party: string): Record<'sends' | 'receives' | 'eventMock', EventContracts> {
    const { cast } = this.definition;
    const role = cast.role(party);
    const home = role && this.#brokerOf(role);
    const own = role ? this.shelf.eventsOf(role) : [];
    const allowedAt = (broker: string): EventContracts =>
      own.length > 0
        ? [...own, ...this.#selfNamed(broker)]
        : [...this.#describedAt(broker), ...this.#undescribedAt(broker)];
    const eventMock = home === undefined ? [] : allowedAt(home);
    const used = cast.brokers.filter((broker) => this.#uses(party, broker)).flatMap(allowedAt);
    if (used.length > 0 || home === undefined) return { sends: used, receives: used, eventMock };
    // It has calls alone, so an unknown name is far more often a misspelt operation than an event for its mock.
    const described = this.#describedAt(home);
    const isMocked = cast.vacant.some(({ name }) => name === party);
    return { sends: isMocked ? eventMock : described, receives: described, eventMock };
  }

  #uses(party: string, broker: string): boolean {
    const { cast, tester, plans, options } = this.definition;
    const role = cast.role(party);
    const players = cast.callees.filter(({ name }) => name === party).flatMap(({ player }) => player ?? []);
    const isDialled = (options.compose ?? options.brokers?.[broker]?.address) !== undefined;
    const isGiven = plans
      .filter(({ player }) => players.includes(player))
      .some(({ references }) => references.some((to) => to.kind === 'broker' && to.broker === broker));
    if (party === tester || isGiven || (isDialled && players.length > 0)) return true;
    if (role === undefined || this.#brokerOf(role) !== broker) return false;
    const hasNoContract = role.contract === undefined && players.length === 0;
    return hasNoContract || (role.eventContract ?? role.options.broker) !== undefined;
  }

  #brokerOf(role: Role): string | undefined {
    const [only, other] = this.definition.cast.brokers;
    return role.options.broker ?? (other === undefined ? only : undefined);
  }

  #rolesAt(broker: string): Role[] {
    return this.definition.cast.roles.filter((role) => this.#brokerOf(role) === broker);
  }

  #describedAt(broker: string): Contract[] {
    const documents = [broker, ...this.#rolesAt(broker)].flatMap((owner) => this.shelf.eventsOf(owner));
    return [...documents, this.#schemas.get(broker) ?? []].flat();
  }

  /** A broker's own contract claims to describe every event. */
  #undescribedAt(broker: string): EventContracts {
    return this.shelf.eventsOf(broker).length === 0 ? ['any'] : this.#selfNamed(broker);
  }

  /** With an `operationField`, an event's payload gives it a name that no document need have. */
  #selfNamed(broker: string): EventContracts {
    return this.definition.options.brokers?.[broker]?.operationField === undefined ? [] : ['any'];
  }
}
