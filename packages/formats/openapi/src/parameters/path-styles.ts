import type { Outline } from '@rehearsal/json-schema';
import { isPlainObject } from '@rehearsal/support';
import type { Serialization } from '../model/operation-model';
import { joinValue, splitPair, splitValue } from './delimited';
import { IN_PATH } from './escaping';

export function writePathValue(name: string, value: unknown, how: Serialization): string {
  const text = joinValue(value, how, IN_PATH);
  if (how.style !== 'matrix') return how.style === 'label' ? `.${text}` : text;
  if (how.explode && isPlainObject(value)) return `;${text}`;
  const label = IN_PATH.write(name);
  const entries = how.explode && Array.isArray(value) ? text.split(';') : [text];
  return entries.map((entry) => (entry === '' ? `;${label}` : `;${label}=${entry}`)).join('');
}

/** Undefined if the text lacks its style's prefix. */
export function readPathValue(name: string, raw: string, how: Serialization, outline: Outline): unknown {
  const split = (text: string): unknown => splitValue(text, how, outline, IN_PATH);
  if (how.style === 'label') return raw.startsWith('.') ? split(raw.slice(1)) : undefined;
  if (how.style !== 'matrix') return split(raw);
  if (!raw.startsWith(';')) return undefined;
  if (how.explode && outline.types.has('object')) return split(raw.slice(1));
  const pairs = raw.slice(1).split(';').map(splitPair);
  const isOurs = pairs.every(([label]) => IN_PATH.read(label) === name);
  return isOurs ? split(pairs.map(([, text]) => text).join(';')) : undefined;
}
