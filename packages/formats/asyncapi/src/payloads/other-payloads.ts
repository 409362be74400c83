import { toPayload } from '@rehearsal/json-schema';
import { lazy, type ContractError } from '@rehearsal/support';
import { unreadable, type Payload } from './payload';

/** Of a message that has no schema. */
export function openPayload(): Payload {
  return {
    encoding: 'any encoding',
    shape: () => undefined,
    bodyShapes: () => [{ kind: 'any' }],
    validate: () => [],
    read: ({ value }) => ({ value, isDecoded: false, violations: [] }),
    write: toPayload,
  };
}

/** In a schema language that we do not read. The document's other messages stay usable. */
export function refusedPayload(refusal: () => ContractError, unreadSchema: unknown): Payload {
  const refuse = (): never => {
    throw refusal();
  };
  const problem = lazy(() => `The payload cannot be checked. ${refusal().message}`);
  return {
    ...openPayload(),
    refusal,
    unreadSchema,
    shape: refuse,
    validate: refuse,
    read: ({ value }) => unreadable(value, problem()),
    write: refuse,
  };
}
