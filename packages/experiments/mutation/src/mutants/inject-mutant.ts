import type { Message } from '@rehearsal/core';
import type { FaultAction, Injection } from '@rehearsal/faults';
import { chooserOf, patternOf, type ChooseMessages, type FaultTarget } from '@rehearsal/metamorphic';
import { formatValue, UsageError } from '@rehearsal/support';
import { OPERATORS, type MessageMutant } from './message-mutant';
import { mutatedBody } from './mutated-body';

/** How long a call waits to be overtaken. An event waits for its sender's next one, however long that takes. */
const OVERTAKING_TIME = 1000;

function actionOf({ operator, topic = '' }: MessageMutant): FaultAction | undefined {
  if (operator === 'omit') return { kind: 'drop' };
  if (operator === 'duplicate') return { kind: 'duplicate', copies: 1 };
  if (operator === 'reorder') return { kind: 'reorder', behind: undefined, within: OVERTAKING_TIME };
  if (operator === 'misroute') return { kind: 'misroute', to: topic };
  return operator === 'fault' ? { kind: 'fail', fault: {} } : undefined;
}

export function sabotageWith(on: ChooseMessages, mutant: MessageMutant): Injection {
  const builder = on(patternOf(mutant.message));
  const action = actionOf(mutant);
  if (action) return builder.sabotage(action);
  // A message is altered straight after it is chosen, so one slot is enough.
  let body: unknown;
  const suits = (message: Message): boolean => (body = mutatedBody(message, mutant)) !== undefined;
  return builder.sabotage({ kind: 'alter', change: () => body }, suits);
}

/**
 * Makes a sender seem to have the mutant's bug, across resets, until `remove()`. The trace shows what such a sender
 * would have sent. The handle's `messages` are those that it has struck.
 */
export function injectMutant(target: FaultTarget, mutant: MessageMutant): Injection {
  if (!OPERATORS.includes(mutant?.operator) || mutant.message === undefined)
    throw new UsageError(`injectMutant takes one of messageMutants(), not ${formatValue(mutant, 80)}.`);
  return sabotageWith(chooserOf(target, 'injectMutant needs a run, an interceptor or a broker.'), mutant);
}
