import type { Headers } from '@rehearsal/core';
import { getField, isPlainObject } from '@rehearsal/support';
import type { Location } from '../model/models';

function bare(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

/** Each library spells a protocol's own properties in another way: `correlation_id`, `correlationId`, `correlation-id`. */
const PROPERTIES = new Set([
  'correlationid',
  'replyto',
  'contenttype',
  'contentencoding',
  'messageid',
  'appid',
  'userid',
]);

export function headerNamed(headers: Headers, name: string): Headers[string] {
  const own = getField(headers, name) as Headers[string];
  if (own !== undefined) return own;
  const simplified = PROPERTIES.has(bare(name)) ? bare : (text: string): string => text.toLowerCase();
  const wanted = simplified(name);
  return Object.entries(headers).find(
    ([other, value]) => value !== undefined && simplified(other) === wanted,
  )?.[1];
}

function structureIn(text: unknown): unknown {
  try {
    return typeof text === 'string' ? JSON.parse(text) : text;
  } catch {
    return undefined;
  }
}

/** What a runtime expression finds in an event, if that is a single value. */
export function textAt({ part, steps }: Location, headers: Headers, value: unknown): string | undefined {
  const [name = '', ...rest] = steps;
  const header = part === 'header' ? headerNamed(headers, name) : undefined;
  const found =
    part === 'payload'
      ? steps.reduce(getField, value)
      : rest.length === 0
        ? header
        : rest.reduce(getField, structureIn(header));
  const text =
    typeof found === 'number' || typeof found === 'bigint' || typeof found === 'boolean'
      ? String(found)
      : found;
  return typeof text === 'string' && text !== '' ? text : undefined;
}

/** A copy of `root` with `value` at `steps`. What is neither an object nor absent on the way is left as it is. */
export function withValueAtSteps(root: unknown, [step, ...rest]: readonly string[], value: unknown): unknown {
  if (step === undefined) return value;
  if (root !== undefined && !isPlainObject(root)) return root;
  return { ...root, [step]: withValueAtSteps(getField(root, step), rest, value) };
}
