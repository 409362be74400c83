import { randomUUID } from 'node:crypto';
import { loadOutsideSandbox } from '@rehearsal/support';
import type { IClientOptions, IPublishPacket, MqttClient } from 'mqtt';
import type { AdapterSettings } from '../adapter';

export const GIVEN_UP = new Error('we stopped waiting for it');

export function newClientId(): string {
  return `rehearsal${randomUUID().slice(0, 8)}`;
}

/** Resolves once the broker has dealt with all that the client has sent. */
export async function roundTrip(client: MqttClient): Promise<void> {
  await client.unsubscribeAsync('rehearsal/nothing');
}

/** What is retained on the topics of some filters. */
export async function readRetained(client: MqttClient, filters: string[]): Promise<IPublishPacket[]> {
  const found: IPublishPacket[] = [];
  const keep = (_topic: string, _payload: Buffer, packet: IPublishPacket): unknown =>
    packet.retain && found.push(packet);
  client.on('message', keep);
  try {
    await client.subscribeAsync(filters, { qos: 1 });
    // A broker sends only so many at a time.
    for (let count = -1; count < found.length; await roundTrip(client)) count = found.length;
    await client.unsubscribeAsync(filters);
  } finally {
    client.off('message', keep);
  }
  return found;
}

/** Opens the adapter's own connections, and ends them all. */
export class OwnClients {
  url = '';
  protocolVersion: 4 | 5 = 5;
  readonly #all = new Set<MqttClient>();

  constructor(private readonly settings: AdapterSettings) {}

  open(options: IClientOptions = {}): Promise<MqttClient> {
    const { tls, timeout } = this.settings;
    // Our own deadline comes first, and says more.
    const connectTimeout = Math.min(2 * timeout + 1000, 2 ** 31 - 1);
    const own = {
      clientId: newClientId(),
      protocolVersion: this.protocolVersion,
      reconnectPeriod: 0,
      connectTimeout,
    };
    const client = loadOutsideSandbox<typeof import('mqtt')>('mqtt').connect(this.url, {
      ...(tls as IClientOptions),
      ...own,
      ...options,
    });
    this.#all.add(client);
    (client.stream as { setNoDelay?: (isOn: boolean) => void }).setNoDelay?.(true);
    return new Promise<MqttClient>((resolve, reject) => {
      client.on('connect', () => resolve(client));
      client.on('error', reject);
      client.on('close', () => {
        this.#all.delete(client);
        reject(new Error('it closed the connection without a word of MQTT'));
      });
    }).catch((error: unknown) => {
      client.end(true);
      throw error;
    });
  }

  /** Without a goodbye, so that the broker publishes the will that gives up our turn. */
  async close(): Promise<void> {
    const clients = [...this.#all];
    for (const client of clients) client.emit('error', GIVEN_UP);
    await Promise.all(clients.map((client) => client.endAsync(true)));
  }
}
