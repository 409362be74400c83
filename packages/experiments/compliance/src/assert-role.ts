import { Choreography, Role } from '@rehearsal/choreography';
import type { Client, WSClient } from '@rehearsal/clients';
import type { Contract } from '@rehearsal/contract';
import { compareContracts } from '@rehearsal/contracts';
import { citedBy, Service, type Assertion } from '@rehearsal/core';
import { openContract } from '@rehearsal/exchange';
import { checkOptionNames, formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { RoleError, type RoleFinding } from './finding';
import { generatedFindings } from './generated-findings';
import { checkProtocol } from './protocol/check-protocol';
import { ROLE_CHECK_OPTION_NAMES, type RoleCheckOptions, type RoleTests } from './role-options';
import { listRoleTests, runRoleTests } from './run-role-tests';
import { loadOptionsOf, reachService, stageService, type Subject } from './subject';

type Checks<Kind extends Client> = RoleTests<Kind> | RoleCheckOptions<Kind>;

function optionsOf(checks: Checks<never>): RoleCheckOptions<never> {
  const areOptions =
    isPlainObject(checks) &&
    ('tests' in checks || Object.values(checks).every((value) => typeof value !== 'function'));
  if (!areOptions) return { tests: checks as RoleTests<never> };
  checkOptionNames('A role check', checks, ROLE_CHECK_OPTION_NAMES);
  return checks;
}

/** Or why there is nothing to compare. */
async function interfaceFindings(role: Contract, subject: Subject): Promise<RoleFinding[] | string> {
  const service = await subject.ownContract();
  if (typeof service === 'string') return `The service publishes none: ${service}`;
  return compareContracts(role, service, { expected: 'the role', actual: 'the service' }).map(
    ({ operation, path, message }) => ({
      check: 'interface',
      subject: `${operation} ${path}`.trim(),
      message,
    }),
  );
}

function startSubject(
  role: Role,
  service: Service,
  contract: Contract | undefined,
  options: RoleCheckOptions<never>,
): Promise<Subject> {
  const { choreography } = options;
  const client = { ...options.client, http2: options.client?.http2 ?? service.options.http2 };
  const needsStarting = (service.options.command ?? service.options.start) !== undefined;
  if (choreography === undefined && !needsStarting) return reachService(service, contract, client);
  return stageService(choreography ?? new Choreography({ roles: [role] }), role, service, client);
}

async function findingsOf(role: Role, service: Service, checks: Checks<never>): Promise<RoleFinding[]> {
  const options = optionsOf(checks);
  const { generate = false, protocol = {}, choreography } = options;
  const hasModel = choreography?.hasModel === true;
  if (options.protocol && !hasModel)
    throw new UsageError('To check the protocol, give a choreography that names a model.');
  const contract =
    role.contract === undefined
      ? undefined
      : await openContract(role.contract, loadOptionsOf(options.client ?? {}));
  if (generate && contract === undefined)
    throw new UsageError(`The role "${role.name}" has no contract to generate requests from.`);
  const generated = generate && contract && generatedFindings(contract, generate === true ? {} : generate);

  const subject = await startSubject(role, service, contract, options);
  try {
    const tests = options.tests === undefined ? [] : listRoleTests(options.tests, subject.given);
    const compared = contract ? await interfaceFindings(contract, subject) : 'The role has no contract.';
    const followsModel = hasModel && protocol !== false;
    if (typeof compared === 'string' && tests.length === 0 && !generated && !followsModel) {
      throw new UsageError(
        `There is nothing to check of "${role.name}". Give both a contract, or add tests or a model.\n${compared}`,
      );
    }
    const tested = await runRoleTests(tests, subject);
    const played = followsModel && subject.run ? await checkProtocol(subject.run, role, protocol) : [];
    // Last, since what the service has carried out by then need not be shown again.
    const tried = generated ? await generated(subject) : [];
    return [...(typeof compared === 'string' ? [] : compared), ...tested, ...tried, ...played];
  } finally {
    await subject.stop();
  }
}

async function roleError(
  role: Role,
  service: Service,
  checks: Checks<never>,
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
export async function assertRole<Kind extends Client = WSClient>(
  role: Role,
  service: Service,
  checks: Checks<Kind> = {},
): Promise<void> {
  const error = await roleError(role, service, checks);
  if (error) throw error;
}

export async function playsRole(
  service: Service,
  role: Role,
  checks: Checks<never> = {},
): Promise<Assertion> {
  const error = await roleError(role, service, checks);
  return {
    pass: error === undefined,
    message: () => error?.message ?? `The service plays the role "${role.name}".`,
    blamed: () => citedBy(error),
  };
}
