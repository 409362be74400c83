import { isPlainObject, suggest, type MessagePattern } from '@rehearsal/core';
import { misnamed } from '../definition/cast';
import type { Stage } from './stage';

/** A call that no contract lists is named by its method and path. */
const PLAIN_HTTP = /^[A-Z]+ \//;

function checkParties(pattern: MessagePattern, { definition, trace }: Stage): void {
  const { cast } = definition;
  const roles = [...cast.callees.map(({ name }) => name), 'test'];
  for (const field of ['from', 'to', 'fromService', 'toService'] as const) {
    const name = pattern[field];
    const [kind, known] = field.endsWith('Service') ? ['service', [...cast.names, 'test']] : ['role', roles];
    if (typeof name !== 'string' || known.includes(name)) continue;
    // A test may send in any name.
    if (trace.messages.some((message) => message.from === name)) continue;
    if (cast.player(name)) throw misnamed(`"${name}" is a service, not a role. Use ${field}Service.`);
    throw misnamed(`there is no ${kind} "${name}". ${suggest(name, known)}`);
  }
}

/** Refuses a role, a service or an operation that the run does not have. No contract lists the names of events. */
export function checkPatternNames(pattern: MessagePattern, stage: Stage, isCall = false): void {
  const { kind, status, answers, operation } = pattern;
  checkParties(pattern, stage);
  if (isPlainObject(answers)) checkPatternNames(answers, stage, true);
  const canBeEvent =
    typeof kind === 'string' ? kind === 'event' : !isCall && (status ?? answers) === undefined;
  if (typeof operation !== 'string' || (canBeEvent && stage.brokers.all.length > 0)) return;
  const known = stage.operationNames;
  if (known.includes(operation) || PLAIN_HTTP.test(operation)) return;
  throw misnamed(`no contract has an operation "${operation}". ${suggest(operation, known)}`);
}
