import { isUtf8 } from 'node:buffer';
import type { Headers } from '@rehearsal/core';
import { formatValue, lazy, loadDependency, suggest, UsageError } from '@rehearsal/support';
import type { Frame } from '../framing';

const FIELDS = ['event', 'id', 'retry'];

const library = lazy(() => loadDependency<typeof import('eventsource-parser')>('eventsource-parser'));

interface ReadEvent {
  readonly data: Buffer;
  readonly headers: Headers;
  readonly garbledHeaders: readonly string[];
}

/** The data and fields of a block of lines; undefined if it has no data, and so is no event. */
export function readEvent(block: Buffer): ReadEvent | undefined {
  const headers: Record<string, string> = {};
  const garbledHeaders: string[] = [];
  let data: Buffer | undefined;
  const parser = library().createParser({
    onRetry: (retry) => (headers.retry = String(retry)),
    onEvent: (event) => {
      data = Buffer.from(event.data, 'latin1');
      for (const name of ['event', 'id'] as const) {
        const field = event[name];
        if (field === undefined) continue;
        const bytes = Buffer.from(field, 'latin1');
        headers[name] = bytes.toString();
        if (!isUtf8(bytes)) garbledHeaders.push(name);
      }
    },
  });
  // As Latin-1 the data keeps its very bytes. The line ends close a block that was kept only in part.
  parser.feed(`\n${block.toString('latin1')}\n\n`);
  return data && { data, headers, garbledHeaders };
}

function writeField([name, value]: [string, unknown]): string {
  if (!FIELDS.includes(name)) {
    throw new UsageError(`A server-sent event has no field "${name}". ${suggest(name, FIELDS)}`);
  }
  const isRetry = name === 'retry';
  if (typeof value === 'string' && (isRetry ? /^\d+$/ : /^[^\r\n\0]*$/).test(value))
    return `${name}: ${value}\n`;
  const wanted = isRetry ? 'a whole number of milliseconds' : 'one line of text';
  throw new UsageError(`A server-sent event's ${name} is ${wanted}, not ${formatValue(value)}.`);
}

/** Throws `UsageError` for what an event cannot hold. */
export function writeEvent({ payload, headers = {} }: Frame): Buffer {
  if (!isUtf8(payload))
    throw new UsageError('A server-sent event carries text, and these bytes are not UTF-8.');
  const fields = Object.entries(headers).filter(([, value]) => value !== undefined);
  const data = payload.toString().replace(/\r\n?|\n/g, '\ndata: ');
  return Buffer.from(`${fields.map(writeField).join('')}data: ${data}\n\n`);
}
