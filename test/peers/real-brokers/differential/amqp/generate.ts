import { Dice } from '../dice';
import { Plan } from '../plan';
import type { Channel } from './channel';
import { AmqpModel } from './model';
import {
  CHANNELS,
  REPLY_TO,
  SERVER_NAMED,
  type Action,
  type Command,
  type Publish,
  type Step,
} from './program';
import { drawBinding, drawTopology, KEYS, PARKING } from './topology';

const ACTIONS = 60;

const TYPED = {
  text: 'naïve',
  large: 2 ** 40,
  negative: -3,
  none: null,
  list: [1, 'two', [false]],
  bytes: { '!': 'bytes', value: '00ff80' },
  time: { '!': 'timestamp', value: 1_700_000_000 },
  price: { '!': 'decimal', value: { places: 2, digits: 1999 } },
};

const PROPERTIES = {
  contentType: 'text/plain',
  contentEncoding: 'identity',
  deliveryMode: 2,
  priority: 3,
  correlationId: 'call-7',
  replyTo: 'd.other',
  messageId: 'm-1',
  timestamp: 1_700_000_001,
  type: 'order',
  userId: 'guest',
  appId: 'shop',
};

export function planOf(actions: readonly Action[]): Plan<Action, Step, AmqpModel> {
  return new Plan(() => new AmqpModel(), actions);
}

/** Draws the actions of one program, each from what the ones before have left. */
class Author {
  readonly plan = planOf([]);
  #names = 0;
  #last: Publish | undefined;

  constructor(private readonly dice: Dice) {}

  declare(): void {
    const { dice, plan } = this;
    const commands = drawTopology(dice);
    const isShared = (command: Command): boolean => !JSON.stringify(command).includes(SERVER_NAMED);
    const early = commands
      .filter(isShared)
      .slice(0, dice.pick([0, 0, dice.below(commands.length), Infinity]));
    for (const command of early) plan.add({ on: 'a1', beforehand: true, ...command });
    for (const command of commands) {
      const on = isShared(command) ? dice.pick(CHANNELS) : 'a1';
      if (!early.includes(command) || dice.percent(20)) plan.add({ on, ...command });
    }
    for (const on of CHANNELS.slice(1))
      plan.add({ on, do: 'reopen', mode: dice.pick(['confirm', 'tx', 'plain']) });
  }

  act(): void {
    const on = this.dice.pick(CHANNELS);
    const command = this.#command(this.plan.model.channels.get(on)!);
    this.plan.add(command && { on, ...command });
  }

