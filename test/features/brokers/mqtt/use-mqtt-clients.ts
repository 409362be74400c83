import { connectAsync, type IClientOptions, type IPublishPacket, type MqttClient } from 'mqtt';
import type { Stage } from '../use-broker';

/** The QoS for each filter. */
type Subscriptions = Record<string, 0 | 1 | 2>;

export interface Subscriber {
  readonly client: MqttClient;
  readonly packets: IPublishPacket[];
  readonly texts: string[];
  untilReceived(count: number): Promise<void>;
}

type Join = (where: string, subscriptions?: Subscriptions, options?: IClientOptions) => Promise<Subscriber>;

/** For what only MQTT has: `join` takes a role, and `joinAt` a URL. */
export function useMqttClients(stage: Stage, defaults: IClientOptions = {}): { join: Join; joinAt: Join } {
  const joinAt: Join = async (url, subscriptions = {}, options = {}) => {
    const client = await connectAsync(url, { reconnectPeriod: 0, ...defaults, ...options }, false);
    stage.afterwards(() => client.endAsync(true));
    const packets: IPublishPacket[] = [];
    const texts: string[] = [];
    client.on('message', (_, payload, packet) => {
      packets.push(packet);
      texts.push(payload.toString());
    });
    for (const [filter, qos] of Object.entries(subscriptions)) await client.subscribeAsync(filter, { qos });
    const untilReceived = async (count: number): Promise<void> => {
      while (packets.length < count) await new Promise((resolve) => client.once('message', resolve));
    };
    return { client, packets, texts, untilReceived };
  };
  return { joinAt, join: async (role, ...rest) => joinAt(await stage.broker.urlFor(role), ...rest) };
}
