import type { Role, Run } from '@rehearsal/choreography';
import type { Contract } from '@rehearsal/contract';
import { checkCount, checkOptionNames, UsageError } from '@rehearsal/support';
import { receivedBy, type EventCheck } from './events/event-check';
import type { RoleFinding } from './finding';
import { generatedFindings } from './generated-findings';
import type { RoleContracts } from './role-contracts';
import type { GenerateOptions } from './role-options';

export interface GenerationPlan {
  readonly calls: ReturnType<typeof generatedFindings> | undefined;
  readonly events: ((run: Run) => Promise<RoleFinding[]>) | undefined;
}

function has(contract: Contract | undefined, name: string): boolean {
  return contract?.operations.some(({ names }) => names.includes(name)) ?? false;
}

/** Checks the options at once, and parts the operations into those to call and those to send events to. */
export function planGeneration(
  role: Role,
  { calls, events }: RoleContracts,
  check: EventCheck | undefined,
  options: GenerateOptions,
): GenerationPlan {
  checkOptionNames('generate', options, ['operations', 'runs', 'seed', 'allowRefused']);
  const runs = checkCount('runs', options.runs ?? 30);
  if (calls === undefined && check === undefined)
    throw new UsageError(`The role "${role.name}" has no contract to generate requests from.`);
  const isEvent = (name: string): boolean =>
    check !== undefined && (calls === undefined || (has(events, name) && !has(calls, name)));
  const called = options.operations?.filter((name) => !isEvent(name));
  const named = options.operations
    ?.filter(isEvent)
    .map((name) => receivedBy(role, events as Contract, name).name);
  const sent = named ?? check?.operations ?? [];
  if (calls === undefined && sent.length === 0) throw new UsageError('generate has no operation to call.');
  const makesCalls = calls !== undefined && (sent.length === 0 || (called ?? calls.operations).length > 0);
  return {
    calls: makesCalls ? generatedFindings(calls, { ...options, operations: called }, runs) : undefined,
    events: check && ((run) => check.generate(run, sent, runs, options.seed)),
  };
}
