import { isDeepStrictEqual } from 'node:util';
import { need } from '../plan';
import type { Binding, Table } from './program';

function topicMatches([word, ...pattern]: string[], words: string[]): boolean {
  if (word === undefined) return words.length === 0;
  if (word === '#') return [...words, ''].some((_, skipped) => topicMatches(pattern, words.slice(skipped)));
  return words.length > 0 && (word === '*' || word === words[0]) && topicMatches(pattern, words.slice(1));
}

function matches(type: string, binding: Binding, keys: string[], headers: Table): boolean {
  if (type === 'direct') return keys.includes(binding.key);
  if (type === 'topic')
    return keys.some((key) => topicMatches(binding.key.split('.'), key === '' ? [] : key.split('.')));
  if (type === 'fanout') return true;
  const { 'x-match': match, ...wanted } = binding.args ?? {};
  return Object.entries(wanted)[match === 'any' ? 'some' : 'every'](
    ([name, value]) => headers[name] === value,
  );
}

/** The model's exchanges and bindings. */
export class Exchanges {
  readonly declared = new Map<string, { type: string; args: Table }>([
    ['amq.topic', { type: 'topic', args: {} }],
  ]);
  bindings: Binding[] = [];

  has(name: string): boolean {
    return name === '' || this.declared.has(name);
  }

  bind({ source, target, toExchange, key, args }: Binding, isBound: boolean): void {
    need(this.declared.has(source) && (!toExchange || (this.declared.has(target) && target !== source)));
    const binding = { source, target, toExchange, key, args };
    this.bindings = this.bindings.filter((other) => !isDeepStrictEqual(other, binding));
    if (isBound) this.bindings.push(binding);
  }

  /** The names of the queues, which need not exist. */
  route(exchange: string, keys: string[], headers: Table = {}): string[] {
    if (exchange === '') return [...new Set(keys)];
    const [visited, queues] = [new Set([exchange]), new Set<string>()];
    for (const name of visited) {
      const { type, args } = this.declared.get(name) ?? { type: '', args: {} };
      const taken = this.bindings.filter((one) => one.source === name && matches(type, one, keys, headers));
      for (const { target, toExchange } of taken) (toExchange ? visited : queues).add(target);
      if (taken.length === 0 && args['alternate-exchange']) visited.add(args['alternate-exchange'] as string);
    }
    return [...queues];
  }
}
