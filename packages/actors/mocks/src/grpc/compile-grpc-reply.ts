import type { FramedWire } from '@rehearsal/contract';
import {
  acceptsGrpcCoding,
  PREFIX_BYTES,
  prefixed,
  type Compression,
  type WireResponse,
} from '@rehearsal/http';
import { lazy, UsageError } from '@rehearsal/support';
import { wholeValue, type Action, type MockCall, type ReplyContext } from '../compile-reply';
import { MockResponse, type CheckedOptions, type StubSpec } from '../mock-response';
import { compileScript, type Dialect } from '../streams/stream-script';
import { checkGrpcOptions } from './check-grpc-options';
import { ScriptedReply, type GrpcCue } from './framed-reply';

/** The entries of a gRPC stream. */
function grpcDialect(context: ReplyContext, options: CheckedOptions, isPartial: boolean): Dialect<GrpcCue> {
  const { wire } = context.operation;
  return {
    frameOf(value) {
      const whole = wholeValue(context, { reply: { kind: 'value', value, isPartial }, options });
      return (wire.framed as FramedWire).writeFrame('response', whole, options);
    },
    read({ reply, options: { validate = options.validate, trailers, ...others }, followUps }) {
      const isPlain = Object.keys(others).length === 0 && followUps.length === 0;
      if (isPlain && reply?.kind === 'fault') {
        const ending = { ...options, validate, trailers: { ...options.trailers, ...trailers } };
        checkGrpcOptions(ending);
        return { cue: wire.prepareFault(reply.fault, ending)({}) };
      }
      if (isPlain && !trailers && reply?.kind === 'hang-up') return { cue: 'hang-up' };
      if (isPlain && !trailers && reply?.kind === 'value')
        return {
          entry: reply.value,
          dialect: grpcDialect(context, { ...options, validate }, reply.isPartial),
        };
      throw new UsageError(
        'In a gRPC stream, a MockResponse is one replyWith, replyWithPartial, replyWithFault or dropConnection. It may have withDelay and validate, and a fault withTrailers.',
      );
    },
  };
}

function endsStream(entry: unknown): boolean {
  return entry instanceof MockResponse && entry.spec.reply?.kind === 'fault';
}

function scripted(
  context: ReplyContext,
  { reply, options }: Pick<StubSpec, 'reply' | 'options'>,
): ScriptedReply {
  const { operation } = context;
  const one = (): unknown =>
    reply?.kind !== 'value'
      ? wholeValue(context, { reply, options })
      : reply.value === undefined
        ? {}
        : reply.value;
  const { entries, staysOpen } = reply?.kind === 'stream' ? reply : { entries: [one()], staysOpen: false };
  if (entries.slice(0, staysOpen ? undefined : -1).some(endsStream))
    throw new UsageError('A fault ends a gRPC stream, so no entry and no keepOpen() can follow it.');
  const dialect = grpcDialect(context, options, reply?.kind === 'value' && reply.isPartial);
  return new ScriptedReply({
    operation,
    entries,
    script: compileScript(entries, dialect),
    staysOpen,
    options,
  });
}

function compressedIn(coding: Compression, response: WireResponse): WireResponse {
  const headers = { ...response.headers, 'grpc-encoding': coding };
  return { ...response, headers, body: prefixed(response.body.subarray(PREFIX_BYTES), coding) };
}

function responseOf(context: ReplyContext, spec: StubSpec): Action['response'] {
  const { name, wire } = context.operation;
  const { reply, options } = spec;
  if (reply?.kind === 'silence' || reply?.kind === 'hang-up') return reply.kind;
  if (reply?.kind === 'fault') return wire.prepareFault(reply.fault, options)({});
  if (wire.framed?.streams.response) return scripted(context, spec);
  if (reply?.kind === 'stream')
    throw new UsageError(`${name} has one reply, so it takes replyWith, and not replyWithStream.`);
  return wire.prepareResponse(wholeValue(context, spec), options)({});
}

export function compileGrpcReply(context: ReplyContext, spec: StubSpec): (call: MockCall) => Action {
  const { options, delay, followUps } = spec;
  checkGrpcOptions(options);
  const response = responseOf(context, spec);
  const action = { response, delay, followUps, isFinal: true };
  const { compress } = options;
  if (!compress || typeof response === 'string' || !('body' in response) || response.body.length === 0)
    return () => action;
  const compressed = lazy(() => ({ ...action, response: compressedIn(compress, response) }));
  return ({ message }) => (acceptsGrpcCoding(message.headers, compress) ? compressed() : action);
}

/** The stream that a stub with these entries would send. */
export function streamOf(
  context: ReplyContext,
  entries: unknown[],
  options: CheckedOptions = {},
): ScriptedReply {
  return scripted(context, { reply: { kind: 'stream', entries, staysOpen: false }, options });
}
