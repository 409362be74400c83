import type { TypeSources } from '@rehearsal/contract';
import {
  propertyKey,
  tupleLabel,
  unionOf,
  type Shape,
  type TypeView,
  type TypeWriter,
} from '@rehearsal/shapes';
import type { RequestMessage } from './messages/request-message';
import type { RestOperation } from './rest-operation';

/** By position, a request is its path's parameters and then its body. */
function argumentsOf(writer: TypeWriter, request: RequestMessage, hint: string): string {
  const body = request.body.shape();
  const entry = (name: string, shape: Shape, mark = ''): string =>
    `${tupleLabel(name)}${mark}: ${unionOf(writer.typeOf(shape, 'input', `${hint} ${name}`))}`;
  const entries = request.parameters.path.codecs.map(({ model, shape }) => entry(model.name, shape()));
  return `[${[...entries, ...(body ? [entry('body', body, request.model.needsBody ? '' : '?')] : [])].join(', ')}]`;
}

export function restTypes({ name, faults, model, codecs }: RestOperation, writer: TypeWriter): TypeSources {
  const { request, response } = codecs;
  const typeOf = (shape: Shape | undefined, view: TypeView, hint: string): string[] =>
    shape ? writer.typeOf(shape, view, `${name} ${hint}`) : ['undefined'];
  const given = typeOf(request.shape(), 'input', 'Request');
  const successes = model.replies.map(({ status }) => status).filter((status) => !faults.includes(status));
  const replies = [response.shape(), ...successes.map((status) => response.shape(status))];
  const details = faults.map(
    (fault) => `${propertyKey(fault)}: ${unionOf(typeOf(response.shape(fault), 'input', `Fault ${fault}`))}`,
  );
  return {
    request: given,
    args: [argumentsOf(writer, request.message, `${name} Request`)],
    received: typeOf(request.shape(), 'decoded', 'Request'),
    response: replies.flatMap((shape) => typeOf(shape, 'decoded', 'Response')),
    reply: replies.flatMap((shape) => typeOf(shape, 'input', 'Response')),
    faults: [details.length === 0 ? 'Record<never, never>' : `{ ${details.join('; ')} }`],
  };
}
