import type { WireKey } from '@rehearsal/contract';
import { Item } from '@rehearsal/core';
import { writeJson } from '@rehearsal/json-schema';
import type { BrokerEvent } from '../broker-event';
import type { DecodedPayload } from '../recording/decode-payload';
import type { Registry } from './registry';
import { mayBeUnframed, PREFIX_LENGTH, schemaIdOf, withSchemaId } from './schema-id';

/** Such bytes have no names in them by which a secret could be told, so they are not shown. */
function unread(problem: string): DecodedPayload {
  return { problem, unread: true, isOpaque: true };
}

/** A Kafka record's value as its writer's schema reads it. Undefined if it names no schema. Never throws. */
export function decodeFramed(
  { topic, payload }: BrokerEvent,
  registry: Registry | undefined,
): DecodedPayload | undefined {
  const id = schemaIdOf(payload);
  if (id === undefined) return undefined;
  if (registry === undefined) {
    if (mayBeUnframed(payload, 'value')) return undefined;
    return unread(
      `The payload names the schema ${id} of a registry. Give the broker the option "registry", or a contract that has schemaIdLocation: payload.`,
    );
  }
  const writer = registry.writerOf(payload, topic, 'value');
  if (writer === undefined) return undefined;
  if (typeof writer === 'string') return { ...unread(writer), registered: { violations: [] } };
  const original = payload.subarray(PREFIX_LENGTH);
  const { value, isDecoded, violations } = writer.read(original);
  if (!isDecoded) {
    const problem = `${violations[0]?.message} It names the registry's schema ${id}.`;
    return { ...unread(problem), registered: { violations: [{ path: '', message: problem }] } };
  }
  const write = (changed: unknown): Buffer =>
    withSchemaId(id, writer.write(changed, { subject: 'The payload', validate: false, original }));
  return { body: Item.fromValue(value), text: writeJson(value), registered: { violations, write } };
}

export function wireKey({ topic, key: bytes }: BrokerEvent, registry: Registry | undefined): WireKey {
  const writer = bytes && registry?.writerOf(bytes, topic, 'key');
  const read = bytes && typeof writer === 'object' ? writer.read(bytes.subarray(PREFIX_LENGTH)) : undefined;
  return { bytes, decoded: read?.isDecoded ? read.value : undefined };
}
