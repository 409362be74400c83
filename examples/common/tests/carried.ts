import assert from 'node:assert/strict';
import type { Execution, Message, MessagePattern, Trace } from 'choreo-rehearsal';
import type { Envelope } from '../event-service';

/** Some messages, and what each says. */
export type Hop = readonly [MessagePattern, (message: Message) => unknown];

export function bodyOf<Body = Record<string, unknown>>(message: Message | undefined): NoInfer<Body> {
  return message?.body?.value as Body;
}

export function eventOf<Data = Record<string, unknown>>(message: Message | undefined): Envelope<Data> {
  return bodyOf<Envelope<Data>>(message);
}

/** Compares as JSON, which is how it all travelled. */
export function assertSame(actual: unknown, expected: unknown): void {
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  assert.deepEqual(plain(actual), plain(expected));
}

/** An expectation of each execution's messages by themselves. */
export function ofEachTrace(check: (trace: Trace) => void): (source: Execution, followUp: Execution) => void {
  return (source, followUp) => [source, followUp].forEach(({ trace }) => check(trace));
}

/** Each hop says the same things as the one before it, as often, and in the same order. */
export function carried(first: Hop, ...others: Hop[]): ReturnType<typeof ofEachTrace> {
  return ofEachTrace((trace) => {
    const said = ([pattern, read]: Hop): unknown[] => trace.filter(pattern).messages.map(read);
    for (const hop of others) assertSame(said(hop), said(first));
  });
}