  #command(channel: Channel): Command | undefined {
    const { dice } = this;
    const { queues, answerable } = this.plan.model;
    const all = [...queues.byName.values()].filter(({ name }) => name !== PARKING);
    const limited = channel.held.filter(({ queue }) => queue.type === 'quorum');
    const filled = all.filter(({ ready }) => ready.length > 0);
    const queue = dice.pick(filled.length > 0 && dice.percent(70) ? filled : all);
    const isOpen = channel.publishes.length + channel.verdicts.length > 0;
    return dice.weighted<() => Command | undefined>([
      [
        22,
        () => ({
          do: 'publish',
          messages: Array.from({ length: dice.pick([1, 1, 1, 2, 4]) }, () => this.#message(channel)),
        }),
      ],
      [channel.held.length > 0 ? 50 : 0, () => this.#verdict(dice.pick(channel.held).tag)],
      [
        limited.length > 0 ? 40 : 0,
        () => ({ do: 'nack', tag: dice.pick(limited).tag, multiple: false, requeue: true }),
      ],
      [3, () => this.#publish('', PARKING, { expiration: dice.pick(['0', '10', '60']) })],
      [channel.consumed.length, () => ({ do: 'delete', queue: dice.pick(channel.consumed).name })],
      [isOpen ? 30 : 0, () => ({ do: dice.pick(['commit', 'commit', 'rollback']) })],
      [filled.length > 0 ? 12 : 1, () => ({ do: 'get', queue: queue.name, noAck: dice.percent(20) })],
      [9, () => this.#consume(queue.name)],
      [2, () => this.#consume(REPLY_TO)],
      [answerable.size > 0 ? 5 : 0, () => this.#publish('', `${REPLY_TO}.${dice.pick([...answerable])}`)],
      [
        channel.consumed.length * 3,
        () => ({ do: 'cancel', consumer: dice.pick(channel.consumed).consumer!.name }),
      ],
      [channel.held.length > 0 ? 8 : 0, () => ({ do: 'recover' })],
      [2, () => ({ do: 'reopen', mode: dice.pick(['plain', 'confirm', 'tx']) })],
      [2, () => ({ do: 'reconnect', abruptly: dice.percent(50) })],
      [3, () => ({ do: 'inspect', queue: queue.name })],
      [1, () => ({ do: 'queue', queue: queue.name, args: queue.args })],
      [1, () => ({ do: dice.pick(['purge', 'purge', 'delete']), queue: queue.name })],
      [1, () => ({ do: 'bind', ...drawBinding(dice, 'amq.topic', 'topic', queue.name) })],
      [1, () => ({ do: 'unbind', ...dice.pick(queues.exchanges.bindings) })],
      [3, () => this.#mistake(channel)],
    ])();
  }

  #verdict(tag: number): Command {
    const { dice } = this;
    const verb = dice.pick(['ack', 'nack', 'nack', 'reject']);
    const multiple = verb !== 'reject' && dice.percent(35);
    return { do: verb, tag: multiple && dice.percent(20) ? 0 : tag, multiple, requeue: dice.percent(45) };
  }

  #consume(queue: string): Command {
    const { dice } = this;
    const consume = { do: 'consume', queue, consumer: `c${this.#names++}` } as const;
    // A stream counts its credit in chunks, whose sizes depend on timing.
    if (queue === 'd.stream')
      return { ...consume, noAck: false, prefetch: 500, args: { 'x-stream-offset': 'first' } };
    return { ...consume, noAck: dice.percent(queue === REPLY_TO ? 90 : 15), prefetch: dice.pick([0, 1, 2]) };
  }

  #publish(exchange: string, key: string, properties = {}): Command {
    return { do: 'publish', messages: [{ exchange, key, label: `m${this.#names++}`, properties }] };
  }

  #mistake(channel: Channel): Command {
    return this.dice.pick<Command>([
      this.#publish('d.missing', 'order.new'),
      this.#verdict(1 + this.dice.below(channel.lastTag + 2)),
      this.#verdict(channel.lastTag + 1),
      this.#consume('d.missing'),
      { do: 'get', queue: 'd.missing', noAck: false },
      { do: 'queue', queue: 'd.morgue', args: { 'x-max-length': 9 } },
      { do: 'commit' },
    ]);
  }

  #message(channel: Channel): Publish {
    const { dice } = this;
    if (this.#last && dice.percent(12)) return this.#last;
    const exchange = dice.pick(['', '', '', 'd.in', 'd.in', 'd.in', 'd.side', 'amq.topic']);
    const queues = [...this.plan.model.queues.byName.keys()].filter((name) => name !== PARKING);
    const keys = exchange === '' ? ['d.work', 'd.work', 'd.nowhere', ...queues] : KEYS;
    const headers = {
      ...dice.some(50, { region: dice.pick(['eu', 'eu', 'us']), urgent: true }),
      ...dice.some(12, { CC: [dice.pick(keys)], BCC: [dice.pick(keys)], typed: TYPED }),
    };
    const properties = {
      ...dice.some(dice.pick([0, 0, 20, 90]), PROPERTIES),
      ...dice.some(80, { headers }),
      ...dice.some(10, { expiration: dice.pick(['0', '10', '40']) }),
      ...dice.some(channel.listener ? 60 : 1, { replyTo: REPLY_TO }),
    };
    const label = dice.percent(6) ? dice.pick(['same', '']) : `m${this.#names++}`;
    return (this.#last = {
      exchange,
      key: dice.pick(keys),
      label,
      ...dice.some(label === '' ? 0 : 4, { size: 300_000 }),
      ...dice.some(25, { mandatory: true }),
      properties,
    });
  }
}

export function generate(seed: number): Action[] {
  const author = new Author(new Dice(seed));
  author.declare();
  const { actions } = author.plan;
  const length = actions.length + ACTIONS;
  while (actions.length < length) author.act();
  return actions;
}
