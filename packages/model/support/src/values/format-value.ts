import { inspect, types } from 'node:util';
import { isAsymmetricMatcher } from './asymmetric-matcher';
import { isPlainObject } from './plain-object';

function formatFields(value: object, room: number): string {
  const isList = Array.isArray(value);
  const parts: string[] = [];
  let used = 0;
  for (const [name, field] of Object.entries(value)) {
    if (field === undefined && !isList) continue;
    if (used > room) {
      parts.push('...');
      break;
    }
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
    const part = `${isList ? '' : `${key}: `}${formatValue(field, room - used - key.length)}`;
    parts.push(part);
    used += part.length + 2;
  }
  if (isList) return `[${parts.join(', ')}]`;
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}

/** A value on one line, as it would be written in a test, cut to about `room` characters. */
export function formatValue(value: unknown, room = 200): string {
  if (typeof value === 'string') {
    const longest = Math.max(room, 40);
    return JSON.stringify(value.length > longest ? `${value.slice(0, longest)}...` : value);
  }
  if (typeof value === 'function') return `[Function${value.name === '' ? '' : ` ${value.name}`}]`;
  if (Buffer.isBuffer(value)) {
    return `<${value.length} bytes ${value.toString('hex', 0, 16)}${value.length > 16 ? '...' : ''}>`;
  }
  if (types.isDate(value)) return inspect(value);
  if (isAsymmetricMatcher(value)) {
    return value.toAsymmetricMatcher?.() ?? `${value.toString()} ${formatValue(value.sample, room)}`;
  }
  if (Array.isArray(value) || isPlainObject(value)) return formatFields(value, room);
  return inspect(value, { breakLength: Infinity, depth: 2 });
}
