import { formatValue, getField, isPlainObject } from '@rehearsal/support';
import { failureCodeOf } from '../messages/failure-code';
import type { Message } from '../messages/message';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { textOf, type Knowledge } from './inquiry';
import { slipFor } from './slip';

const STATUS = 'grpc-status';

function without(fields: object | undefined, name: string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([field]) => field !== name));
}

/** The status, wherever the pattern has it. */
function statusIn({ body, trailers, headers }: MessagePattern): unknown {
  return getField(trailers, STATUS) ?? getField(headers, STATUS) ?? getField(body, 'code');
}

function meansStatus(given: unknown, reply: Message): boolean {
  const code = failureCodeOf(reply) ?? 'OK';
  if (typeof given !== 'string' && typeof given !== 'number') return false;
  const text = String(given);
  return text === code || text === reply.trailers[STATUS] || slipFor(text, [code]) !== undefined;
}

/** If the pattern would match the reply, were its status written in the one way that a trace has. */
function asStatus(pattern: MessagePattern, reply: Message): string | undefined {
  const { body, trailers, headers } = pattern;
  const [given, reason] = [statusIn(pattern), getField(body, 'reason')];
  if (reply.answers === undefined || (given !== undefined && !meansStatus(given, reply))) return undefined;
  const rest = isPlainObject(body) ? without(without(body, 'code'), 'reason') : body;
  const reworded = {
    kind: 'response',
    ...pattern,
    trailers: without(trailers, STATUS),
    headers: without(headers, STATUS),
    body: reason === undefined ? rest : { ...(rest as object), message: reason },
  } as const;
  const hasBody = Object.keys(reworded.body ?? {}).length > 0;
  if (!matchesPattern(hasBody ? reworded : without(reworded, 'body'), reply)) return undefined;
  const code = failureCodeOf(reply);
  if (code === undefined) return getField(body, 'code') === undefined ? 'failed: false' : undefined;
  return `failed: true, body: { code: '${code}'${reason === undefined ? '' : ', message: ...'} }`;
}

function asPath(pattern: MessagePattern, message: Message): string | undefined {
  const { operation, opener } = message;
  const isMeant =
    pattern.operation === `POST ${opener.url}` && matchesPattern({ ...pattern, operation }, message);
  return isMeant ? `operation: ${formatValue(operation)}` : undefined;
}

/**
 * Tells of a procedure's call or status that the trace has, and that the pattern misses only by its wording. No contract
 * rules such a pattern out while it could be meant for another role, such as one that has none.
 */
export function rewordedCall(pattern: MessagePattern, { seen }: Knowledge): string | undefined {
  const isPath = textOf(pattern.operation)?.startsWith('POST /') ?? false;
  const isStatus = (statusIn(pattern) ?? getField(pattern.body, 'reason')) !== undefined;
  if (!isPath && !isStatus) return undefined;
  for (const message of seen) {
    const wording = message.isOfProcedure && (isPath ? asPath : asStatus)(pattern, message);
    if (wording) return `#${message.number} seems to be meant. For it, write ${wording}.`;
  }
  return undefined;
}
