import { isSlip, type Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import type { Payloads } from '../recording/payloads';
import { declarationsOf, isOfDocument } from './declarations';
import { originalOf } from './originals';

/** The keys that have taken an event, also before a reset. */
const USED = new WeakSet<Operation>();
const SEPARATOR = /([./])/;
const HOLE = /^([+*]|\{.*\})$/;

/** The key as it would have to be to take this name, if that mends one word or only its separators. */
function mended(key: string, name: string): string | undefined {
  const [parts, seen] = [key.split(SEPARATOR), name.split(SEPARATOR)];
  const isOpen = parts.at(-1) === '#';
  if (isOpen ? seen.length < parts.length : seen.length !== parts.length) return undefined;
  const meant = parts.map((part, at) => (part === '#' || HOLE.test(part) ? part : (seen[at] as string)));
  const words = parts.flatMap((part, at) =>
    at % 2 === 0 && part !== meant[at] ? [isSlip(part, meant[at] as string)] : [],
  );
  return words.length <= 1 && words.every(Boolean) && meant.join('') !== key ? meant.join('') : undefined;
}

/** A key of `schemas` may go unused, but one that is a slip for an event's name has left that event unchecked. */
export function schemaSlips(messages: readonly Message[], payloads: Payloads): string[] {
  const keys = payloads.contracts.all?.operations.filter((operation) => !isOfDocument({ operation })) ?? [];
  if (keys.every((key) => USED.has(key))) return [];
  const names = new Set<string>();
  for (const event of payloads.eventsAmong(messages).map(originalOf)) {
    for (const { operation } of declarationsOf(event)) USED.add(operation);
    for (const name of [event.url, event.operation]) if (name) names.add(name);
  }
  const isKey = (name: string): boolean => keys.some((key) => key.name === name);
  return keys
    .filter((key) => !USED.has(key))
    .flatMap(({ name: key }) => {
      const meant = [...names]
        .map((name) => mended(key, name))
        .find((one) => one !== undefined && !isKey(one));
      return meant === undefined
        ? []
        : [`The key "${key}" of the option "schemas" has matched no event. Did you mean "${meant}"?`];
    });
}
