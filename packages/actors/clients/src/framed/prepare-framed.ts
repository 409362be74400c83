import type { Contract, FramedWire, Operation } from '@rehearsal/contract';
import { Redactor } from '@rehearsal/core';
import { NO_BODY, PREFIX_BYTES, prefixed } from '@rehearsal/http';
import type { CallOptions } from '../client-options';
import type { PreparedCall } from '../prepared-call';
import type { Session } from '../session';
import { keptBytes } from './kept-bytes';

interface Method {
  readonly contract: Contract;
  readonly operation: Operation;
  readonly framed: FramedWire;
}

type Messages = Iterable<unknown> | AsyncIterable<unknown>;

function isMessages(input: unknown): input is Messages {
  if (typeof input !== 'object' || input === null || ArrayBuffer.isView(input)) return false;
  return Symbol.asyncIterator in input || Symbol.iterator in input;
}

/** Not a generator, whose `return` would wait for a message that may never come before it told the source. */
function encoding(messages: Messages, encode: (message: unknown) => Buffer): AsyncIterable<Buffer> {
  return {
    [Symbol.asyncIterator]() {
      const source =
        Symbol.asyncIterator in messages ? messages[Symbol.asyncIterator]() : messages[Symbol.iterator]();
      return {
        async next() {
          const next = await source.next();
          return next.done ? next : { value: encode(await next.value) };
        },
        async return() {
          await source.return?.();
          return { done: true, value: undefined };
        },
      };
    },
  };
}

/** An array is checked before anything is sent, and any other iterable as it goes. */
function framesOf(
  { trace }: Session,
  { operation, framed }: Method,
  args: readonly unknown[],
  { validate }: CallOptions,
): PreparedCall['frames'] {
  const input = operation.codecs.request.fromArguments(args);
  const encode = (message: unknown): Buffer => {
    try {
      return framed.writeFrame('request', message, { validate });
    } catch (error) {
      throw Redactor.of([message]).joining(trace.redactor).error(error);
    }
  };
  if (args[0] === undefined) return [];
  if (Array.isArray(input)) return Array.from(input, encode);
  return isMessages(input) ? encoding(input, encode) : [encode(input)];
}

/** A call whose messages travel behind their lengths, and are compressed one by one. */
export function prepareFramed(
  session: Session,
  method: Method,
  args: readonly unknown[],
  options: CallOptions,
): PreparedCall {
  const { contract, operation, framed } = method;
  const { validate, compress } = options;
  const frames = framed.streams.request ? framesOf(session, method, args, options) : undefined;
  const written = frames
    ? operation.wire.writeRequest({}, { validate: false })
    : operation.wire.writeRequest(operation.codecs.request.fromArguments(args), { validate });
  const endpoint = session.endpoint(contract, operation, options);
  const headers = Object.assign({}, session.credentialsFor(endpoint), written.headers, options.headers);
  let body = frames ? NO_BODY : written.body;
  if (compress) {
    Object.assign(headers, { 'grpc-encoding': compress });
    if (!frames) body = prefixed(body.subarray(PREFIX_BYTES), compress);
  }
  const request = { method: written.method, url: written.url, headers, body: keptBytes([body], body.length) };
  return { contract, operation, endpoint, request, frames };
}
