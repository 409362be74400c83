import type { Direction, Operation, TypeSources } from '@rehearsal/contract';
import { unionOf, type Shape, type TypeView, type TypeWriter } from '@rehearsal/shapes';
import { groupOf, requiredField } from '../values/message-shape';
import { FAILURE_CODES } from './statuses';

const FAILURES: Shape = {
  kind: 'object',
  description: 'The statuses with which any call may fail.',
  content: groupOf(FAILURE_CODES.map((code) => requiredField(code, { kind: 'any' }))),
};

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
