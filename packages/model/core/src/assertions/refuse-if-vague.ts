import { UsageError } from '@rehearsal/support';
import { NO_ROUTING_KEY } from '../messages/beyond-spans';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import {
  fitTemplate,
  isHttpName,
  matchesOperation,
  methodIn,
  withUpperCaseMethod,
} from '../patterns/path-template';
import { textOf } from '../vocabulary/inquiry';

/** The name of a span that knows no route. */
const BARE_METHOD = /^(HTTP )?[A-Z]+$/;

/** Throws if any of the messages is in doubt, and lists those. */
export function refuseDoubtful(doubtful: readonly Message[], problem: string, advice: string): void {
  if (doubtful.length > 0)
    throw citing(new UsageError(`${problem}:\n${formatMessages(doubtful)}\n\n${advice}`), doubtful);
}

/** The pattern may have a contract's name for a call that its spans name by method and path. */
function refuseIfUnnamed(messages: readonly Message[], { operation, ...rest }: MessagePattern): void {
  const name = textOf(operation);
  if (name === undefined || !/^[\w-]+$/.test(name) || messages.some((one) => matchesOperation(name, one)))
    return;
  refuseDoubtful(
    messages.filter(
      (one) => one.kind !== 'event' && isHttpName(one.operation ?? '') && matchesPattern(rest, one),
    ),
    `Spans name these calls by method and path, so "${name}" may be one of them`,
    `Write its method and path, give the option "contracts", or if it is an event, say kind: 'event'.`,
  );
}

/** @param name Left out for a pattern that tests the operation in another way. */
function mayBeNamed({ opener }: Message, name: string | undefined): boolean {
  const { kind, method, url, operation = '' } = opener;
  if (kind === 'event') return operation.endsWith(NO_ROUTING_KEY) && !isHttpName(name ?? '');
  if (url !== undefined) return false;
  if (isHttpName(operation)) return fitTemplate(operation, withUpperCaseMethod(name ?? '')) !== undefined;
  if (name === undefined) return BARE_METHOD.test(operation);
  return isHttpName(name) && methodIn(name)?.toUpperCase() === method;
}

function refuseIfPathless(messages: readonly Message[], pattern: MessagePattern): void {
  const { operation, ...rest } = pattern;
  if (operation === undefined) return;
  const name = textOf(operation);
  refuseDoubtful(
    messages.filter(
      (one) => mayBeNamed(one, name) && matchesPattern(rest, one) && !matchesPattern(pattern, one),
    ),
    'The spans of these did not record their path or routing key, so they may match',
    'Have the service record that, or narrow the pattern so that it leaves them out.',
  );
}

function refuseIfStatusless(messages: readonly Message[], { status, ...rest }: MessagePattern): void {
  if (status === undefined) return;
  const lacksStatus = (one: Message): boolean =>
    one.kind !== 'event' &&
    one.answers !== undefined &&
    one.status === undefined &&
    (one.failed || isHttpName(one.operation ?? '') || BARE_METHOD.test(one.operation ?? ''));
  refuseDoubtful(
    messages.filter((one) => lacksStatus(one) && matchesPattern({ kind: () => true, ...rest }, one)),
    'The spans of these replies have no HTTP status, so they may match',
    "Say kind: 'fault' for any failure, or narrow the pattern so that it leaves them out.",
  );
}

/** Throws if a message may match by an operation or a status that its spans tell only roughly. */
export function refuseIfVague(messages: readonly Message[], pattern: MessagePattern): void {
  refuseIfUnnamed(messages, pattern);
  refuseIfPathless(messages, pattern);
  refuseIfStatusless(messages, pattern);
}
