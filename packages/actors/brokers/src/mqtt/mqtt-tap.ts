import { ProtocolError } from '@rehearsal/support';
import type { Party } from '../broker-event';
import type { FrameReader, Link, Tap } from '../taps/link';
import { MqttCodec } from './mqtt-codec';
import { MqttConnection, type MqttContext } from './mqtt-connection';

const UNSUPPORTED_VERSION = 0x84;
const NO_MQTT_5 =
  'The embedded broker speaks MQTT 3.1.1. For MQTT 5, give Broker the URL of one that speaks it.';

/** Waits for a service's CONNECT, which says how to read all that follows. */
export class MqttTap implements Tap {
  #codec: MqttCodec;
  #connection: MqttConnection | undefined;

  readonly fromService: FrameReader = {
    sizeOf: (bytes) => this.#codec.sizeOf(bytes),
    read: (frame) => {
      if (this.#connection) this.#connection.fromService(this.#codec.decode(frame), frame);
      else this.#open(frame);
    },
  };

  readonly fromBroker: FrameReader = {
    sizeOf: (bytes) => this.#codec.sizeOf(bytes),
    read: (frame) => this.#connection?.fromBroker(this.#codec.decode(frame), frame),
  };

  constructor(
    private readonly link: Link,
    private readonly party: Party,
    private readonly context: MqttContext,
  ) {
    this.#codec = new MqttCodec(context.settings.maxBodyBytes);
  }

  closed(): void {
    this.#connection?.closed();
  }

  #open(frame: Buffer): void {
    const { link, party, context } = this;
    const packet = this.#codec.decode(frame);
    if (packet.cmd !== 'connect') return;
    const codec = (this.#codec = new MqttCodec(context.settings.maxBodyBytes, packet.protocolVersion));
    if (packet.protocolVersion === 5 && context.settings.isEmbedded) {
      const refusal = { reasonCode: UNSUPPORTED_VERSION, properties: { reasonString: NO_MQTT_5 } };
      link.toService(codec.encode({ cmd: 'connack', sessionPresent: false, ...refusal }));
      throw new ProtocolError(NO_MQTT_5);
    }
    this.#connection = new MqttConnection({ link, party, codec }, context, packet);
    this.#connection.open(frame);
  }
}
