import { RehearsalError } from '@rehearsal/support';
import type { IConnackPacket, IConnectPacket, IPublishPacket, ISubscription, Packet } from 'mqtt-packet';
import type { AdapterHost, AdapterSettings, Receipt } from '../adapter';
import type { Party, Passage } from '../broker-event';
import { checkSize } from '../taps/check-size';
import type { Link } from '../taps/link';
import { isOwnTopic, type MqttEstate } from './estate/estate';
import type { MqttCodec } from './mqtt-codec';
import { mqttEvent, type MqttEvent } from './mqtt-event';
import { FIRST_FAILURE_CODE, MqttLeg, type OnAnswer } from './mqtt-leg';
import type { MqttSession, MqttSessions } from './mqtt-sessions';
import type { Will, Wills } from './wills';

/** What all the connections to one broker share. */
export interface MqttContext {
  readonly host: AdapterHost<MqttEvent>;
  readonly settings: AdapterSettings;
  readonly sessions: MqttSessions;
  readonly estate: MqttEstate;
  readonly wills: Wills;
}

interface Ends {
  readonly link: Link;
  readonly party: Party;
  readonly codec: MqttCodec;
}

const NOT_AUTHORIZED = { returnCode: 5, reasonCode: 0x87 };
const DISCONNECT_WITH_WILL = 0x04;

/** One service's MQTT connection, from its CONNECT on. */
export class MqttConnection {
  #session: MqttSession;
  #publishes!: MqttLeg;
  #deliveries!: MqttLeg;
  readonly #requested = new Map<number | undefined, ISubscription[]>();
  readonly #aliases = new Map<number, string>();
  #isPersistent: boolean;
  readonly #will: Will | undefined;
  #isAccepted = false;
  #reasonForLeaving: number | undefined;

  constructor(
    private readonly ends: Ends,
    private readonly context: MqttContext,
    private readonly connect: IConnectPacket,
  ) {
    const { clientId, clean, protocolVersion, properties, will } = connect;
    this.#session = this.#takeUp(clientId);
    this.#isPersistent = protocolVersion === 5 ? Boolean(properties?.sessionExpiryInterval) : clean === false;
    if (will) {
      const carried = { ...will.properties };
      delete carried.willDelayInterval;
      this.#will = { sender: ends.party, event: mqttEvent(will.topic, { ...will, properties: carried }) };
    }
  }

