import type { Message } from '../messages/message';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Knowledge } from './inquiry';
import { mayBe, openerIn } from './streams';

/** Bytes are the body of a call that no contract described, which might have streamed another time. */
function hasDecodedBody({ failed, body }: Message): boolean {
  return !failed && body !== undefined && !Buffer.isBuffer(body.value);
}

/** A file has no contracts, but a procedure's side that once had a body never has frames. */
export function sideSeenWithBody(pattern: MessagePattern, { seen }: Knowledge): string | undefined {
  const operation = pattern.operation ?? openerIn(pattern).operation;
  if (typeof operation !== 'string') return undefined;
  const named = seen.filter(
    (one) => one.isOfProcedure && one.span === undefined && matchesPattern({ operation }, one.opener),
  );
  const requests = named.filter((one) => one.opener === one);
  const sides = [true, false].filter((isFromCaller) =>
    requests.some(({ from, to }) =>
      isFromCaller
        ? mayBe(pattern.from, from) && mayBe(pattern.to, to)
        : mayBe(pattern.from, to) && mayBe(pattern.to, from),
    ),
  );
  const isSingle = (isFromCaller: boolean): boolean =>
    named.some((one) => !one.stream && one.isFromCaller === isFromCaller && hasDecodedBody(one));
  if (sides.length === 0 || !sides.every(isSingle)) return undefined;
  return `"${operation}" has no frames${sides.length === 1 ? ' that go this way' : ''}. Its message is the body of its request or its reply.`;
}
