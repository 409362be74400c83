import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { MessageRecord } from '@rehearsal/core';
import { Broker, Trace, type Message, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

function record(trace: Trace, fields: Partial<MessageRecord> = {}): Message {
  return trace.recorder.record({
    kind: 'event',
    from: 'shop',
    url: 'orders',
    operation: 'orders',
    ...fields,
  });
}

function matches(fields: Partial<MessageRecord>, pattern: MessagePattern): boolean {
  const trace = new Trace();
  record(trace, fields);
  return trace.filter(pattern).length === 1;
}

const LONG_SEVEN = Buffer.from('0000000000000007', 'hex');

test.each<[string | Buffer | undefined, unknown, boolean]>([
  ['a', 'a', true],
  ['a', 'b', false],
  ['a', Buffer.from('a'), true],
  ['a', undefined, false],
  ['7', 7, true],
  ['{"id":7}', { id: 7 }, true],
  ['{"id":7}', { id: 8 }, false],
  ['', undefined, false],
  [undefined, undefined, true],
  [undefined, null, true],
  [LONG_SEVEN, LONG_SEVEN, true],
  [LONG_SEVEN, expect.any(String), false],
])('the key %p and the pattern %p match: %p', (raw, key, isMatch) => {
  expect(matches({ rawKey: raw === undefined ? raw : Buffer.from(raw) }, { key })).toBe(isMatch);
});

test('a group and a receiver hold of the same delivery', () => {
  const deliveries = [
    { to: 'bank', group: 'payments', outcome: 'delivered', time: 1 },
    { to: 'audit', group: 'ledger', outcome: 'delivered', time: 2 },
  ] as const;
  expect(matches({ deliveries }, { group: 'ledger' })).toBe(true);
  expect(matches({ deliveries }, { to: 'audit', group: 'ledger' })).toBe(true);
  expect(matches({ deliveries }, { to: 'bank', group: 'ledger' })).toBe(false);
  expect(matches({}, { group: 'ledger' })).toBe(false);
});

test('an offset that is not known yet matches no test, and shows no absence', async () => {
  const trace = new Trace();
  const message = record(trace, { partition: 1, outcome: 'pending' });
  trace.recorder.launch(message);
  expect(trace.filter({ offset: (offset) => offset !== 3 })).toHaveLength(0);
  expect(() => expect(trace).not.toHaveMessage({ offset: 3 })).toThrow('too early');
  expect(trace).not.toHaveMessage({ partition: 0 });

  const placed = trace.waitFor({ offset: 3 });
  trace.recorder.update(message, { offset: 3 });
  trace.recorder.update(message, { outcome: 'delivered' });
  trace.recorder.land(message);
  expect(await placed).toMatchObject({ partition: 1, offset: 3 });

  record(trace, { partition: 1, outcome: 'delivered' });
  expect(() => expect(trace).not.toHaveMessage({ offset: 4 })).toThrow('has not said what their offsets are');
});

test('a trace file keeps what a record has, and no secret of its key', async () => {
  const folder = await mkdtemp(path.join(tmpdir(), 'records-'));
  const file = path.join(folder, 'trace.jsonl');
  const trace = new Trace();
  const deliveries = [{ to: 'bank', group: 'payments', outcome: 'delivered', time: 1 }] as const;
  record(trace, { rawKey: LONG_SEVEN, partition: 0, offset: 0, deliveries });
  record(trace, { rawKey: Buffer.from('{"password":"hunter2-hunter2"}'), raw: Buffer.alloc(0) });
  record(trace, { rawKey: Buffer.from('hunter2-hunter2'), partition: 2, offset: 5, outcome: 'aborted' });
  try {
    await trace.save(file);
    expect(await readFile(file, 'utf8')).not.toContain('hunter2');
    const loaded = await Trace.load(file);
    expect(loaded).toHaveMessage({ key: LONG_SEVEN, partition: 0, offset: 0, group: 'payments' });
    expect(String(trace.messages[2])).toMatch(
      /\[key .\[redacted\]., partition 2, offset 5; aborted with its transaction\]$/,
    );
  } finally {
    await rm(folder, { recursive: true });
  }
});

test.each([{ key: 'a' }, { partition: 0 }])('MQTT refuses %p by name', async (options) => {
  await using broker = await new Broker().start();
  expect(() => expect(broker).not.toHaveMessage(options)).toThrow("only Kafka's records have");
  await expect(broker.publish('orders', 1, options)).rejects.toThrow(
    `"${Object.keys(options).join()}" is for Kafka; this broker speaks MQTT.`,
  );
});
