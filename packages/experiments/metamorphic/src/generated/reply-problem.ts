import type { FaultValue, Operation } from '@rehearsal/contract';
import { formatViolations, type Message } from '@rehearsal/core';
import { operationOf } from '@rehearsal/exchange';
import { RestOperation } from '@rehearsal/openapi';

function isDeclared({ status = 0, body }: Message, { faults, method }: Operation): boolean {
  if (method === undefined) return (body?.value as FaultValue | undefined)?.name !== undefined;
  const names = [String(status), `${String(status).charAt(0)}XX`];
  // A catch-all describes the body of an error. It does not make a crash the right answer to a valid request.
  return faults.some((fault) => names.includes(fault.toUpperCase()) || (fault === 'default' && status < 500));
}

/** Whether the request was carried out. A redirection, as to a login page, shows that only where no 2xx is declared. */
export function isSuccess({ failed, status = 200, answers }: Message): boolean {
  if (failed || status < 300) return !failed;
  const operation = operationOf(answers);
  return (
    operation instanceof RestOperation &&
    !operation.model.replies.some((reply) => reply.status.startsWith('2'))
  );
}

/** What is wrong with the reply to a valid request: it must be valid itself, or a declared fault. */
export function replyProblem(reply: Message, operation: Operation): string | undefined {
  if (reply.failed && !isDeclared(reply, operation))
    return `It answered with a fault that the role does not declare: ${String(reply)}`;
  if (reply.violations.length === 0) return undefined;
  return `Its reply breaks the role's contract:\n${formatViolations(reply.violations, reply.redactor)}`;
}

/** The replies that break the contract, unless the test asked for that by an invalid request or an injected fault. */
export function invalidReplies(messages: readonly Message[]): string[] {
  const problems = messages.flatMap(({ answers, injected, violations, redactor }) => {
    if (answers === undefined || violations.length === 0) return [];
    if (answers.violations.length + answers.injected.length + injected.length > 0) return [];
    return `Its reply to ${answers.operation} breaks the role's contract:\n${formatViolations(violations, redactor)}`;
  });
  return [...new Set(problems)];
}
