import { Item } from '@rehearsal/core';
import { writeJson } from '@rehearsal/json-schema';
import { lazy, type ContractError } from '@rehearsal/support';
import { unreadable, type Payload } from './payload';

/** Bytes and text go as they are, an XML item as XML, and anything else as JSON. */
export function plainBytes(value: unknown): Buffer {
  if (value === undefined) return Buffer.alloc(0);
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value))
    return Buffer.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  return Buffer.from(value instanceof Item && value.element ? value.toXml() : writeJson(value));
}

/** Of a message that has no schema. */
export function openPayload(): Payload {
  return {
    encoding: 'any encoding',
    shape: () => undefined,
    bodyShapes: () => [{ kind: 'any' }],
    validate: () => [],
    read: ({ value }) => ({ value, isDecoded: false, violations: [] }),
    write: plainBytes,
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
