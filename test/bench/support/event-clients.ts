import type { Socket } from 'node:net';
import { connect } from 'amqplib';
import { connectAsync } from 'mqtt';
import { order, TOPIC } from './order-events';
import { callRepeatedly } from './workload';

interface Ends {
  /** Resolves when the broker has confirmed it. */
  publish(payload: Buffer): Promise<unknown>;
  close(): Promise<unknown>;
}

async function mqttEnds(shopUrl: string, bankUrl: string, onEvent: () => void): Promise<Ends> {
  const [shop, bank] = [await connectAsync(shopUrl), await connectAsync(bankUrl)];
  for (const { stream } of [shop, bank]) (stream as Socket).setNoDelay();
  await bank.on('message', onEvent).subscribeAsync(TOPIC, { qos: 1 });
  return {
    publish: (payload) => shop.publishAsync(TOPIC, payload, { qos: 1 }),
    close: () => Promise.all([shop.endAsync(), bank.endAsync()]),
  };
}

async function amqpEnds(shopUrl: string, bankUrl: string, onEvent: () => void): Promise<Ends> {
  const [shop, bank] = [await connect(shopUrl, { noDelay: true }), await connect(bankUrl, { noDelay: true })];
  const [sending, receiving] = [await shop.createConfirmChannel(), await bank.createChannel()];
  const { queue } = await receiving.assertQueue('', { exclusive: true });
  await receiving.bindQueue(queue, 'amq.topic', TOPIC);
  await receiving.consume(queue, (message) => {
    receiving.ack(message!);
    onEvent();
  });
  return {
    publish: (payload) =>
      new Promise<void>((resolve, reject) =>
        sending.publish('amq.topic', TOPIC, payload, {}, (error) => (error ? reject(error) : resolve())),
      ),
    close: () => Promise.all([shop.close(), bank.close()]),
  };
}

/** A publisher that waits for confirmations, and a consumer that acknowledges each event. */
export async function connectClients(shopUrl: string, bankUrl: string) {
  let onEvent = (): void => {};
  const open = shopUrl.startsWith('amqp') ? amqpEnds : mqttEnds;
  const { publish, close } = await open(shopUrl, bankUrl, () => onEvent());
  async function exchange(events: number): Promise<void> {
    let [sent, received] = [0, 0];
    const arrived = new Promise<void>(
      (resolve) => (onEvent = () => void (++received === events && resolve())),
    );
    await Promise.all([arrived, callRepeatedly(events, () => publish(order(sent++)))]);
  }
  return { exchange, close };
}
