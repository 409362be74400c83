import { isDeepStrictEqual } from 'node:util';
import { need } from '../plan';
import type { Published } from '../route';
import { Channel, type Verdict } from './channel';
import {
  CHANNELS,
  REPLY_TO,
  SERVER_NAMED,
  type Action,
  type Publish,
  type QueueState,
  type Step,
} from './program';
import { Queue, Queues, type Consumer, type Letter } from './queues';

type Doing<Name> = Action & { do: Name };

/** RabbitMQ, as far as the programs use it. */
export class AmqpModel {
  readonly queues = new Queues();
  readonly channels = new Map<string, Channel>(
    CHANNELS.map((name) => [name, new Channel(name, 'plain', this.queues)]),
  );
  /** Who asked for a direct reply, by the label of the request. */
  readonly #askers = new Map<string, Channel>();
  /** The requests that some client has seen, and so can answer. */
  readonly answerable = new Set<string>();
  readonly #sent: string[] = [];
  readonly #effective: string[] = [];
  readonly #names = new Set<string>();
  #hasBegun = false;

  get published(): Published {
    return { effective: this.#effective, voided: this.#sent.filter((one) => !this.#effective.includes(one)) };
  }

  get states(): QueueState[] {
    return [...this.queues.byName.values()]
      .filter(({ type }) => type !== 'stream')
      .map((queue) => ({
        queue: queue.name,
        messages: queue.ready.length,
        // A quorum queue counts each unanswered get as a consumer.
        consumers: (queue.consumer ? 1 : 0) + (queue.type === 'quorum' ? this.#openGets(queue) : 0),
        owner: queue.owner,
      }));
  }

  apply(action: Action): Step {
    need(!action.beforehand || !this.#hasBegun);
    this.#hasBegun = !action.beforehand;
    const before = this.states;
    this.queues.feeders.clear();
    for (const channel of this.channels.values()) channel.arrivals = [];
    const channel = this.channels.get(action.on)!;
    if (this.#perform(action, channel) === 'refused') this.#reopen(channel);
    const fed = [...this.queues.feeders.keys()].map(({ name }) => name);
    return {
      action,
      arrivals: Object.fromEntries([...this.channels].map(([name, { arrivals }]) => [name, arrivals])),
      queues: this.states.filter(
        (state) => fed.includes(state.queue) || !before.some((old) => isDeepStrictEqual(old, state)),
      ),
    };
  }

  /** The broker closes the channel on what it refuses. */
  #perform(action: Action, channel: Channel): 'refused' | void {
    const { exchanges } = this.queues;
    switch (action.do) {
      case 'exchange':
        need(!this.queues.isFrozen && !exchanges.has(action.name));
        return void exchanges.declared.set(action.name, action);
      case 'queue':
        return this.#declare(action, channel);
      case 'bind':
      case 'unbind':
        need(!this.queues.isFrozen && (action.toExchange || this.#find(action.target, channel)));
        return exchanges.bind(action, action.do === 'bind');
      case 'publish':
        for (const message of action.messages) {
          if (this.#publish(message, channel) !== 'refused') continue;
          // What follows would race with the closing.
          need(action.messages.length === 1);
          return 'refused';
        }
        return;
      case 'cancel': {
        const queue = channel.consumed.find(({ consumer }) => consumer?.name === action.consumer);
        // Whether a quorum queue still counts a consumer that owes it something depends on the version.
        need(queue && (queue.type !== 'quorum' || this.#isClear(queue)));
        return void (queue.consumer = undefined);
      }
      case 'ack':
      case 'nack':
      case 'reject': {
        const held = channel.release(action.tag, action.multiple && action.do !== 'reject');
        if (!held) return 'refused';
        const verdict: Verdict = action.do === 'ack' ? 'ack' : action.requeue ? 'requeue' : 'discard';
        return channel.mode === 'tx'
          ? void channel.verdicts.push({ held, verdict })
          : channel.settle(held, verdict);
      }
      case 'recover':
        need(channel.verdicts.length === 0);
        return channel.settle(channel.held.splice(0), 'requeue');
      case 'commit':
        return channel.mode === 'tx' ? this.#commit(channel) : 'refused';
      case 'rollback':
        return channel.mode === 'tx' ? channel.rollBack() : 'refused';
      case 'reopen':
        return this.#reopen(channel, action.mode);
      case 'reconnect':
        return this.#reconnect(channel.role, action.abruptly);
      default:
        return this.#use(action, channel);
    }
  }

  #find(name: string, { role }: Channel): Queue | undefined {
    const queue = this.queues.byName.get(name);
    need(queue || !name.startsWith(SERVER_NAMED));
    return (queue?.owner ?? role) === role ? queue : undefined;
  }

  #isClear(queue: Queue): boolean {
    return [...this.channels.values()].every((channel) => channel.owedTo(queue).length === 0);
  }

  #openGets(queue: Queue): number {
    return [...this.channels.values()].flatMap((one) => one.owedTo(queue)).filter(({ consumer }) => !consumer)
      .length;
  }

  #declare({ queue: name, args, exclusive }: Doing<'queue'>, channel: Channel): 'refused' | void {
    const known = this.queues.byName.get(name);
    if (known) {
      // The counts of a stream lag behind.
      need(!known.owner && !exclusive && known.type !== 'stream');
      return isDeepStrictEqual(known.args, args) ? undefined : 'refused';
    }
    need(!this.queues.isFrozen && !this.#names.has(name));
    this.#names.add(name);
    this.queues.byName.set(name, new Queue(name, args, exclusive ? channel.role : undefined));
  }

  #use(
    action: Doing<'inspect' | 'purge' | 'delete' | 'get' | 'consume'>,
    channel: Channel,
  ): 'refused' | void {
    if (action.do === 'consume' && action.queue === REPLY_TO) {
      need(!channel.listener);
      return action.noAck ? void (channel.listener = action.consumer) : 'refused';
    }
    const queue = this.#find(action.queue, channel);
    need(queue || action.do !== 'delete');
    if (!queue) return 'refused';
    need(!queue.isDelay && (queue.type !== 'stream' || action.do === 'consume'));
    if (action.do === 'consume') return this.#consume(action, queue, channel);
    if (action.do === 'purge') queue.ready = [];
    if (action.do === 'delete') {
      need(queue.type === 'classic' && this.#isClear(queue));
      if (queue.consumer) this.channels.get(queue.consumer.channel)!.arrive('cancelled', queue.name);
      this.queues.remove(queue);
    }
    if (action.do === 'get' && queue.ready.length > 0) {
      const letter = queue.ready.shift()!;
      this.#noteSeen(letter);
      channel.hold(queue, letter, action.noAck);
    }
  }

  #consume({ consumer: name, noAck, prefetch }: Doing<'consume'>, queue: Queue, channel: Channel): void {
    need(!queue.consumer && !channel.hasHadReply);
    const consumer: Consumer = {
      name,
      channel: channel.name,
      room: prefetch || Infinity,
      take: (letter) => {
        this.#noteSeen(letter);
        channel.arrive(letter.label, queue.name);
        channel.hold(queue, letter, noAck, consumer);
      },
    };
    if (queue.type === 'stream') queue.ready = [...queue.log];
    queue.consumer = consumer;
    queue.serve();
  }

  #noteSeen({ label }: Letter): void {
    if (this.#askers.has(label)) this.answerable.add(label);
  }

  #publish({ exchange, key, label, properties }: Publish, channel: Channel): 'refused' | void {
    const { headers, expiration, replyTo } = properties;
    const event = `${channel.role} ${label}`;
    const isRefused = !this.queues.exchanges.has(exchange) || (replyTo === REPLY_TO && !channel.listener);
    // The trace could not be asked which of two twins came to nothing.
    const isSure = !isRefused && channel.mode !== 'tx';
    need(!this.#sent.includes(event) || (isSure && this.#effective.includes(event) && replyTo !== REPLY_TO));
    this.#sent.push(event);
    if (isRefused) return 'refused';
    if (replyTo === REPLY_TO) this.#askers.set(label, channel);
    if (key.startsWith(REPLY_TO)) this.#reply(key.slice(REPLY_TO.length + 1), label, channel);
    const keys = [key, ...[headers?.CC ?? [], headers?.BCC ?? []].flat()] as string[];
    const letter = {
      label,
      keys,
      headers,
      expires: expiration !== undefined,
      graves: [],
      place: 0,
      returns: 0,
    };
    const targets = this.queues.route(exchange, letter);
    if (channel.mode === 'tx') return void channel.publishes.push({ letter, targets });
    this.#effective.push(event);
    for (const queue of targets) this.queues.put(queue, letter, 'publish');
  }

  #reply(request: string, label: string, channel: Channel): void {
    need(this.answerable.has(request) && channel.mode !== 'tx');
    const asker = this.#askers.get(request)!;
    if (!asker.listener) return;
    // Else it could not always acknowledge what it holds, for that makes room for more.
    need(asker.consumed.length === 0);
    asker.hasHadReply = true;
    asker.arrive(label, REPLY_TO);
  }

  #commit(channel: Channel): void {
    for (const { letter, targets } of channel.publishes.splice(0)) {
      this.#effective.push(`${channel.role} ${letter.label}`);
      for (const queue of targets) this.queues.put(queue, letter, 'commit');
    }
    const verdicts = channel.verdicts.splice(0);
    // RabbitMQ merges and reorders them, and a queue serves its consumer between any two.
    need(verdicts.length === 1 || verdicts.every(({ verdict }) => verdict === 'ack'));
    for (const { held, verdict } of verdicts) channel.settle(held, verdict);
  }

  #reopen(channel: Channel, mode = channel.mode): void {
    channel.close();
    need(channel.arrivals.length === 0);
    this.channels.set(channel.name, new Channel(channel.name, mode, this.queues));
  }

  #reconnect(role: string, abruptly: boolean): void {
    const channels = [...this.channels.values()].filter((channel) => channel.role === role);
    const owned = [...this.queues.byName.values()].filter(({ owner }) => owner === role);
    // The channels end in no set order, so neither may feed a consumer of the other.
    const consumed = channels.map((channel) => channel.consumed);
    for (const channel of channels) this.#reopen(channel);
    for (const [place, { name }] of channels.entries())
      need(consumed[place]!.every((queue) => (this.queues.feeders.get(queue) ?? name) === name));
    need(owned.length === 0 || (!abruptly && this.queues.feeders.size === 0));
    for (const queue of owned) this.queues.remove(queue);
  }
}
