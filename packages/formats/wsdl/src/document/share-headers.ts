import { expandedName } from '@rehearsal/xml';
import type { BodyBinding, MessageBinding, OperationBinding } from '../messages/operation-binding';

function keyOf({ name, parts: [part] }: BodyBinding): string {
  return part?.element ? expandedName(part.element) : name;
}

/** Makes every header of a contract known to every message, since one set on a client goes with all its calls. */
export function shareHeaders(operations: readonly OperationBinding[]): OperationBinding[] {
  const declared = operations.flatMap(({ request, response }) => [
    ...request.headers,
    ...(response?.headers ?? []),
  ]);
  const all = [...new Map(declared.map((header) => [keyOf(header), header])).values()];
  const widened = (message: MessageBinding): MessageBinding => {
    const own = new Set(message.headers.map(keyOf));
    return { ...message, otherHeaders: all.filter((header) => !own.has(keyOf(header))) };
  };
  return operations.map((operation) => ({
    ...operation,
    request: widened(operation.request),
    response: operation.response && widened(operation.response),
  }));
}
