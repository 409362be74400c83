import { compileReplyCheck } from '@rehearsal/contracts';
import type { WireResponse } from '@rehearsal/http';
import type { RequestWork } from './load-job';

/** Why a reply is a failure, if it is. */
export type ReplyJudge = (response: WireResponse) => string | undefined;

/** A fault says the most, then a wrong status, and then whatever else is wrong with the body. */
export function replyJudge({ replyCheck, okStatuses }: RequestWork): ReplyJudge {
  const check = replyCheck && compileReplyCheck(replyCheck);
  return (response) => {
    const { status } = response;
    const problem = check?.(response);
    const isOk = okStatuses?.includes(status) ?? ((status >= 200 && status < 300) || status === 304);
    return isOk || problem?.isFault ? problem?.text : `HTTP ${status}`;
  };
}
