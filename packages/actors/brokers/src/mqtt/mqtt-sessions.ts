import type { ISubscription } from 'mqtt-packet';
import { Inbox } from '../recording/inbox';
import type { MqttEvent } from './mqtt-event';
import type { Handshakes } from './mqtt-leg';
import { splitShared, topicMatches } from './topics';

type Ping = (() => Promise<unknown>) | undefined;

/** What the broker remembers of one client id. */
export class MqttSession {
  readonly inbox: Inbox;
  readonly subscriptions = new Map<string, ISubscription>();
  readonly publishing: Handshakes = new Map();
  readonly receiving: Handshakes = new Map();
  /** The connection that has it now. */
  owner: object | undefined;
  isPersistent = false;
  /** The broker discards what is larger. */
  maximumPacketSize = Infinity;
  /** Keeps the will of its last connection from being recorded, as the broker will not publish it now. */
  cancelWill: (() => void) | undefined;

  constructor(
    readonly clientId: string,
    ping: Ping,
  ) {
    this.inbox = new Inbox(clientId, ping);
  }

  takes(event: MqttEvent): boolean {
    if (event.payload.length + event.topic.length >= this.maximumPacketSize) return false;
    for (const { topic, qos, nl } of this.subscriptions.values()) {
      const isKept = this.owner !== undefined || (qos > 0 && event.qos > 0);
      if (isKept && !(nl && event.session === this) && topicMatches(topic, event.topic)) return true;
    }
    return false;
  }
}

interface Group {
  readonly filter: string;
  readonly inbox: Inbox;
  readonly members: Set<MqttSession>;
}

/** Who is subscribed to what, as the taps have seen it. */
export class MqttSessions {
  readonly #sessions = new Set<MqttSession>();
  readonly #groups = new Map<string, Group>();

  constructor(
    private readonly hasOutsiders: boolean,
    private readonly ping: Ping,
  ) {}

  get all(): MqttSession[] {
    return [...this.#sessions];
  }

  /** The session that a client would take up. It counts only once the broker has let the client in. */
  find(clientId: string): MqttSession {
    const known = clientId === '' ? undefined : this.all.find((session) => session.clientId === clientId);
    return known ?? new MqttSession(clientId, this.ping);
  }

  connected(session: MqttSession, owner: object, isResumed: boolean): void {
    if (isResumed) session.cancelWill?.();
    if (!isResumed) this.#empty(session);
    this.#sessions.add(session);
    session.owner = owner;
    session.inbox.attend(true);
    this.#reviewGroups();
  }

  disconnected(session: MqttSession, owner: object): void {
    if (session.owner !== owner) return;
    session.owner = undefined;
    session.inbox.attend(false);
    if (!session.isPersistent) {
      this.#empty(session);
      this.#sessions.delete(session);
    }
    this.#reviewGroups();
  }

  subscribed(session: MqttSession, subscription: ISubscription): void {
    const [share, filter] = splitShared(subscription.topic);
    if (share === '') return void session.subscriptions.set(filter, subscription);
    const group = this.#groups.get(subscription.topic) ?? {
      filter,
      inbox: new Inbox(subscription.topic, this.ping),
      members: new Set(),
    };
    this.#groups.set(subscription.topic, group);
    group.members.add(session);
    this.#reviewGroups();
  }

  unsubscribed(session: MqttSession, filter: string): void {
    session.subscriptions.delete(filter);
    this.#groups.get(filter)?.members.delete(session);
    for (const inbox of this.inboxes()) inbox.doubt();
    this.#reviewGroups();
  }

  route(event: MqttEvent): Inbox[] {
    const inboxes = [];
    for (const session of this.#sessions) if (session.takes(event)) inboxes.push(session.inbox);
    for (const { filter, inbox } of this.#groups.values()) {
      if (topicMatches(filter, event.topic)) inboxes.push(inbox);
    }
    return inboxes;
  }

  /** Those that feed one session; without one, all. */
  inboxes(session?: MqttSession): Inbox[] {
    const groups = [...this.#groups.values()].filter(({ members }) => !session || members.has(session));
    return [...(session ? [session] : this.#sessions), ...groups].map(({ inbox }) => inbox);
  }

  filters(): string[] {
    const shared = [...this.#groups.values()].map(({ filter }) => filter);
    const own = this.all.flatMap(({ subscriptions, inbox }) =>
      inbox.hasUnseenWays ? '#' : [...subscriptions.keys()],
    );
    return [...own, ...shared];
  }

  #empty(session: MqttSession): void {
    session.subscriptions.clear();
    session.receiving.clear();
    if (this.#sessions.has(session)) session.publishing.clear();
    session.inbox.clear();
    for (const { members } of this.#groups.values()) members.delete(session);
  }

  #reviewGroups(): void {
    for (const [name, { inbox, members }] of this.#groups) {
      const online = [...members].filter(({ owner }) => owner !== undefined).length;
      // A broker may give a member its turn while it is away.
      inbox.isLeaky = this.hasOutsiders || online < members.size;
      inbox.consumers = [...members].flatMap((member) => member.inbox.consumers);
      inbox.attend(online > 0);
      if (members.size === 0) this.#groups.delete(name);
    }
  }
}
