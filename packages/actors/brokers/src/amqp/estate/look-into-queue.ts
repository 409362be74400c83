import type { PlainObject } from '@rehearsal/support';
import type { AdapterSettings } from '../../adapter';
import { amqpEvent, type AmqpEvent } from '../amqp-event';
import { complaintIn, OwnConnection } from '../own-connection';

const DIFFERENCE =
  /inequivalent arg '([^']+)'.* but current is (?:the value )?'(.*?)'(?: of type '(\w+)')?$/s;

/**
 * The arguments of a queue that exists. AMQP has no way to ask for them, but RabbitMQ names the first that differs when
 * it refuses a declaration, which changes nothing. Where it will not say, we have those that it has said so far.
 */
export async function argumentsOf(connection: OwnConnection, queue: string): Promise<PlainObject> {
  const found: PlainObject = {};
  for (;;) {
    const { durable = true, auto_delete: autoDelete = false, ...rest } = found;
    const options = { durable: durable === true, autoDelete: autoDelete === true, arguments: rest };
    const complaint = await connection
      .ask((channel) => channel.assertQueue(queue, options))
      .then(() => '', complaintIn);
    const [, name, text = '', type = 'bool'] = DIFFERENCE.exec(complaint) ?? [];
    if (name === undefined || name in found)
      return { ...rest, ...(autoDelete === true && { auto_delete: true }) };
    if (type === 'longstr' || name === 'x-queue-type') found[name] = text;
    else found[name] = type === 'bool' ? text === 'true' : Number(text);
  }
}

/** `leave` and `stop` put the event back. */
export type Verdict = 'remove' | 'leave' | 'stop';

/** Looks at the events in a queue from the first, and removes only those that `judge` says. */
export async function sift(
  own: OwnConnection,
  settings: AdapterSettings,
  queue: string,
  judge: (event: AmqpEvent, isRedelivered: boolean) => Verdict,
): Promise<void> {
  // The broker hangs up on whoever fetches from a stream, and the run's own connection holds its turn.
  const connection = await new OwnConnection(own.url, settings).open();
  try {
    const channel = await connection.channel();
    for (let message; (message = await channel.get(queue));) {
      const { fields, content, properties } = message;
      const verdict = judge(
        amqpEvent(fields.exchange, fields.routingKey, content, { ...properties }),
        fields.redelivered,
      );
      if (verdict === 'remove') channel.ack(message);
      if (verdict === 'stop') break;
    }
    await channel.close();
  } finally {
    await connection.close();
  }
}
