import { verdictOf, type ContractEvents, type Direction, type EventPlace } from '@rehearsal/contract';
import type { EventOperation } from '../event-operation';
import type { Channel } from './channel';
import type { Arrival } from './channel-address';
import { nearestOf } from './trials';

interface Way {
  readonly operation: EventOperation;
  readonly direction: Direction;
  readonly channel: Channel;
}

/** Topics may hold ids, and then there is no end to them. */
const MOST_REMEMBERED = 1000;

function goesBy({ operation, channel }: Way, name: string): boolean {
  return operation.name === name || channel.messages.some(({ aliases }) => aliases.includes(name));
}

/** Finds the operations of a document that an event belongs to. */
export function documentEvents(operations: readonly EventOperation[]): ContractEvents {
  const ways = operations.flatMap((operation) =>
    (['request', 'response'] as const).flatMap((direction): Way[] => {
      const channel = operation.events[direction];
      return channel ? [{ operation, direction, channel }] : [];
    }),
  );
  const remembered = new Map<string, (Way & { readonly arrival: Arrival })[]>();

  /** `orders/new` wins over `orders/{id}`, and an address whose parameters are valid over one whose are not. */
  function waysAt(place: EventPlace): (Way & { readonly arrival: Arrival })[] {
    const key =
      place.exchange === undefined
        ? `:${place.topic}`
        : `${place.exchange.length}:${place.exchange}${place.topic}`;
    const known = remembered.get(key);
    if (known) return known;
    const all = ways.flatMap((way) => {
      const arrival = way.channel.place.arrivalAt(place);
      return arrival ? [{ ...way, arrival }] : [];
    });
    const valid = all.filter(({ arrival }) => arrival.violations.length === 0 && arrival.precision > 0);
    const candidates = valid.length > 0 ? valid : all;
    const most = Math.max(...candidates.map(({ arrival }) => arrival.precision));
    const found = candidates.filter(({ arrival }) => arrival.precision === most);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(key, found);
    return found;
  }

  return {
    operations,
    operationsAt: (place) =>
      waysAt(place).flatMap(({ operation, direction }) => (direction === 'request' ? [operation] : [])),

    read(event) {
      const { name } = event;
      const all = waysAt(event);
      const named = name === undefined ? [] : all.filter((way) => goesBy(way, name));
      const readings = (named.length > 0 ? named : all).map(({ operation, direction, channel, arrival }) =>
        Object.assign(channel.readAt(event, arrival), { operation, direction }),
      );
      return verdictOf(nearestOf(readings));
    },

    misfits(name, pattern) {
      const named = ways.filter((way) => goesBy(way, name));
      const found = (named.length > 0 ? named : waysAt({ topic: name })).map(({ operation, direction }) =>
        operation.codecs[direction].misfits(pattern),
      );
      return found.sort((a, b) => a.length - b.length)[0] ?? [];
    },
  };
}
