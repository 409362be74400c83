import type { Choreography, Role, Run } from '@rehearsal/choreography';
import { callOptionsOf, clientFor, type ClientOptions, type WSClient } from '@rehearsal/clients';
import type { Contract, ContractOptions } from '@rehearsal/contract';
import {
  formatMessages,
  invalidReplies,
  type Message,
  type Problem,
  type Service,
  type Trace,
} from '@rehearsal/core';
import { loadContract, loadPublishedContract, serviceEndpoint } from '@rehearsal/exchange';
import { isReply, isSuccess } from '@rehearsal/metamorphic';
import { UsageError } from '@rehearsal/support';
import type { RoleUnderTest } from './role-options';

const CONTRACT = "the role's contract";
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
  problems(): Problem[];
  /** What has happened since the last reset, if anything. */
  timeline(): string | undefined;
  stop(): Promise<void>;
}

export function loadOptionsOf({
  auth,
  headers,
  tls,
  http2,
  timeout,
  limits,
  allowImportsFrom,
  importMap,
  importPaths,
}: ClientOptions): ContractOptions {
  return { auth, headers, tls, http2, timeout, limits, allowImportsFrom, importMap, importPaths };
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
  trace.feed.subscribe((message) => {
    const isAnswer = message && (isReply(message) || (message.isOfProcedure && !message.isFromCaller));
    if (isAnswer && isOwn(message) && isSuccess(message)) carriedOut.add(message.operation ?? '');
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
      client = clientFor(contract ?? own, settings) as WSClient;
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
    reset: async () => await client?.reset(),
    problems: () => invalidReplies(client?.trace.messages.filter(isOwn) ?? [], CONTRACT),
    timeline: () =>
      client?.trace.length ? `Messages:\n${formatMessages(client.trace.messages)}` : undefined,
    stop: async () => client?.close(),
  };
}

/** A service that is started for the check, among mocks of all its partners. */
export async function stageService(
  choreography: Choreography,
  role: Role,
  service: Service,
  options: ClientOptions,
): Promise<Subject> {
  const recast = choreography.recast(role, service);
  const partners = recast.roles.filter((other) => other !== role);
  const loading = loadOptionsOf(options);
  const mock = Object.fromEntries(
    partners.map(({ name, contract, eventContract }) => [
      name,
      (contract ?? eventContract) === undefined ? {} : { fallback: 'sample' as const },
    ]),
  );
  // Only the service is known to speak this version of HTTP, and not the servers of its partners' contracts.
  const { http2, ...contracts } = loading;
  const run = await recast.enact({ mock, contracts, services: { [service.name ?? role.name]: { http2 } } });
  const given: RoleUnderTest = {
    run,
    get endpoint() {
      return run.url(role.name);
    },
    get client() {
      return run.client(role.name).with(callOptionsOf(options));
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
      const { endpoint, contract } = run.callee(role.name);
      return publishedAt(endpoint.href, contract, loading);
    },
    reset: () => run.reset(),
    problems: () => [...invalidReplies(run.trace.messages.filter(isOwn), CONTRACT), ...run.problems()],
    timeline: () => run.timelineIfAny(),
    stop: () => run.stop(),
  };
}
