import { SoapFault, type Operation, type PreparedResponse, type RequestReading } from '@rehearsal/contracts';
import { isPlainObject, type Message } from '@rehearsal/core';
import { compressed, type WireResponse } from '@rehearsal/http';
import { completeValue, sampleShape } from '@rehearsal/shapes';
import { mockRequestOf } from './mock-request';
import { MockResponse, type Reply, type RequestFunction, type StubSpec } from './mock-response';

/** A request that a mock is serving. */
export interface MockCall {
  readonly message: Message;
  readonly reading: RequestReading;
}

/** What a mock does with a request. */
export interface Action {
  readonly response: WireResponse | 'silence' | 'hang-up';
  readonly delay: number;
  readonly followUps: readonly RequestFunction<unknown>[];
}

export type Responder = (call: MockCall) => Action | Promise<Action>;

export interface ReplyContext {
  readonly operation: Operation;
  /** Whether every reply counts as partial. */
  readonly fillsIn: boolean;
}

function prepareValue({ operation, fillsIn }: ReplyContext, spec: StubSpec): PreparedResponse {
  const { wire } = operation;
  const { reply, options } = spec;
  const status = String(options.status);
  const isError = (options.status ?? 0) >= 400;
  const errorName = [status, `${status.charAt(0)}XX`, 'default'].find((name) =>
    operation.faults.includes(name),
  );
  const hasBody = options.status !== 204 && options.status !== 304;
  const shape = isError ? errorName && wire.faultShape(errorName) : hasBody && wire.shape('response');
  if (reply?.kind !== 'value')
    return wire.prepareResponse(shape ? sampleShape(shape, { seed: 1 }) : undefined, options);
  const isPartial = reply.isPartial || (fillsIn && options.validate !== false);
  const completes = isPartial && shape && (isPlainObject(reply.value) || Array.isArray(reply.value));
  return wire.prepareResponse(
    completes ? completeValue(shape, reply.value, { seed: 1 }) : reply.value,
    options,
  );
}

function fixed(context: ReplyContext, spec: StubSpec): Responder {
  const { reply, options, delay, followUps } = spec;
  if (reply?.kind === 'silence' || reply?.kind === 'hang-up')
    return () => ({ response: reply.kind, delay, followUps });
  const prepared =
    reply?.kind === 'fault'
      ? context.operation.wire.prepareFault(reply.fault, options)
      : prepareValue(context, spec);
  return ({ reading }) => {
    const response = prepared(reading);
    return {
      response: options.compress ? compressed(response, options.compress) : response,
      delay,
      followUps,
    };
  };
}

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

function faultReply({ faultName: name, code, reason, detail }: SoapFault): Reply {
  return { kind: 'fault', fault: { name, code, reason, detail } };
}

function computed(
  context: ReplyContext,
  spec: StubSpec,
  compute: RequestFunction<unknown>,
  isPartial: boolean,
): Responder {
  return async (call) => {
    let inner: StubSpec;
    try {
      inner = innerSpec(spec, await compute(mockRequestOf(call.message), call.message), isPartial);
    } catch (error) {
      // A function that calls another service passes its fault on.
      if (!(error instanceof SoapFault)) throw error;
      inner = { ...spec, reply: faultReply(error) };
    }
    return await compileReply(context, inner, () => 0)(call);
  };
}

/**
 * Checks and encodes all that is known now, so that a wrong stub fails where it is written. Throws `ValidationError`.
 * @param turn How many requests the stub served before this one.
 */
export function compileReply(context: ReplyContext, spec: StubSpec, turn: () => number): Responder {
  const { reply } = spec;
  if (reply?.kind === 'sequence') {
    const responders = reply.entries.map((entry, index) =>
      compileReply(context, innerSpec(spec, entry, false), () => turn() - index),
    );
    return (call) => (responders[Math.min(turn(), responders.length - 1)] as Responder)(call);
  }
  if (reply?.kind !== 'value') return fixed(context, spec);
  const { value, isPartial } = reply;
  if (value instanceof MockResponse) return compileReply(context, innerSpec(spec, value, isPartial), turn);
  if (typeof value !== 'function') return fixed(context, spec);
  return computed(context, spec, value as RequestFunction<unknown>, isPartial);
}

/** An action that only answers. */
export function answering(response: WireResponse): Action {
  return { response, delay: 0, followUps: [] };
}
