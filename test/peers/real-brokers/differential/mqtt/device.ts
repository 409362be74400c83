import type { Socket } from 'node:net';
import { connect, type IClientOptions, type IPublishPacket, type MqttClient, type Packet } from 'mqtt';
import { digestOf, payloadOf } from '../payload';
import { inTime } from '../route';
import type { Command, Login, Publish } from './program';

function propertiesOf({ properties }: Publish): IPublishPacket['properties'] {
  const { correlationData, ...others } = properties ?? {};
  return { ...others, ...(correlationData && { correlationData: Buffer.from(correlationData, 'hex') }) };
}

function willOf(will: NonNullable<Login['will']>): IClientOptions['will'] {
  const { topic, qos, retain, delay } = will;
  const properties = { ...propertiesOf(will), ...(delay && { willDelayInterval: delay }) };
  return { topic, qos, retain, payload: payloadOf(will), properties };
}

/** Without what is random: the packet's id, which the client draws, and the id that the broker assigns. */
function describe(packet: Packet): object {
  const payload = packet.cmd === 'publish' ? digestOf(packet.payload as Buffer) : undefined;
  const text = JSON.stringify({ ...packet, payload, messageId: undefined });
  return JSON.parse(text.replace(/"auto-[\dA-F-]{36}"/, '"auto-random"'));
}

/** One connection of the mqtt package, and every packet that it gets. */
export class Device {
  readonly client: MqttClient;
  readonly closed: Promise<void>;
  /** Pings apart. */
  packets = 0;
  #deliveries: object[] = [];
  #others: object[] = [];
  #isMuted = false;
  readonly #send: (packet: Packet, done?: () => void) => void;

  constructor(
    url: string,
    readonly login: Login,
  ) {
    const { will, ...options } = structuredClone(login);
    const client = connect(url, {
      ...options,
      will: will && willOf(will),
      keepalive: 600,
      reconnectPeriod: 0,
      resubscribe: false,
    });
    this.client = client;
    (client.stream as Socket).setNoDelay();
    this.closed = new Promise((resolve) => client.once('close', resolve));
    client.on('error', ({ message }) => this.#others.push({ error: message }));
    client.on('packetreceive', (packet) => {
      if (packet.cmd === 'pingresp') return;
      this.packets++;
      (packet.cmd === 'publish' ? this.#deliveries : this.#others).push(describe(packet));
    });
    // The package has no public way to ping, or to leave out an acknowledgement and go on reading.
    const inner = client as unknown as { _sendPacket(packet: Packet, done?: () => void): void };
    this.#send = inner._sendPacket.bind(client);
    inner._sendPacket = (packet, ...rest) =>
      this.#isMuted && packet.cmd === 'puback' ? rest[0]?.() : this.#send(packet, ...rest);
  }

  connected(): Promise<void> {
    return this.#unlessClosed('A login', new Promise((resolve) => this.client.once('connect', resolve)));
  }

  ping(): Promise<void> {
    const answered = new Promise<void>((resolve) => {
      const look = ({ cmd }: Packet): void => {
        if (cmd === 'pingresp') resolve(void this.client.off('packetreceive', look));
      };
      this.client.on('packetreceive', look);
    });
    this.#send({ cmd: 'pingreq' });
    return this.#unlessClosed('A ping', answered);
  }

  async perform(command: Command): Promise<void> {
    const { client } = this;
    if (command.do === 'mute') this.#isMuted = true;
    if (command.do === 'subscribe')
      await this.#unlessClosed(
        'A subscription',
        client.subscribeAsync(command.filter, { ...command.options }),
      );
    if (command.do === 'unsubscribe')
      await this.#unlessClosed('Unsubscribing', client.unsubscribeAsync(command.filter));
    if (command.do === 'publish') {
      const publish = (message: Publish): Promise<unknown> =>
        client.publishAsync(message.topic, payloadOf(message), {
          qos: command.qos,
          retain: message.retain,
          properties: propertiesOf(message),
        });
      await this.#unlessClosed('A publish', Promise.all(command.messages.map(publish)));
    }
    if (command.do === 'end') {
      if (command.how === 'abruptly') client.stream.destroy();
      else client.end(false, command.how === 'with will' ? { reasonCode: 4 } : {});
      await inTime('Disconnecting', this.closed);
    }
  }

  /** What came since the last call. Only the deliveries have a set order. */
  take(): object {
    const others = this.#others.splice(0).map((packet) => JSON.stringify(packet));
    return { deliveries: this.#deliveries.splice(0), others: others.sort() };
  }

  async #unlessClosed(what: string, work: Promise<unknown>): Promise<void> {
    if ((await inTime(what, Promise.race([work, this.closed.then(() => 'closed')]))) === 'closed')
      throw new Error(`${what} ended with the connection: ${JSON.stringify(this.take())}`);
  }
}
