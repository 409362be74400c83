import { inspect } from 'node:util';
import { citing, Item, type Message } from '@rehearsal/core';
import { ProtocolError } from '@rehearsal/support';

/** Stands for a body that has no value. It throws if asked for one, but can be printed, and given to `toBeValid`. */
export function unreadableBody(reply: Message, problem: string): Item {
  const print = { value: () => '[unreadable]' };
  const refuse = (): never => {
    throw citing(
      new ProtocolError(`Reply #${reply.id} cannot be read. ${reply.redactor.text(problem)}`),
      reply,
    );
  };
  return Object.defineProperties(Item.fromValue(undefined).bodyOf(reply), {
    value: { get: refuse, enumerable: false },
    toJSON: print,
    [inspect.custom]: print,
  });
}
