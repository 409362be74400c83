import type { TypeSources } from '@rehearsal/contract';
import { unionOf, type TypeView, type TypeWriter } from '@rehearsal/shapes';
import type { Channel } from './channels/channel';
import type { EventOperation } from './event-operation';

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
