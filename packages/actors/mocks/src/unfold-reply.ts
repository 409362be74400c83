import { faultOf } from '@rehearsal/contracts';
import type { Item, Message } from '@rehearsal/core';
import { ownRequestOf } from './mock-request';
import { MockResponse, type StubSpec } from './mock-response';
import type { ReplyFunction } from './serving-types';

interface HasMessage {
  readonly message: Message;
  /** The bodies of the caller's frames, if it sends any with its request. */
  readonly received?: AsyncIterable<Item> | undefined;
}

export const NO_FRAMES: AsyncIterable<Item> = { async *[Symbol.asyncIterator]() {} };

/** Checks a spec whose reply is no sequence or function, and gives what serves it. */
type CompilePlain<Call, Result> = (spec: StubSpec) => (call: Call) => Result;

export type Unfolded<Call, Result> = (call: Call) => Result | Promise<Result>;

/** The spec for one entry of a sequence, or for what a function gave. */
function innerSpec(outer: StubSpec, given: unknown, isPartial: boolean): StubSpec {
  if (!(given instanceof MockResponse))
    return { ...outer, reply: { kind: 'value', value: given, isPartial } };
  const { reply, options, delay, followUps } = given.spec;
  return {
    ...outer,
    reply,
    options: { ...outer.options, ...options },
    delay: outer.delay + delay,
    followUps: [...outer.followUps, ...followUps],
  };
}

async function computeSpec(
  spec: StubSpec,
  compute: ReplyFunction<unknown>,
  isPartial: boolean,
  { message, received = NO_FRAMES }: HasMessage,
): Promise<StubSpec> {
  try {
    return innerSpec(spec, await compute(ownRequestOf(message), message, received), isPartial);
  } catch (error) {
    // A function that calls another service passes its fault on.
    const fault = faultOf(error);
    if (fault === undefined) throw error;
    return { ...spec, reply: { kind: 'fault', fault } };
  }
}

/**
 * Works through a stub's sequences, functions and nested responses, for any protocol. What is known now is compiled now.
 * @param turn How many requests the stub served before this one.
 */
export function unfoldReply<Call extends HasMessage, Result>(
  spec: StubSpec,
  turn: () => number,
  compile: CompilePlain<Call, Result>,
): Unfolded<Call, Result> {
  const { reply } = spec;
  if (reply?.kind === 'sequence') {
    const entries = reply.entries.map((entry, index) =>
      unfoldReply(innerSpec(spec, entry, false), () => turn() - index, compile),
    );
    return (call) => (entries[Math.min(turn(), entries.length - 1)] as Unfolded<Call, Result>)(call);
  }
  if (reply?.kind !== 'value') return compile(spec);
  const { value, isPartial } = reply;
  if (value instanceof MockResponse) return unfoldReply(innerSpec(spec, value, isPartial), turn, compile);
  if (typeof value !== 'function') return compile(spec);
  return async (call) => {
    const inner = await computeSpec(spec, value as ReplyFunction<unknown>, isPartial, call);
    return await unfoldReply(inner, () => 0, compile)(call);
  };
}
