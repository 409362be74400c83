import { isPlainObject } from '@rehearsal/support';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { isProcedureName } from '../patterns/path-template';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { isOpenTo, operationsFor } from './operations';
import { calleesFor } from './unknown-operation';

/** By the contracts, or where there are none, by the replies seen. */
function isAboutProcedures(pattern: MessagePattern, reach: Reach, knowledge: Knowledge): boolean {
  const { operation, answers } = pattern;
  const name = textOf(operation) ?? (isPlainObject(answers) ? textOf(answers.operation) : undefined);
  if (name !== undefined && isProcedureName(name)) return true;
  const terms = calleesFor(pattern, reach, knowledge).map((callee) => callee.terms());
  if (terms.some((one) => isOpenTo(name, one))) return false;
  const operations = terms.flatMap((one) => operationsFor(name, one));
  if (operations.length > 0) return operations.every(({ frames }) => frames);
  const anyStatus = { ...pattern, status: () => true, kind: () => true };
  const replies = knowledge.seen.filter((one) => one.answers && matchesPattern(anyStatus, one));
  return replies.length > 0 && replies.every((one) => one.isOfProcedure);
}

/** Tells of an HTTP status that is to show the failure of a call which has a status of its own. */
export function mistakenStatus(
  pattern: MessagePattern,
  reach: Reach,
  knowledge: Knowledge,
): string | undefined {
  const { status } = pattern;
  if (typeof status !== 'number' || status === 200 || !isAboutProcedures(pattern, reach, knowledge))
    return undefined;
  return "status is HTTP's, and that is 200 however such a call ends. Write failed: true, body: { code: 'NOT_FOUND' }.";
}
