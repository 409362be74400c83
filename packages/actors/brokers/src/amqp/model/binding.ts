import { isDeepStrictEqual } from 'node:util';
import type { PlainObject } from '@rehearsal/support';
import { keysOf, type AmqpEvent } from '../amqp-event';

/** From an exchange to a queue or to another exchange; the name that does not apply is empty. */
export interface Binding {
  readonly source: string;
  readonly queue: string;
  readonly exchange: string;
  readonly routingKey: string;
  readonly arguments: PlainObject;
}

function wordsOf(key: string): string[] {
  return key === '' ? [] : key.split('.');
}

/** `*` stands for one word, and `#` for any number. */
export function keyMatches(pattern: string, key: string): boolean {
  const words = wordsOf(key);
  // At each place: whether the pattern so far can take exactly that many words.
  let takes = [true, ...words.map(() => false)];
  for (const wanted of wordsOf(pattern)) {
    const before = takes;
    const fewest = before.indexOf(true);
    if (fewest < 0) return false;
    takes = before.map((_, count) => {
      if (wanted === '#') return count >= fewest;
      return before[count - 1] === true && (wanted === '*' || wanted === words[count - 1]);
    });
  }
  return takes[words.length] === true;
}

function headersMatch(wanted: PlainObject, headers: PlainObject): boolean {
  const mode = typeof wanted['x-match'] === 'string' ? wanted['x-match'] : 'all';
  const results = Object.entries(wanted)
    .filter(([name]) => name !== 'x-match' && (mode.endsWith('-with-x') || !name.startsWith('x-')))
    .map(([name, value]) => (value === null ? name in headers : isDeepStrictEqual(value, headers[name])));
  return mode.startsWith('any') ? results.includes(true) : !results.includes(false);
}

/** False for an exchange of a plugin's type, whose rules we do not know. */
export function bindingTakes(binding: Binding, exchangeType: string, event: AmqpEvent): boolean {
  if (exchangeType === 'direct') return keysOf(event).includes(binding.routingKey);
  if (exchangeType === 'topic') return keysOf(event).some((key) => keyMatches(binding.routingKey, key));
  if (exchangeType === 'headers') return headersMatch(binding.arguments, event.properties.headers ?? {});
  return exchangeType === 'fanout';
}
