import type { DeclaredMessage, EventVerdict } from '@rehearsal/contract';
import { Item, type Content } from '@rehearsal/core';
import { searchableEnvelope } from '@rehearsal/exchange';
import { writeJson } from '@rehearsal/json-schema';
import { getField } from '@rehearsal/support';
import { isOfDocument } from '../contracts/declarations';
import { messagesOf } from '../contracts/declared-messages';
import type { OpenedEvent } from './open-event';

export type EventBody = Pick<Content, 'body' | 'text' | 'unread' | 'problem' | 'isOpaque'>;

/** Avro and its like leave the fields' names out, and a secret is told by its name. */
function hasNoNames({ payload: { encoding, refusal } }: DeclaredMessage): boolean {
  return refusal !== undefined || !/^(JSON|XML|text|bytes|any encoding)\b/.test(encoding);
}

/** Why a payload that the contract says is structured could be read neither by that nor as text with names in it. */
function whyOpaque(
  { decoded, cloudEvent }: OpenedEvent,
  verdict: EventVerdict | undefined,
): string | undefined {
  const failure = verdict?.violations.find(({ path }) => path === '');
  if (verdict === undefined || failure === undefined) return undefined;
  const isStructured = cloudEvent?.mode === 'structured';
  const value = isStructured ? cloudEvent.data : decoded.body?.value;
  if (Buffer.isBuffer(value)) return failure.message;
  if (typeof value !== 'string' || (!isStructured && decoded.problem === undefined)) return undefined;
  const isText = !/[^\P{Cc}\s]/u.test(value) && !verdict.matches.flatMap(messagesOf).some(hasNoNames);
  return isText ? undefined : failure.message;
}

/** Whether a decoded value is a structured CloudEvent's data, since its schema may also be of the whole. */
export function isInEnvelope({ cloudEvent }: OpenedEvent, value: unknown): boolean {
  return cloudEvent?.mode === 'structured' && getField(value, 'specversion') === undefined;
}

function undecodedBody({ decoded, cloudEvent, wire }: OpenedEvent): EventBody {
  const { body, text, unread, problem, isOpaque } = decoded;
  if (cloudEvent?.mode !== 'structured')
    return unread ? { body, text, unread: 'body', problem, isOpaque } : { body, text };
  const data = cloudEvent.data === undefined ? undefined : Item.fromValue(cloudEvent.data);
  return { body: data, ...(cloudEvent.bytes ? searchableEnvelope(cloudEvent, wire.value) : { text }) };
}

/** An event's body, with the text that is searched for its secrets. */
export function eventBody(opened: OpenedEvent, verdict: EventVerdict | undefined): EventBody {
  const { cloudEvent, wire } = opened;
  if (verdict?.isDecoded) {
    const { value } = verdict;
    const searchable =
      cloudEvent && isInEnvelope(opened, value)
        ? searchableEnvelope(cloudEvent, wire.value, value)
        : { text: writeJson(value) };
    return { body: Item.fromValue(value), ...searchable };
  }
  const plain = undecodedBody(opened);
  const problem = plain.isOpaque ? undefined : whyOpaque(opened, verdict);
  if (problem === undefined) return plain;
  // Whatever is the body gets printed. Under `schemas` alone, tests count on its being the bytes.
  const body = verdict?.matches.some(isOfDocument) ? undefined : plain.body;
  return { body, unread: 'body', problem, isOpaque: true };
}
