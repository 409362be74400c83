import { loadOutsideSandbox, messageOf, ProtocolError } from '@rehearsal/support';
import { checkSize, FRAME_OVERHEAD } from '../taps/check-size';
import type { Packet, Parser } from 'mqtt-packet';

const CONNECT = 0x10;

let library: typeof import('mqtt-packet') | undefined;

/** Reads and writes the packets of one direction of a connection. */
export class MqttCodec {
  readonly #library = (library ??= loadOutsideSandbox<typeof import('mqtt-packet')>('mqtt-packet'));
  readonly #parser: Parser;
  #packet: Packet | undefined;
  #failure: unknown;

  /** @param protocolVersion Unknown until the service has sent its CONNECT. */
  constructor(
    private readonly maxBodyBytes: number,
    private readonly protocolVersion?: number,
  ) {
    this.#parser = this.#library.parser({ protocolVersion });
    this.#parser.on('packet', (packet) => (this.#packet = packet));
    this.#parser.on('error', (error: unknown) => (this.#failure = error));
  }

  sizeOf(bytes: Buffer): number | undefined {
    if (this.protocolVersion === undefined && bytes[0] !== CONNECT) {
      throw new ProtocolError('It does not speak MQTT: its first packet is not CONNECT.');
    }
    let remaining = 0;
    for (let index = 1; index <= 4; index++) {
      const byte = bytes[index];
      if (byte === undefined) return undefined;
      remaining += (byte & 0x7f) * 128 ** (index - 1);
      if (byte >= 0x80) continue;
      checkSize(remaining, this.maxBodyBytes, FRAME_OVERHEAD);
      return index + 1 + remaining;
    }
    throw new ProtocolError('An MQTT packet has a malformed length.');
  }

  decode(frame: Buffer): Packet {
    this.#parser.parse(frame);
    const packet = this.#packet;
    this.#packet = undefined;
    if (packet !== undefined) return packet;
    throw new ProtocolError(`An MQTT packet is malformed: ${messageOf(this.#failure)}.`);
  }

  encode(packet: Packet): Buffer {
    return this.#library.generate(packet, { protocolVersion: this.protocolVersion });
  }
}
