import { connect, type Channel, type ConfirmChannel, type ConsumeMessage, type Options } from 'amqplib';
import type { Stage } from '../../../features/brokers/use-broker';
import { TEST_BROKER_URL } from '../../../support/test-broker';

export const REAL_URL = TEST_BROKER_URL!;

/** For what only AMQP has: `channelOf` takes a role, and `channelAt` a URL. */
export function useChannels(stage: Pick<Stage, 'broker' | 'afterwards'>) {
  async function channelAt(url: string): Promise<ConfirmChannel> {
    const connection = await connect(url, { noDelay: true });
    connection.on('error', () => {});
    stage.afterwards(() => connection.close().catch(() => {}));
    return (await connection.createConfirmChannel()).on('error', () => {});
  }
  return {
    channelAt,
    channelOf: async (role: string, service?: string) =>
      channelAt(await stage.broker.urlFor(role, { service })),
    fates: () =>
      stage.broker.trace.messages.map(({ deliveries }) =>
        deliveries.map(({ toService, outcome }) => `${toService} ${outcome}`),
      ),
  };
}

export async function collect(
  channel: ConfirmChannel,
  queue: string,
  options?: Options.Consume,
): Promise<ConsumeMessage[]> {
  const received: ConsumeMessage[] = [];
  await channel.consume(
    queue,
    (message) => {
      if (message === null) return;
      received.push(message);
      channel.ack(message);
    },
    options,
  );
  return received;
}

export function send(
  channel: ConfirmChannel,
  queue: string,
  text: string,
  options?: Options.Publish,
): Promise<void> {
  channel.sendToQueue(queue, Buffer.from(text), options);
  return channel.waitForConfirms();
}

export function texts(messages: ConsumeMessage[]): string[] {
  return messages.map(({ content }) => content.toString());
}

/** amqplib has no methods for transactions, but sends any by its number. */
export function transact(channel: Channel, step: 'select' | 'commit' | 'rollback'): Promise<unknown> {
  const id = 90 * 2 ** 16 + { select: 10, commit: 20, rollback: 30 }[step];
  return (channel as unknown as { rpc(...parts: unknown[]): Promise<unknown> }).rpc(id, {}, id + 1);
}
