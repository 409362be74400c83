import { clock } from '@rehearsal/support';
import type { IConnectPacket, IPublishPacket, ISubscription, Packet } from 'mqtt-packet';
import type { AdapterHost, AdapterSettings, Receipt } from '../adapter';
import type { Party, Passage } from '../broker-event';
import { checkSize } from '../taps/check-size';
import type { Link } from '../taps/link';
import type { MqttCodec } from './mqtt-codec';
import { mqttEvent, type MqttEvent } from './mqtt-event';
import { FIRST_FAILURE_CODE, MqttLeg, type OnAnswer } from './mqtt-leg';
import type { MqttSession, MqttSessions } from './mqtt-sessions';
import type { TopicSpace } from './topics';

/** What all the connections to one broker share. */
export interface MqttContext {
  readonly host: AdapterHost<MqttEvent>;
  readonly settings: AdapterSettings;
  readonly sessions: MqttSessions;
  readonly topics: TopicSpace;
  /** The topics that have a retained event. */
  readonly retained: Set<string>;
}

interface Ends {
  readonly link: Link;
  readonly party: Party;
  readonly codec: MqttCodec;
}

/** One service's MQTT connection, from its CONNECT on. */
export class MqttConnection {
  readonly #session: MqttSession;
  readonly #publishes: MqttLeg;
  readonly #deliveries: MqttLeg;
  readonly #requested = new Map<number | undefined, ISubscription[]>();
  readonly #aliases = new Map<number, string>();
  readonly #isPersistent: boolean;
  #will: IConnectPacket['will'];
  #isAccepted = false;

  constructor(
    private readonly ends: Ends,
    private readonly context: MqttContext,
    connect: IConnectPacket,
  ) {
    const { clientId, clean, protocolVersion, properties } = connect;
    this.#session = context.sessions.find(clientId);
    this.#isPersistent = protocolVersion === 5 ? Boolean(properties?.sessionExpiryInterval) : clean === false;
    this.#publishes = new MqttLeg(this.#toBroker, this.#toService, this.#session.publishing);
    this.#deliveries = new MqttLeg(this.#toService, this.#toBroker, this.#session.receiving);
    // We publish the will ourselves, so that it has its sender and faults apply to it.
    this.#will = connect.will;
    // An alias would stand for a topic that we may have withheld.
    delete properties?.topicAliasMaximum;
    this.#toBroker({ ...connect, clientId: context.topics.clientId(clientId), will: undefined });
  }

