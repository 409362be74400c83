import { UsageError } from '@rehearsal/support';
import { whyTooLargeForHttp2 } from '@rehearsal/transport';
import type { Action } from './compile-reply';
import type { OpenCall } from './performer';
import { StreamedReply } from './streams/streamed-reply';

/** Throws for what is wrong with a reply only for this caller, while there is still time to refuse the request. */
export function checkAction(action: Action, { arrival: { call }, reading }: OpenCall): Action {
  const { response } = action;
  if (typeof response === 'string') return action;
  if (response instanceof StreamedReply) response.check(call.head, reading.matched);
  const problem = call.head.version === '2' ? whyTooLargeForHttp2(response.headers) : undefined;
  if (problem === undefined) return action;
  if ('events' in response) response.events?.destroy();
  throw new UsageError(`Its reply cannot be sent. ${problem}`);
}
