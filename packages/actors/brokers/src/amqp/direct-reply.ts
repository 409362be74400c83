import { randomUUID } from 'node:crypto';
import { readProperties } from './amqp-event';
import { shortStringBytes } from './byte-reader';
import type { Command } from './frames';
import { hasFlag, newMethod } from './methods';

const PSEUDO_QUEUE = 'amq.rabbitmq.reply-to';
const EXCLUSIVE_AUTO_DELETE_NO_WAIT = 0b11100;

/**
 * Puts a real queue in the place of RabbitMQ's direct reply-to on one channel. The broker would tell the reply address
 * only to a consumer, so a mock could not answer, and we could not tell where an answer is going.
 */
export class DirectReply {
  #queue: string | undefined;

  /** What to send for a command of the service's. */
  translate(command: Command): Command[] {
    const { method, content } = command;
    if (method.name === 'basic.consume' && method.queue === PSEUDO_QUEUE && hasFlag(method, 'noAck')) {
      const queue = (this.#queue = `reply-to.${randomUUID()}`);
      const declare = newMethod('queue.declare', { queue, flags: EXCLUSIVE_AUTO_DELETE_NO_WAIT });
      return [{ method: declare }, { method: { ...method, queue } }];
    }
    if (!this.#queue || !content || readProperties(content.properties).replyTo !== PSEUDO_QUEUE)
      return [command];
    const old = shortStringBytes(PSEUDO_QUEUE);
    const start = content.properties.lastIndexOf(old);
    const properties = Buffer.concat([
      content.properties.subarray(0, start),
      shortStringBytes(this.#queue),
      content.properties.subarray(start + old.length),
    ]);
    return [{ method, content: { ...content, properties } }];
  }
}
