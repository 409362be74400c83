import type { Run } from '@rehearsal/choreography';
import { failureCodeOf, isBrokerEvent, matchesOperation, type Message } from '@rehearsal/core';
import { replyProblem } from '@rehearsal/metamorphic';
import type { Line } from './wording';

/** What is wrong with a message that the model allows: the service does not listen for it, or its answer breaks the contract. */
export function wireProblem(
  message: Message,
  run: Run,
  role: string,
  allowed: readonly Line[],
): string | undefined {
  const { from, deliveries, status = 0 } = message;
  if (isBrokerEvent(message)) {
    if (from === role || deliveries.some(({ to }) => to === role)) return undefined;
    const advice =
      "If the model has another name for a topic or an operation, map it with the model's operations.";
    return `It does not subscribe to ${String(message)}\n${advice}`;
  }
  if (message.answers === undefined || from !== role) return undefined;
  const { contract, hasContract } = run.callee(role);
  const operation = contract.operations.find(({ name }) => matchesOperation(name, message));
  if (operation === undefined || (!hasContract && status < 500)) return undefined;
  // Where the contract names no fault, a model that draws one can only mean an undeclared one.
  const isDrawn = operation.faults.length === 0 && allowed.some((line) => line.kind === 'fault');
  return isDrawn && message.failed && failureCodeOf(message) !== 'UNIMPLEMENTED'
    ? undefined
    : replyProblem(message, operation);
}
