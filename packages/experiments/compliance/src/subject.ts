import { Definition, Run, type Choreography, type Player, type Role } from '@rehearsal/choreography';
import { RSClient, WSClient, type ClientOptions } from '@rehearsal/clients';
import type { Contract, ContractOptions } from '@rehearsal/contract';
import { loadContract, loadPublishedContract } from '@rehearsal/contracts';
import { Service, type Message, type Trace } from '@rehearsal/core';
import { serviceEndpoint } from '@rehearsal/exchange';
import { invalidReplies, isSuccess } from '@rehearsal/metamorphic';
import { UsageError } from '@rehearsal/support';
import type { RoleUnderTest } from './role-options';

const NO_CONTRACT = 'The role has no contract.';

/** The service under test, running. */
export interface Subject {
  readonly given: RoleUnderTest;
  readonly run: Run | undefined;
  /** The contract that the service states or publishes; or why it has none. */
  ownContract(): Promise<Contract | string>;
  reset(): Promise<void>;
  /** The operations that it has answered with success, in any test. */
  readonly carriedOut: ReadonlySet<string>;
  /** What went wrong in its replies and around it since the last reset. */
  problems(): string[];
  stop(): Promise<void>;
}

export function loadOptionsOf({
  auth,
  headers,
  tls,
  timeout,
  limits,
  allowImportsFrom,
  importMap,
}: ClientOptions): ContractOptions {
  return { auth, headers, tls, timeout, limits, allowImportsFrom, importMap };
}

async function publishedAt(
  endpoint: string,
  contract: Contract | undefined,
  options: ContractOptions,
): Promise<Contract | string> {
  if (contract === undefined) return NO_CONTRACT;
  return loadPublishedContract(endpoint.replace(/\/?(\?.*)?$/, '') + contract.wire.documentUrl, options);
}

function noteSuccesses(trace: Trace, isOwn: (message: Message) => boolean, carriedOut: Set<string>): void {
  trace.subscribe((message) => {
    if (message?.answers && isOwn(message) && isSuccess(message)) carriedOut.add(message.operation ?? '');
  });
}

/** A service that runs already. */
export async function reachService(
  service: Service,
  contract: Contract | undefined,
  options: ClientOptions,
): Promise<Subject> {
  const loading = loadOptionsOf(options);
  const own = service.contract === undefined ? undefined : await loadContract(service.contract, loading);
  const findEndpoint = (): string => {
    const stated = options.endpoint ?? service.endpoint;
    return own === undefined ? (stated ?? '') : serviceEndpoint(own, stated).href;
  };
  let client: WSClient | undefined;
  const carriedOut = new Set<string>();
  const isOwn = ({ to }: Message): boolean => to === (options.from ?? 'client');
  const given: RoleUnderTest = {
    // Late, so that two contract files can be compared with nothing running.
    get endpoint() {
      return findEndpoint();
    },
    get client() {
      if (client) return client;
      const settings = { to: service.name, ...options, endpoint: findEndpoint() };
      const known = contract ?? own;
      client = (
        known?.protocol === 'soap' ? new WSClient(known, settings) : new RSClient(known, settings)
      ) as WSClient;
      noteSuccesses(client.trace, isOwn, carriedOut);
      return client;
    },
    get run(): Run {
      throw new UsageError("A role's test has a run only with the choreography option.");
    },
  };
  return {
    given,
    carriedOut,
    run: undefined,
    ownContract: async () => own ?? publishedAt(findEndpoint(), contract, loading),
    reset: () => Promise.resolve(client?.reset()),
    problems: () => invalidReplies(client?.trace.messages.filter(isOwn) ?? []),
    stop: async () => client?.close(),
  };
}

/** A partner's service is never started, so only its name and its paths matter. */
function standIn({ name, service, roles }: Player): Service {
  if (roles.length === 0) return service;
  return new Service({
    name,
    plays: roles.map((role) => role.name),
    path: service.options.path,
    endpoint: '',
  });
}

/** The choreography with `service` as the role's only player. Other services stay, so that templates can name them. */
function recast({ definition }: Choreography, role: Role, service: Service): Definition {
  const { cast, options, site } = definition;
  const rivals = cast.players.filter((player) => player.roles.some(({ name }) => name === role.name));
  const { name = role.name } = service;
  const others = cast.players.filter((player) => !rivals.includes(player)).map(standIn);
  const isOwn = rivals.some((player) => player.service === service);
  const player = isOwn
    ? service
    : new Service(service.contract, { plays: role.name, ...service.options, name });
  const gone = rivals.map((rival) => rival.name).filter((rival) => rival !== name && !cast.role(rival));
  const services = [...others, player].map(
    ({ contract, options: own }) =>
      new Service(contract, { ...own, needs: own.needs?.filter((need) => !gone.includes(need)) }),
  );
  const roles = cast.roles.map((known) => (known.name === role.name ? role : known));
  if (!roles.includes(role)) roles.push(role);
  return new Definition({ ...options, roles, services, setUp: undefined }, site);
}

/** A service that is started for the check, among mocks of all its partners. */
export async function stageService(
  choreography: Choreography,
  role: Role,
  service: Service,
  options: ClientOptions,
): Promise<Subject> {
  const definition = recast(choreography, role, service);
  const partners = definition.cast.roles.filter((other) => other !== role);
  const loading = loadOptionsOf(options);
  const run = new Run();
  const mock = Object.fromEntries(
    partners.map(({ name, contract }) => [
      name,
      contract === undefined ? {} : { fallback: 'sample' as const },
    ]),
  );
  await run.start(definition, { mock, contracts: loading });
  const { auth, headers, timeout, signal, port, compress, validate } = options;
  const { soapHeaders, mtom, addressing, security } = options;
  const soap = { soapHeaders, mtom, addressing, security };
  const given: RoleUnderTest = {
    run,
    get endpoint() {
      return run.url(role.name);
    },
    get client() {
      return run
        .client(role.name)
        .with({ auth, headers, timeout, signal, port, compress, validate, ...soap });
    },
  };
  const carriedOut = new Set<string>();
  const isOwn = ({ from }: Message): boolean => from === role.name;
  noteSuccesses(run.trace, isOwn, carriedOut);
  return {
    given,
    carriedOut,
    run,
    ownContract: async () => {
      if (service.contract !== undefined) return loadContract(service.contract, loading);
      if (role.contract === undefined) return NO_CONTRACT;
      const { endpoint, contract } = run.stage.entrance(role.name).target;
      return publishedAt(endpoint.href, contract, loading);
    },
    reset: () => run.reset(),
    problems: () => [...invalidReplies(run.trace.messages.filter(isOwn)), ...run.problems()],
    stop: () => run.stop(),
  };
}
