import { servicesOf } from '@rehearsal/contracts';
import type { Limits, Problem, Trace } from '@rehearsal/core';
import { isGrpc } from '@rehearsal/http';
import { EventMock, mockFor, type HttpMock, type Mock } from '@rehearsal/mocks';
import { checkOptionNames, UsageError } from '@rehearsal/support';
import { misnamed } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { Role } from '../role';
import type { RoleMockOptions } from '../stage-options';
import { allDone } from './all-done';
import type { Brokers } from './brokers';
import type { ContractShelf } from './contract-shelf';
import type { Part } from './part';

/** The mocks that stand in for roles. Each keeps a trace of its own; the interceptors record for the run. */
export class RoleMocks implements Part {
  readonly #mocks = new Map<Role, HttpMock>();
  readonly #eventMocks = new Map<Role, EventMock>();

  constructor(
    private readonly definition: Definition,
    private readonly mocked: ReadonlyMap<Role, RoleMockOptions>,
    private readonly brokers: Brokers,
    private readonly trace: Trace,
    private readonly limits: Partial<Limits> | undefined,
  ) {}

  get all(): Mock[] {
    return [...this.#mocks.values(), ...this.#eventMocks.values()];
  }

  async open(contracts: ContractShelf): Promise<void> {
    const { definition, limits } = this;
    for (const [role, wishes] of this.mocked) {
      checkOptionNames(`The mock of "${role.name}"`, wishes, ['fallback', 'invalidRequests']);
      const broker = this.brokers.of(role);
      const callee = definition.cast.callees.find((one) => one.role === role && definition.servesHttp(one));
      const { fallback = role.options.fallback, invalidRequests } = wishes;
      if (broker) {
        // A broker's contract does not say which role receives what, so there a role's fallback is first that of its calls.
        const isDescribed =
          role.eventContract !== undefined || (broker.contracts.own !== undefined && !callee);
        const options = {
          fallback: isDescribed && fallback === 'sample' ? fallback : undefined,
          invalidRequests,
        };
        this.#eventMocks.set(role, new EventMock(role.name, broker, options));
      }
      if (callee === undefined) continue;
      const contract = contracts.of(role);
      const path = servicesOf(contract).length > 0 ? undefined : contracts.pathOf(callee).replace(/\?.*/, '');
      const options = { fallback, invalidRequests, path, limits, broker };
      const mock = mockFor(role.name, contract, options);
      mock.trace.recorder.unreported();
      mock.trace.redact(...(definition.options.trace?.redact ?? []));
      mock.trace.redactor.known.learnFrom(this.trace.redactor.known);
      this.#mocks.set(role, mock);
    }
    await allDone(this.all.map((mock) => mock.start()));
    for (const { trace } of this.all) if (trace !== this.trace) trace.vocabulary.standIn(this.trace);
  }

  reset(): void {
    for (const mock of this.all) mock.reset();
  }

  problems(): Problem[] {
    const uncontracted = [...this.#mocks.values()].filter(
      ({ hasContract, trace }) => !hasContract && trace.messages.some(({ headers }) => isGrpc(headers)),
    );
    return [
      ...uncontracted.map(
        ({ name }) =>
          `"${name}" was called by gRPC, which its mock cannot answer without a contract. Give the role its .proto file.`,
      ),
      ...this.all.flatMap((mock) => mock.problems()),
    ];
  }

  async close(): Promise<void> {
    await allDone(this.all.map((mock) => mock.stop()));
  }

  /** Whether the role is mocked, be it only for events. */
  standsInFor(role: Role | undefined): boolean {
    return role !== undefined && this.mocked.has(role);
  }

  of(role: Role | undefined): HttpMock | undefined {
    return role && this.#mocks.get(role);
  }

  /** The role's HTTP mock; for a role that has only events, its event mock. */
  named(name: string): Mock {
    return this.of(this.#mockedRole(name)) ?? this.forEvents(name);
  }

  forEvents(name: string): EventMock {
    const mock = this.#eventMocks.get(this.#mockedRole(name));
    if (mock) return mock;
    throw new UsageError(
      `There is no such mock of "${name}". Give the role a contract for calls, or a broker for events.`,
    );
  }

  #mockedRole(name: string): Role {
    const { cast } = this.definition;
    const { role } = cast.calleesNamed(name, misnamed)[0] ?? {};
    if (role && this.mocked.has(role)) return role;
    throw new UsageError(
      `"${name}" is not mocked, since a service plays it. ` +
        `To mock it, give useChoreography or enact the option { mock: ['${role?.name ?? name}'] }.`,
    );
  }
}
