import type { Message } from '@rehearsal/core';
import { isPlainObject, mapFields } from '@rehearsal/support';
import type { Execution } from '../execution';
import type { Parting } from '../expectation';
import { alignMessages } from '../messages/align-messages';
import { sentInput } from '../messages/sent-input';
import { isHeartbeat } from '../silences/heartbeats';
import { fingerprint } from '../values/outline';

function carriesInput(message: Message, { input }: Execution): boolean {
  if (message.opener !== message) return false;
  // A generated REST request lists its empty parts too.
  const isEmpty = (part: unknown): boolean => fingerprint(part) === '{}';
  const filled = isPlainObject(input)
    ? mapFields(input, (part) => (isEmpty(part) ? undefined : part))
    : input;
  const parts = [message.body?.value, message.query].filter((part) => !isEmpty(part));
  return (
    fingerprint(sentInput(message)) === fingerprint(filled) ||
    parts.some((part) => fingerprint(part) === fingerprint(input))
  );
}

/**
 * The first message that differs. The test's own requests differ by design, and its replies are the outputs, so one
 * between the services is preferred.
 */
export function findParting(source: Execution, followUp: Execution, tester: string): Parting | undefined {
  if (source === followUp || (source.trace.length === 0 && followUp.trace.length === 0)) return undefined;
  const workOf = ({ trace }: Execution): Message[] =>
    trace.messages.filter((message) => !isHeartbeat(message));
  const differing = alignMessages(workOf(source), workOf(followUp)).filter(({ isSame }) => !isSame);
  const isTests = (message: Message | undefined, execution: Execution): boolean =>
    message !== undefined && (message.from === tester || carriesInput(message, execution));
  const isStimulus = (pair: Parting): boolean =>
    isTests(pair.source, source) || isTests(pair.followUp, followUp);
  const isAnswer = (pair: Parting): boolean =>
    isStimulus({ source: pair.source?.answers, followUp: pair.followUp?.answers });
  const effects = differing.filter((pair) => !isStimulus(pair));
  const found = effects.find((pair) => !isAnswer(pair)) ?? effects[0] ?? differing[0];
  return found && { source: found.source, followUp: found.followUp };
}
