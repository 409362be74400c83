import { Choreography, Role, withImportPaths } from '@rehearsal/choreography';
import type { Client, WSClient } from '@rehearsal/clients';
import type { Contract } from '@rehearsal/contract';
import { compareContracts } from '@rehearsal/contracts';
import { announceRun, citedBy, expectAwait, Service, type Assertion, type Problem } from '@rehearsal/core';
import { checkOptionNames, formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { EventCheck } from './events/event-check';
import { findingOf, RoleError, type RoleFinding } from './finding';
import { planGeneration } from './plan-generation';
import { checkProtocol } from './protocol/check-protocol';
import { loadRoleContracts, type RoleContracts } from './role-contracts';
import { ROLE_CHECK_OPTION_NAMES, type RoleCheckOptions, type RoleTests } from './role-options';
import { listRoleTests, runRoleTests } from './run-role-tests';
import { loadOptionsOf, reachService, stageService, type Subject } from './subject';

export type RoleChecks<Kind extends Client> = RoleTests<Kind> | RoleCheckOptions<Kind>;

function optionsOf(checks: RoleChecks<never>): RoleCheckOptions<never> {
  const areOptions =
    isPlainObject(checks) &&
    ('tests' in checks || Object.values(checks).every((value) => typeof value !== 'function'));
  if (!areOptions) return { tests: checks as RoleTests<never> };
  checkOptionNames('A role check', checks, ROLE_CHECK_OPTION_NAMES);
  return checks;
}

function differencesOf(role: Contract, service: Contract): RoleFinding[] {
  return compareContracts(role, service, { expected: 'the role', actual: 'the service' }).map(
    ({ operation, path, message }) => ({
      check: 'interface',
      subject: `${operation} ${path}`.trim(),
      message,
    }),
  );
}

/** Or why there is nothing to compare. */
async function interfaceFindings(
  { calls, events, statedEvents }: RoleContracts,
  subject: Subject,
): Promise<RoleFinding[] | string> {
  // A service states one contract, and publishes no other that we could find.
  if (statedEvents)
    return events ? differencesOf(events, statedEvents) : 'The role has no contract of events.';
  if (calls === undefined)
    return `The role has no contract${events ? ' for calls, and receives no event' : ''}.`;
  const own = await subject.ownContract();
  return typeof own === 'string' ? `The service publishes none: ${own}` : differencesOf(calls, own);
}

function needsStarting({ options }: Service): boolean {
  return (options.command ?? options.start) !== undefined;
}

function startSubject(
  role: Role,
  service: Service,
  contract: Contract | undefined,
  options: RoleCheckOptions<never>,
): Promise<Subject> {
  const { choreography } = options;
  const client = withImportPaths(
    { ...options.client, http2: options.client?.http2 ?? service.options.http2 },
    [role],
  );
  if (choreography === undefined && !needsStarting(service)) return reachService(service, contract, client);
  const brokers = role.eventContract === undefined ? {} : { [role.options.broker ?? 'events']: {} };
  return stageService(choreography ?? new Choreography({ roles: [role], brokers }), role, service, client);
}

function eventCheckOf(
  role: Role,
  service: Service,
  contract: Contract | undefined,
  { events }: RoleCheckOptions<never>,
): EventCheck | undefined {
  if (events === false) return undefined;
  if (contract === undefined) {
    if (events) throw new UsageError(`The role "${role.name}" has no contract of events to check.`);
    return undefined;
  }
  if (needsStarting(service)) return new EventCheck(role, contract, events ?? {});
  // A service that is only a document has nothing to send events to.
  if (service.endpoint === undefined && events === undefined) return undefined;
  throw new UsageError(
    "The service runs already, so it cannot be given the broker's address, and its events would not be seen. " +
      'Give it a command or a function that starts it, or pass events: false.',
  );
}

async function findingsOf(role: Role, given: Service, checks: RoleChecks<never>): Promise<RoleFinding[]> {
  const options = optionsOf(checks);
  const { generate = false, protocol = {}, choreography } = options;
  const hasModel = choreography?.hasModel === true;
  if (options.protocol && !hasModel)
    throw new UsageError('To check the protocol, give a choreography that names a model.');
  const contracts = await loadRoleContracts(role, given, loadOptionsOf(options.client ?? {}));
  // A run takes a contract of events from the role alone.
  const service = contracts.statedEvents ? new Service(given.options) : given;
  const eventCheck = eventCheckOf(role, service, contracts.events, options);
  const plan = generate
    ? planGeneration(role, contracts, eventCheck, generate === true ? {} : generate)
    : undefined;

  const subject = await startSubject(role, service, contracts.calls, options);
  try {
    const { run } = subject;
    const published = async (): Promise<Problem[]> => (run && eventCheck?.published(run)) ?? [];
    const atStart = await published();
    const tests = options.tests === undefined ? [] : listRoleTests(options.tests, subject.given);
    const compared = await interfaceFindings(contracts, subject);
    const followsModel = hasModel && protocol !== false;
    const isTried = tests.length > 0 || plan || followsModel || eventCheck?.operations.length;
    if (typeof compared === 'string' && !isTried) {
      throw new UsageError(
        `There is nothing to check of "${role.name}". Give both a contract, or add tests or a model.\n${compared}`,
      );
    }
    const tested = await runRoleTests(tests, subject, published);
    const received = (run && (await eventCheck?.sendSamples(run))) ?? [];
    const played = followsModel && run ? await checkProtocol(run, role, protocol) : [];
    // Last, since what the service has carried out by then need not be shown again.
    const called = (await plan?.calls?.(subject, published)) ?? [];
    const sent = (run && (await plan?.events?.(run))) ?? [];
    return [
      ...(typeof compared === 'string' ? [] : compared),
      ...tested,
      ...called,
      ...(atStart.length > 0 ? [findingOf('events', 'at the start', atStart)] : []),
      ...received,
      ...sent,
      ...played,
    ];
  } finally {
    await subject.stop();
    announceRun(`After the check of "${role.name}"`);
  }
}

async function roleError(
  role: Role,
  service: Service,
  checks: RoleChecks<never>,
): Promise<RoleError | undefined> {
  if (!(role instanceof Role)) throw new UsageError(`Expected a Role, not ${formatValue(role, 80)}.`);
  const { command, start, endpoint } =
    service instanceof Service ? service.options : ({} as Service['options']);
  if (!(service instanceof Service) || (service.contract ?? endpoint ?? command ?? start) === undefined) {
    throw new UsageError(
      `Expected a Service with a contract, an endpoint or a command, not ${formatValue(service, 80)}.`,
    );
  }
  const findings = await findingsOf(role, service, checks);
  const title = service.name === undefined ? 'The service' : `The service "${service.name}"`;
  return findings.length === 0 ? undefined : new RoleError(title, role.name, findings);
}

/** Rejects with a `RoleError` that has every finding, unless the service's interface, behaviour and protocol fit the role. */
export function assertRole<Kind extends Client = WSClient>(
  role: Role,
  service: Service,
  checks: RoleChecks<Kind> = {},
): Promise<void> {
  const checking = roleError(role, service, checks).then((error) => error && Promise.reject(error));
  return expectAwait('assertRole', checking);
}

export async function playsRole(
  service: Service,
  role: Role,
  checks: RoleChecks<never> = {},
): Promise<Assertion> {
  const error = await roleError(role, service, checks);
  return {
    pass: error === undefined,
    message: () => error?.message ?? `The service plays the role "${role.name}".`,
    blamed: () => citedBy(error),
  };
}