  fromService(packet: Packet, frame: Buffer): void {
    const { sessions, topics } = this.context;
    switch (packet.cmd) {
      case 'publish':
        return this.#published(packet);
      case 'subscribe': {
        this.#requested.set(packet.messageId, packet.subscriptions);
        const subscriptions = packet.subscriptions.map((one) => ({
          ...one,
          topic: topics.outward(one.topic),
        }));
        return this.#toBroker({ ...packet, subscriptions });
      }
      case 'unsubscribe': {
        for (const filter of packet.unsubscriptions) sessions.unsubscribed(this.#session, filter);
        const unsubscriptions = packet.unsubscriptions.map((filter) => topics.outward(filter));
        return this.#toBroker({ ...packet, unsubscriptions });
      }
      case 'disconnect':
        if (!packet.reasonCode) this.#will = undefined;
    }
    if (goesOn(packet, this.#publishes, this.#deliveries)) this.ends.link.toBroker(frame);
  }

  fromBroker(packet: Packet, frame: Buffer): void {
    const { sessions } = this.context;
    if (packet.cmd === 'publish') return this.#delivered(packet);
    if (packet.cmd === 'connack' && !packet.returnCode && !packet.reasonCode) {
      this.#isAccepted = true;
      this.#session.isPersistent = this.#isPersistent;
      this.#session.inbox.consumers = [this.ends.party];
      sessions.connected(this.#session, this, packet.sessionPresent);
    }
    if (packet.cmd === 'suback') {
      for (const [index, subscription] of this.#requested.get(packet.messageId)?.entries() ?? []) {
        if (Number(packet.granted[index]) < FIRST_FAILURE_CODE)
          sessions.subscribed(this.#session, subscription);
      }
      this.#requested.delete(packet.messageId);
    }
    if (goesOn(packet, this.#deliveries, this.#publishes)) this.ends.link.toService(frame);
  }

  closed(): void {
    if (this.#isAccepted) this.context.sessions.disconnected(this.#session, this);
    this.#deliveries.closed();
    if (this.#isAccepted && this.#will) this.#publishWill(this.#will);
  }

  readonly #toBroker = (packet: Packet): void => this.ends.link.toBroker(this.ends.codec.encode(packet));
  readonly #toService = (packet: Packet): void => this.ends.link.toService(this.ends.codec.encode(packet));

  #published(packet: IPublishPacket): void {
    const { host, topics, retained, settings } = this.context;
    const { link, party } = this.ends;
    checkSize(packet.payload.length, settings.maxBodyBytes);
    const event = mqttEvent(this.#resolveAlias(packet), packet, this.#session);
    const outward = ({ topic, payload }: MqttEvent): IPublishPacket => {
      if (packet.retain) retained.add(topic);
      return { ...packet, topic: topics.outward(topic), payload };
    };
    if (packet.dup && this.#publishes.repeats(outward(event))) return;

    const sender = (how: 'pass' | 'inject') => (sent: MqttEvent, passage: Passage) => {
      if (!link.isOpen) return false;
      this.#publishes[how](outward(sent), (code = 0) => {
        if (code >= FIRST_FAILURE_CODE)
          passage.fail(`the broker refused it with reason 0x${code.toString(16)}`);
      });
      return true;
    };
    const withhold = (): void => this.#publishes.withhold(packet);
    host.published(party, event, { pass: sender('pass'), inject: sender('inject'), withhold });
  }

  #resolveAlias({ topic, properties }: IPublishPacket): string {
    const alias = properties?.topicAlias;
    if (alias === undefined) return topic;
    delete properties?.topicAlias;
    if (topic !== '') this.#aliases.set(alias, topic);
    return this.#aliases.get(alias) ?? '';
  }

  #delivered(packet: IPublishPacket): void {
    const { host, topics, sessions } = this.context;
    const { link, party } = this.ends;
    const sender = (how: 'pass' | 'inject') => (sent: MqttEvent, receipt: Receipt) => {
      if (!link.isOpen) return false;
      const onAnswer: OnAnswer = (code) => {
        if (code === undefined) receipt('failed', how === 'pass' && this.#isPersistent);
        else receipt(code < FIRST_FAILURE_CODE ? 'acknowledged' : 'rejected');
      };
      this.#deliveries[how]({ ...packet, topic: sent.topic, payload: sent.payload }, onAnswer);
      if (packet.qos === 0) receipt('delivered');
      return true;
    };
    const arrival = {
      event: mqttEvent(topics.inward(packet.topic), packet),
      receiver: party,
      inboxes: sessions.inboxes(this.#session),
      isReplay: packet.retain || packet.dup,
    };
    const withhold = (): void => this.#deliveries.withhold(packet);
    host.delivered(arrival, { pass: sender('pass'), inject: sender('inject'), withhold });
  }

  #publishWill(will: NonNullable<IConnectPacket['will']>): void {
    const { willDelayInterval = 0, ...properties } = will.properties ?? {};
    const event = mqttEvent(will.topic, { ...will, properties });
    const publish = (): void => this.context.host.published(this.ends.party, event);
    // The end of the session ends the delay.
    if (willDelayInterval === 0 || !this.#isPersistent) return publish();
    if (this.#session.owner) return;
    this.#session.cancelWill = clock.after(willDelayInterval * 1000, publish, { keepAlive: false });
  }
}

/** Whether a packet is for the other end, and not part of a handshake that we hold in its place. */
function goesOn(packet: Packet, asSender: MqttLeg, asReceiver: MqttLeg): boolean {
  if (packet.cmd === 'pubrel') return asSender.released(packet.messageId);
  const isAnswer = packet.cmd === 'puback' || packet.cmd === 'pubrec' || packet.cmd === 'pubcomp';
  return !isAnswer || asReceiver.answered(packet);
}
