import type { Direction, Operation, RunTypeSources, TypeSources } from '@rehearsal/contract';
import { unionOf, type Shape, type TypeView, type TypeWriter } from '@rehearsal/shapes';
import { groupOf, requiredField } from '../values/message-shape';
import { FAILURE_CODES } from './statuses';

const FAILURES: Shape = {
  kind: 'object',
  description: 'The statuses with which any call may fail.',
  content: groupOf(FAILURE_CODES.map((code) => requiredField(code, { kind: 'any' }))),
};

const STATUS: Shape = {
  kind: 'object',
  description: 'The body of a reply whose status is not OK.',
  content: groupOf([
    requiredField('code', { kind: 'string', values: FAILURE_CODES }),
    requiredField('message', { kind: 'string' }),
    requiredField('details', { kind: 'array', items: { kind: 'any' } }),
  ]),
};

/** Any server may answer for its health and its reflection, which no contract lists. */
const STANDARD_METHODS = ['Health/{method}', 'ServerReflection/{method}', 'grpc.{method}'];

/** On a side that streams, a type is that of one frame. */
export function grpcTypes({ name, codecs }: Operation, writer: TypeWriter): TypeSources {
  const typeOf = (direction: Direction, view: TypeView): string[] =>
    writer.typeOf(codecs[direction].shape() as Shape, view, `${name} ${direction}`);
  const request = typeOf('request', 'input');
  return {
    request,
    args: [`[message?: ${unionOf(request)}]`],
    received: typeOf('request', 'decoded'),
    response: typeOf('response', 'decoded'),
    reply: typeOf('response', 'input'),
    faults: writer.typeOf(FAILURES, 'decoded', 'Failures'),
  };
}

export function grpcRunTypes({ name, codecs, wire }: Operation, writer: TypeWriter): RunTypeSources {
  const typeOf = (direction: Direction): string[] =>
    writer.typeOf(codecs[direction].shape() as Shape, 'decoded', `${name} ${direction}`);
  const isStreamed = wire.framed?.streams.response ?? false;
  return {
    members: {
      body: typeOf('request'),
      frame: isStreamed ? typeOf('response') : [],
      failure: writer.typeOf(STATUS, 'decoded', 'Grpc Status'),
    },
    aliases: [],
    otherNames: STANDARD_METHODS,
    isStreamed,
  };
}
