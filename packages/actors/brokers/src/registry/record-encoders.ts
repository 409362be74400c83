import type { DeclaredKey } from '@rehearsal/contract';
import { plainValue } from '@rehearsal/core';
import { toPayload } from '@rehearsal/json-schema';
import type { Outlet } from '../contracts/outlets';
import { isWritten, type Contents } from '../contracts/write-event';
import type { Encoder, Registry } from './registry';

/** The latest schemas of a topic's subjects, where it has any. */
export interface RecordEncoders {
  readonly value?: Encoder | undefined;
  readonly key?: Encoder | undefined;
}

/** Asks for no more than is needed: bytes, and null, go as they are. */
export async function encodersFor(
  registry: Registry,
  topic: string,
  outlet: Outlet | undefined,
  { payload, options }: Contents,
): Promise<RecordEncoders> {
  const isValue = (given: unknown, isSampled: boolean): boolean =>
    given === undefined ? isSampled : given !== null && !isWritten(given);
  const declaresKey = outlet?.channel.messages.some(({ recordKey }) => recordKey !== undefined) ?? false;
  const [value, key] = await Promise.all([
    isValue(payload, outlet !== undefined) ? registry.encoderFor(topic, 'value') : undefined,
    isValue(options.key, declaresKey) ? registry.encoderFor(topic, 'key') : undefined,
  ]);
  return { value, key };
}

/** A key that is left out is sampled if the contract has a schema for it. Null is for none. */
export function keyBytes(
  { payload, options }: Contents,
  declared: DeclaredKey | undefined,
  encode: Encoder | undefined,
): Buffer | undefined {
  const key = options.key === undefined && payload !== null ? declared?.sample() : options.key;
  if (key === undefined || key === null) return undefined;
  if (isWritten(key)) return toPayload(key);
  return encode?.(plainValue(key), options.validate !== false) ?? declared?.write(key) ?? toPayload(key);
}
