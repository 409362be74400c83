import type { DeclaredMessage, RunTypeSources, TypeSources } from '@rehearsal/contract';
import { isStructuredCloudEvent } from '@rehearsal/http';
import { fieldsIn, unionOf, type Shape, type TypeView, type TypeWriter } from '@rehearsal/shapes';
import type { Channel } from './channels/channel';
import type { EventOperation } from './event-operation';

const ANYTHING: Shape = { kind: 'any' };

export function eventTypes({ name, events }: EventOperation, writer: TypeWriter): TypeSources {
  const typeOf = (channel: Channel | undefined, view: TypeView): string[] =>
    channel?.messages.flatMap(({ name: message = name, payload }) => {
      const shape = payload.refusal ? undefined : payload.shape();
      return shape ? writer.typeOf(shape, view, message) : ['unknown'];
    }) ?? ['undefined'];
  const request = typeOf(events.request, 'input');
  return {
    request,
    args: [`[payload: ${unionOf(request)}]`],
    received: typeOf(events.request, 'decoded'),
    response: typeOf(events.response, 'decoded'),
    reply: typeOf(events.response, 'input'),
    faults: ['Record<never, never>'],
  };
}

function formsOf(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options.flatMap(formsOf) : [shape];
}

function fieldIn(shape: Shape, name: string): Shape | undefined {
  return shape.kind === 'object'
    ? fieldsIn(shape.content).find((one) => one.name === name)?.shape
    : undefined;
}

function payloadsOf({ payload }: DeclaredMessage): Shape[] {
  return formsOf((payload.refusal ? undefined : payload.shape()) ?? ANYTHING);
}

/** A CloudEvent's body is its data. */
function bodiesOf(message: DeclaredMessage): Shape[] {
  const isMarked = isStructuredCloudEvent({ 'content-type': message.contentType });
  return payloadsOf(message).map((shape) => {
    const data = fieldIn(shape, 'data');
    return fieldIn(shape, 'specversion') || (isMarked && data) ? (data ?? ANYTHING) : shape;
  });
}

/** Its topics or routing keys, and the exchange after which an event with no routing key is named. */
function placesOf({ address, amqp, kafka }: Channel): string[] {
  return [address, kafka?.topic, amqp?.exchange, ...(amqp?.routingKeys ?? [])].filter(
    (name): name is string => Boolean(name),
  );
}

export function eventRunTypes({ name, events }: EventOperation, writer: TypeWriter): RunTypeSources {
  const { request, response } = events;
  const typeOf = ({ messages }: Channel): string[] =>
    messages.length === 0
      ? ['unknown']
      : messages.flatMap((message) =>
          bodiesOf(message).flatMap((shape) => writer.typeOf(shape, 'decoded', message.name ?? name)),
        );
  const payloads = request.messages.flatMap(payloadsOf);
  const types = payloads.flatMap((shape) => fieldIn(shape, 'type')?.values ?? []);
  const hasAnyType = payloads.some(
    (shape) => fieldIn(shape, 'specversion') && !fieldIn(shape, 'type')?.values,
  );
  const places = placesOf(request);
  return {
    members: { body: typeOf(request), frame: response ? typeOf(response) : [], failure: [] },
    aliases: [...places, ...request.messages.flatMap(({ aliases }) => aliases), ...types.map(String)],
    otherNames: [
      ...places.filter((place) => place.includes('{')),
      ...(response ? [...placesOf(response), ...response.messages.flatMap(({ aliases }) => aliases)] : []),
      ...(hasAnyType ? ['{type}'] : []),
    ],
    isStreamed: false,
  };
}
