import type { Dice } from '../dice';
import { SERVER_NAMED, type Binding, type Command, type Table } from './program';

/** Queues' names are keys too, as they often are. */
export const KEYS = ['order.new', 'order.paid', 'order.eu.new', 'd.work', 'd.other', ''];
/** For messages that have a TTL of their own. */
export const PARKING = 'd.parking';
const PATTERNS = ['#', 'order.*', 'order.#', '*.new', '#.new', 'd.work'];
const TYPES = ['direct', 'topic', 'fanout', 'headers'];

export function drawBinding(dice: Dice, source: string, type: string, target: string): Binding {
  if (type !== 'headers') return { source, target, key: dice.pick(type === 'topic' ? PATTERNS : KEYS) };
  const args = { 'x-match': dice.pick(['all', 'any']), region: 'eu', ...dice.some(40, { urgent: true }) };
  return { source, target, key: '', args };
}

function deadLettersTo(exchange: string, key?: string): Table {
  return {
    'x-dead-letter-exchange': exchange,
    ...(key !== undefined && { 'x-dead-letter-routing-key': key }),
  };
}

function drawWorkQueue(dice: Dice, delay: string): Table {
  const kind = dice.weighted<Table>([
    [5, {}],
    [4, { 'x-queue-type': 'quorum', 'x-delivery-limit': dice.pick([1, 1, 2]) }],
    [2, { 'x-max-length': 1 + dice.below(3), ...dice.some(30, { 'x-overflow': 'reject-publish' }) }],
  ]);
  const deadLetters = dice.weighted([
    [1, {}],
    [3, deadLettersTo('d.dead')],
    [2, deadLettersTo('d.dead', dice.pick(KEYS.slice(0, -1)))],
    [1, deadLettersTo('', 'd.morgue')],
    [3, deadLettersTo('', delay)],
  ]);
  return { ...kind, ...deadLetters };
}

/** Queues that do work, a delay that leads back to them, a morgue, and exchanges of every type between them. */
export function drawTopology(dice: Dice): Command[] {
  const types: Record<string, string> = {
    'd.in': dice.pick(TYPES),
    'd.side': dice.pick(TYPES),
    'd.dead': dice.pick(['fanout', 'fanout', ...TYPES]),
  };
  const delay = dice.pick(['d.delay', 'd.delay', 'd.ruled-delay']);
  const back = dice.pick([deadLettersTo('', 'd.work'), deadLettersTo('', 'd.work'), deadLettersTo('d.in')]);
  const queues: Record<string, Table> = {
    'd.work': drawWorkQueue(dice, delay),
    'd.morgue': {},
    [PARKING]: back,
    [delay]: delay === 'd.delay' ? { 'x-message-ttl': dice.pick([0, 5, 30, 80]), ...back } : {},
    ...dice.some(50, { 'd.other': drawWorkQueue(dice, delay), 'd.ruled': {} }),
    ...dice.some(20, { 'd.stream': { 'x-queue-type': 'stream' } }),
    ...dice.some(30, { [`${SERVER_NAMED}1`]: {} }),
  };
  const bind = (source: string, target: string, toExchange?: boolean): Command => ({
    do: 'bind',
    ...drawBinding(dice, source, types[source] ?? 'topic', target),
    toExchange,
  });
  const fed = Object.keys(queues).filter(
    (queue) => !['d.morgue', PARKING].includes(queue) && (queue !== delay || dice.percent(20)),
  );
  return [
    ...Object.entries(types).map(([name, type]): Command => {
      const args = name === 'd.in' ? dice.some(35, { 'alternate-exchange': 'd.side' }) : {};
      return { do: 'exchange', name, type, args };
    }),
    ...Object.entries(queues).map(([queue, args]): Command => ({
      do: 'queue',
      queue,
      args,
      exclusive: queue.startsWith(SERVER_NAMED),
    })),
    bind('d.dead', 'd.morgue'),
    bind('d.dead', dice.pick(['d.morgue', 'd.morgue', delay])),
    ...(dice.percent(40) ? [bind(dice.pick(['d.in', 'amq.topic']), 'd.side', true)] : []),
    ...fed.flatMap((queue) => [bind('d.in', queue), bind(dice.pick(['d.in', 'd.side', 'amq.topic']), queue)]),
  ];
}
