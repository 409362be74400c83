import type { RunTypeSources, TypeSources } from '@rehearsal/contract';
import {
  fieldsIn,
  propertyKey,
  tupleLabel,
  unionOf,
  type Shape,
  type TypeView,
  type TypeWriter,
} from '@rehearsal/shapes';
import { eventTypesOf, recordedBodyShape } from './messages/event-types';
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

/** The names that `looksLikeEventType` takes. */
const EVENT_TYPES = [
  '{a}.{b}',
  '{a}:{b}',
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `${letter}{rest}`),
];

export function restRunTypes(operation: RestOperation, writer: TypeWriter): RunTypeSources {
  const { name, route = '', faults, model, codecs } = operation;
  const { message } = codecs.request;
  const typeOf = (shape: Shape | undefined, hint: string): string[] =>
    shape ? writer.typeOf(shape, 'decoded', `${name} ${hint}`) : ['undefined'];
  const whole = message.shape();
  const partOf = (part: string): Shape | undefined =>
    whole.kind === 'object' ? fieldsIn(whole.content).find((field) => field.name === part)?.shape : undefined;
  const replyTo = (status: string): string[] => typeOf(codecs.response.shape(status), `Reply ${status}`);
  const results = model.replies.map(({ status }) => `${propertyKey(status)}: ${unionOf(replyTo(status))}`);
  const { listed, isOpen } = eventTypesOf(message);
  const isStreamed = model.replies.some(
    ({ status, media }) => status === '101' || media.some(({ mediaType }) => /event-stream/i.test(mediaType)),
  );
  return {
    members: {
      body: typeOf(isOpen || listed.length > 0 ? recordedBodyShape(message) : message.body.shape(), 'Body'),
      path: typeOf(partOf('path'), 'Path'),
      query: typeOf(partOf('query'), 'Query'),
      frame: isStreamed ? ['unknown'] : [],
      failure: faults.flatMap(replyTo),
      results: [`{ ${results.join('; ') || 'default: unknown'} }`],
    },
    aliases: listed,
    otherNames: [...(route.includes('{') ? [route] : []), ...(isOpen ? EVENT_TYPES : [])],
    isStreamed,
  };
}
