import type { Message } from '@rehearsal/core';
import { isPlainObject, mapFields } from '@rehearsal/support';
import type { Execution } from '../execution';
import type { Parting } from '../expectation';
import { alignMessages } from '../messages/align-messages';
import { differingFields } from '../messages/message-content';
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

/** Whether it is a request of the test's own. */
export function isStimulus(
  pair: Parting,
  executions: Readonly<Record<keyof Parting, Execution>>,
  tester: string | undefined,
): boolean {
  return (['source', 'followUp'] as const).some((side) => {
    const message = pair[side];
    return (
      message &&
      ((tester !== undefined && message.from === tester) || carriesInput(message, executions[side]))
    );
  });
}

/** Two equal replies do not part the executions, even though their requests do. */
function differsItself({ source, followUp }: Parting): boolean {
  return !source || !followUp || differingFields(source, followUp, {}).length > 0;
}

/**
 * The first message that differs. The test's own requests differ by design, and its replies are the outputs, so one
 * between the services is preferred.
 */
export function findParting(source: Execution, followUp: Execution, tester: string): Parting | undefined {
  if (source === followUp || (source.trace.length === 0 && followUp.trace.length === 0)) return undefined;
  const workOf = ({ trace }: Execution): Message[] =>
    trace.messages.filter((message) => !isHeartbeat(message));
  const differing = alignMessages(workOf(source), workOf(followUp)).filter(
    (pair) => !pair.isSame && differsItself(pair),
  );
  const isTests = (pair: Parting): boolean => isStimulus(pair, { source, followUp }, tester);
  const isAnswer = (pair: Parting): boolean =>
    isTests({ source: pair.source?.answers, followUp: pair.followUp?.answers });
  const effects = differing.filter((pair) => !isTests(pair));
  const found = effects.find((pair) => !isAnswer(pair)) ?? effects[0] ?? differing[0];
  return found && { source: found.source, followUp: found.followUp };
}