  /** Sends the CONNECT on. */
  open(frame: Buffer): void {
    const { wills, estate } = this.context;
    const { will, properties } = this.connect;
    const inquiries = [
      will && wills.watch(will.topic),
      will?.retain ? estate.vetRetainedWill(will.topic, will.payload) : undefined,
      estate.vetSession(this.connect, this.#isPersistent)?.catch((error: unknown) => this.#refuse(error)),
    ].filter((one) => one !== undefined);
    this.#after(inquiries.length > 0 ? Promise.all(inquiries) : undefined, () => {
      if (!properties?.topicAliasMaximum) return this.ends.link.toBroker(frame);
      // An alias would stand for a topic that we may have withheld.
      delete properties.topicAliasMaximum;
      this.#toBroker(this.connect);
    });
  }

  fromService(packet: Packet, frame: Buffer): void {
    const { sessions, estate, wills } = this.context;
    switch (packet.cmd) {
      case 'publish': {
        const topic = this.#resolveAlias(packet);
        // Our look subscribes for a moment, which the broker must not count in its answers to earlier publishes.
        const isNew = packet.retain && estate.needsVetting(topic);
        const vetting = isNew
          ? this.#publishes.allAnswered().then(() => estate.vetRetained(topic))
          : undefined;
        return this.#after(vetting, () => this.#published(packet, topic));
      }
      case 'subscribe':
        this.#requested.set(packet.messageId, packet.subscriptions);
        break;
      case 'unsubscribe':
        for (const filter of packet.unsubscriptions) sessions.unsubscribed(this.#session, filter);
        break;
      case 'disconnect':
        if (packet.properties?.sessionExpiryInterval === 0)
          this.#session.isPersistent = this.#isPersistent = false;
        this.#reasonForLeaving = packet.reasonCode ?? 0;
        if (this.#will && !packet.reasonCode) wills.cancel(this.#will);
    }
    if (goesOn(packet, this.#publishes, this.#deliveries)) this.ends.link.toBroker(frame);
  }

  fromBroker(packet: Packet, frame: Buffer): void {
    const { sessions } = this.context;
    if (packet.cmd === 'publish') return this.#delivered(packet);
    if (packet.cmd === 'connack' && !packet.returnCode && !packet.reasonCode) {
      const assigned = packet.properties?.assignedClientIdentifier;
      if (assigned !== undefined) this.#session = this.#takeUp(assigned);
      this.#accept(packet);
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
    const { sessions, wills } = this.context;
    const will = this.#will;
    const isOwner = this.#session.owner === this;
    if (this.#isAccepted) sessions.disconnected(this.#session, this);
    this.#deliveries.closed();
    this.#publishes.closed();
    if (!this.#isAccepted || will === undefined) return;
    const isDelayed = Boolean(this.connect.will?.properties?.willDelayInterval);
    const isWanted = (this.#reasonForLeaving ?? DISCONNECT_WITH_WILL) === DISCONNECT_WITH_WILL;
    if (!isDelayed && isWanted && isOwner && this.ends.link.hasServiceEnded) wills.record(will);
    else if (isDelayed) this.#session.cancelWill = () => wills.cancel(will);
  }

  readonly #toBroker = (packet: Packet): void => this.ends.link.toBroker(this.ends.codec.encode(packet));
  readonly #toService = (packet: Packet): void => this.ends.link.toService(this.ends.codec.encode(packet));

  #published(packet: IPublishPacket, resolved: string): void {
    const { host, settings } = this.context;
    const { link, party } = this.ends;
    checkSize(packet.payload.length, settings.maxBodyBytes);
    const event = mqttEvent(resolved, packet, this.#session);
    const outward = ({ topic, payload }: MqttEvent): IPublishPacket => ({ ...packet, topic, payload });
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
    const { host, sessions, wills, settings } = this.context;
    const { link, party } = this.ends;
    if (!settings.isEmbedded && isOwnTopic(packet.topic)) return this.#deliveries.withhold(packet);
    const event = mqttEvent(packet.topic, packet);
    const sender = (how: 'pass' | 'inject') => (sent: MqttEvent, receipt: Receipt) => {
      if (!link.isOpen) return false;
      const onAnswer: OnAnswer = (code) => {
        if (code === undefined) receipt('failed', this.#isPersistent);
        else receipt(code < FIRST_FAILURE_CODE ? 'acknowledged' : 'rejected');
      };
      this.#deliveries[how]({ ...packet, topic: sent.topic, payload: sent.payload }, onAnswer);
      if (packet.qos === 0) receipt('delivered');
      return true;
    };
    const arrival = {
      event,
      receiver: party,
      inboxes: sessions.inboxes(this.#session),
      isReplay: packet.retain || packet.dup,
      // A reset has erased what the run had retained, unless the broker is shared.
      mayBeOld: settings.hasOutsiders ? packet.retain || packet.dup : !packet.retain,
      explain: packet.retain ? undefined : () => void wills.explain(event),
    };
    const withhold = (): void => this.#deliveries.withhold(packet);
    host.delivered(arrival, { pass: sender('pass'), inject: sender('inject'), withhold });
  }

  #takeUp(clientId: string): MqttSession {
    const session = this.context.sessions.find(clientId);
    this.#publishes = new MqttLeg(this.#toBroker, this.#toService, session.publishing);
    this.#deliveries = new MqttLeg(this.#toService, this.#toBroker, session.receiving);
    return session;
  }

  #after(inquiry: Promise<unknown> | undefined, goOn: () => void): void {
    if (inquiry) this.context.host.holdUp(this.ends.link.holdUp(inquiry, goOn));
    else goOn();
  }

  #accept({ sessionPresent }: IConnackPacket): void {
    const { sessions, estate, wills } = this.context;
    const session = this.#session;
    this.#isAccepted = true;
    session.isPersistent = this.#isPersistent;
    session.maximumPacketSize = this.connect.properties?.maximumPacketSize ?? Infinity;
    session.inbox.consumers = [this.ends.party];
    if (!sessionPresent) estate.sessionBegun(session.clientId, this.#isPersistent);
    session.inbox.hasUnseenWays = estate.foreignSessions.has(session.clientId);
    sessions.connected(session, this, sessionPresent);
    if (this.#will) wills.add(this.#will);
  }

  #refuse(error: unknown): void {
    if (!(error instanceof RehearsalError)) throw error;
    this.context.host.refuse(error);
    this.#toService({ cmd: 'connack', sessionPresent: false, ...NOT_AUTHORIZED });
    this.ends.link.close();
  }
}

/** Whether a packet is for the other end, and not part of a handshake that we hold in its place. */
function goesOn(packet: Packet, asSender: MqttLeg, asReceiver: MqttLeg): boolean {
  if (packet.cmd === 'pubrel') return asSender.released(packet.messageId);
  const isAnswer = packet.cmd === 'puback' || packet.cmd === 'pubrec' || packet.cmd === 'pubcomp';
  return !isAnswer || asReceiver.answered(packet);
}
