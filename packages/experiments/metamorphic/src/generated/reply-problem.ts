import type { Operation } from '@rehearsal/contract';
import { formatViolations, type Message } from '@rehearsal/core';
import { operationOf } from '@rehearsal/exchange';

/** Whether the request was carried out. A redirection, as to a login page, shows that only where no 2xx is declared. */
export function isSuccess({ failed, status = 200, answers }: Message): boolean {
  if (failed || status < 300) return !failed;
  return operationOf(answers)?.wire.succeedsByRedirect === true;
}

/** What is wrong with the reply to a valid request: it must be valid itself, or a declared fault. */
export function replyProblem(reply: Message, operation: Operation): string | undefined {
  if (reply.failed && !operation.codecs.response.declares(reply))
    return `It answered with a fault that the role does not declare: ${String(reply)}`;
  if (reply.violations.length === 0) return undefined;
  return `Its reply breaks the role's contract:\n${formatViolations(reply.violations, reply.redactor)}`;
}
