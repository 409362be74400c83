import type { IPubackPacket, IPubcompPacket, IPublishPacket, IPubrecPacket, Packet } from 'mqtt-packet';

/** The QoS 2 publishes that their sender has not yet released. They outlive a connection. */
export type Handshakes = Map<number, 'passed' | 'withheld'>;

/** Takes the receiver's reason code; undefined if the connection ended first. */
export type OnAnswer = (reasonCode: number | undefined) => void;

export const FIRST_FAILURE_CODE = 0x80;
const LAST_PACKET_ID = 65535;

/** The publishes that go one way on a connection. It keeps both ends' handshakes whole when we add or remove one. */
export class MqttLeg {
  readonly #unanswered = new Map<number, OnAnswer>();
  readonly #injected = new Map<number, OnAnswer | undefined>();
  #sendersLatestId = 0;
  #onAllAnswered: (() => void) | undefined;

  constructor(
    private readonly toReceiver: (packet: Packet) => void,
    private readonly toSender: (packet: Packet) => void,
    private readonly handshakes: Handshakes,
  ) {}

  /** Deals with a QoS 2 publish that is sent again, which the receiver will know to be the same one. */
  repeats(packet: IPublishPacket): boolean {
    const earlier = packet.qos === 2 && packet.dup ? this.handshakes.get(packet.messageId ?? 0) : undefined;
    if (earlier === 'passed') this.toReceiver(packet);
    if (earlier === 'withheld') this.withhold(packet);
    return earlier !== undefined;
  }

  /** `onAnswer` is not called at QoS 0. */
  pass(packet: IPublishPacket, onAnswer: OnAnswer): void {
    const { qos, messageId = 0 } = packet;
    if (qos > 0) {
      this.#sendersLatestId = messageId;
      this.#unanswered.get(messageId)?.(undefined);
      this.#unanswered.set(messageId, onAnswer);
    }
    if (qos === 2) this.handshakes.set(messageId, 'passed');
    this.toReceiver(packet);
  }

  withhold({ qos, messageId = 0 }: IPublishPacket): void {
    if (qos === 2) this.handshakes.set(messageId, 'withheld');
    if (qos > 0) this.toSender({ cmd: qos === 1 ? 'puback' : 'pubrec', messageId });
  }

  inject(packet: IPublishPacket, onAnswer: OnAnswer): void {
    const messageId = packet.qos === 0 ? undefined : this.#freeId();
    if (messageId !== undefined) this.#injected.set(messageId, onAnswer);
    this.toReceiver({ ...packet, dup: false, messageId });
  }

  /** Takes an answer of the receiver's, and says whether it is for the sender. */
  answered({ cmd, messageId = 0, reasonCode = 0 }: IPubackPacket | IPubrecPacket | IPubcompPacket): boolean {
    const isOurs = this.#injected.has(messageId);
    const waiting = isOurs ? this.#injected : this.#unanswered;
    const onAnswer = waiting.get(messageId);
    waiting.delete(messageId);
    if (isOurs && cmd === 'pubrec' && reasonCode < FIRST_FAILURE_CODE) {
      this.#injected.set(messageId, undefined);
      this.toReceiver({ cmd: 'pubrel', messageId });
    }
    onAnswer?.(reasonCode);
    if (this.#unanswered.size === 0) this.#onAllAnswered?.();
    return !isOurs;
  }

  /** Takes the sender's PUBREL, and says whether it is for the receiver. */
  released(messageId = 0): boolean {
    const wasWithheld = this.handshakes.get(messageId) === 'withheld';
    this.handshakes.delete(messageId);
    if (wasWithheld) this.toSender({ cmd: 'pubcomp', messageId });
    return !wasWithheld;
  }

  /** For one caller at a time. */
  async allAnswered(): Promise<void> {
    if (this.#unanswered.size > 0) await new Promise<void>((resolve) => (this.#onAllAnswered = resolve));
  }

  closed(): void {
    this.#onAllAnswered?.();
    for (const onAnswer of [...this.#unanswered.values(), ...this.#injected.values()]) onAnswer?.(undefined);
  }

  /** Senders count upwards, so the far side of the range is the last that they will reach. */
  #freeId(): number {
    let id = this.#sendersLatestId + 2 ** 15;
    for (let tries = 0; tries < LAST_PACKET_ID; tries++) {
      id = (id % LAST_PACKET_ID) + 1;
      if (!this.#injected.has(id) && !this.#unanswered.has(id) && !this.handshakes.has(id)) break;
    }
    return id;
  }
}
