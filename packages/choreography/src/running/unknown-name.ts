import { isPlainObject, suggest, type MessagePattern } from '@rehearsal/core';
import type { Stage } from './stage';

/** A call that no contract lists is named by its method and path. */
const PLAIN_HTTP = /^[A-Z]+ \//;

function unknownPartyIn(pattern: MessagePattern, { definition, trace }: Stage): string | undefined {
  const { cast } = definition;
  const roles = [...cast.callees.map(({ name }) => name), 'test'];
  for (const field of ['from', 'to', 'fromService', 'toService'] as const) {
    const name = pattern[field];
    const [kind, known] = field.endsWith('Service') ? ['service', [...cast.names, 'test']] : ['role', roles];
    if (typeof name !== 'string' || known.includes(name)) continue;
    // A test may send in any name.
    if (trace.messages.some((message) => message.from === name)) continue;
    if (cast.player(name)) return `"${name}" is a service, not a role. Use ${field}Service.`;
    return `there is no ${kind} "${name}". ${suggest(name, known)}`;
  }
  return undefined;
}

/** Tells of a role, a service or an operation that the run does not have. No contract lists the names of events. */
export function unknownNameIn(pattern: MessagePattern, stage: Stage, isCall = false): string | undefined {
  const { kind, status, answers, operation } = pattern;
  const problem =
    unknownPartyIn(pattern, stage) ??
    (isPlainObject(answers) ? unknownNameIn(answers, stage, true) : undefined);
  if (problem !== undefined) return problem;
  const canBeEvent =
    typeof kind === 'string' ? kind === 'event' : !isCall && (status ?? answers) === undefined;
  if (typeof operation !== 'string' || (canBeEvent && stage.brokers.all.length > 0)) return undefined;
  const known = stage.operationNames;
  if (known.includes(operation) || PLAIN_HTTP.test(operation)) return undefined;
  return `no contract has an operation "${operation}". ${suggest(operation, known)}`;
}
