import { readFileSync } from 'node:fs';
import { FileError, MockResponse, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const sample = Trace.from([
  { from: 'a', to: 'b', operation: 'greet', body: { name: 'João' } },
  { kind: 'response', body: 'olá' },
]);

async function saved(trace: Trace): Promise<string> {
  const file = `${rig.files({ other: '' })}-folder/trace.jsonl`;
  await trace.save(file);
  return readFileSync(file, 'utf8');
}

const load = (content: string | Buffer): Promise<Trace> => Trace.load(rig.files({ 'trace.jsonl': content }));

test('a recorded trace comes back with its values, XML, bytes and pairs', async () => {
  const mock = await rig.mock();
  mock.returnFor(
    'getPrice',
    new MockResponse().replyWithSequence(Infinity, new MockResponse().replyWithFault()),
  );
  const client = rig.client(mock, { compress: 'br' });
  await client.request('getPrice', ' a & b ');
  await client.exchange('getPrice', 'tea');
  const loaded = await load(await saved(mock.trace));
  const facts = (trace: Trace): unknown =>
    trace.messages.map((message) => [message.toJSON(), message.time, message.raw, message.body?.toXml()]);
  expect(facts(loaded)).toEqual(facts(mock.trace));
  expect(loaded).toHaveMessage({ body: { price: Infinity }, answers: { body: { name: ' a & b ' } } });
  expect(await saved(loaded)).toBe(await saved(mock.trace));
});

test('values that JSON lacks survive', async () => {
  const body = {
    list: [NaN, -0, -Infinity, null],
    bytes: Buffer.from([0, 255]),
    $number: '1',
    $$binary: 'a\u2028b',
  };
  expect((await load(await saved(Trace.from([{ body }])))).messages[0]?.body?.value).toEqual(body);
});

test.each<[string, (text: string) => string | Buffer]>([
  ['CRLF and blank lines', (text) => text.replaceAll('\n', '\r\n\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['no last line break', (text) => text.trimEnd()],
])('a file opens with %s', async (_, resave) => {
  const loaded = await load(resave(await saved(sample)));
  expect([loaded.toString(), loaded.truncated]).toEqual([sample.toString(), false]);
});

test('a file that was cut off opens up to its last whole message, and proves no absence', async () => {
  const text = await saved(sample);
  const loaded = await load(text.slice(0, text.indexOf('olá')));
  expect([loaded.length, loaded.truncated]).toEqual([1, true]);
  expect(loaded).toHaveMessage({ operation: 'greet' });
  expect(() => expect(loaded).not.toHaveMessage({ kind: 'fault' })).toThrow('The trace file was cut off');
  expect(() => expect(loaded).toHaveMessage({ operation: 'greet' }, 1)).toThrow('The trace file was cut off');
});

test('a trace that was cut off stays so when it is copied or saved again', async () => {
  const text = await saved(sample);
  const cut = await load(text.slice(0, text.indexOf('olá')));
  const copies = [Trace.from(cut), cut.snapshot(), await load(await saved(cut))];
  expect(copies.map(({ length, truncated }) => [length, truncated])).toEqual(Array(3).fill([1, true]));
});

test('messages that are copied to another trace keep their secrets', async () => {
  const paying = Trace.from([{ operation: 'pay', body: { card: 'visa', amount: 3 } }], { redact: ['card'] });
  const text = await saved(Trace.from([...sample, ...paying]));
  expect(text).toContain('{"card":"[redacted]","amount":3}');
  expect(text).not.toContain('visa');
});

test.each<[string, (text: string) => string]>([
  ['trace.jsonl: not a trace file: it is empty.', () => ''],
  ['trace.jsonl:1: not a trace file', () => '<xml/>'],
  [
    'trace.jsonl:1: this file has format version 2, and this release reads up to 1.',
    (text) => text.replace(':1}', ':2}'),
  ],
  ['trace.jsonl:2: this line is not a JSON object.', (text) => text.replace('{"id":1', '"id":1')],
  [
    'trace.jsonl:3: the message\'s "kind" is missing or of the wrong type.',
    (text) => text.replace('"response"', '1'),
  ],
  ['trace.jsonl:5: there is more after the end of the trace.', (text) => text + text],
])('%s', async (words, spoil) => {
  const error = await failureOf(load(spoil(await saved(sample))));
  expect(error).toBeInstanceOf(FileError);
  expect(error.message).toContain(words);
});

test('a file that is missing, or cannot be written, is named', async () => {
  const file = rig.files({ plain: '' });
  await expect(Trace.load(`${file}.jsonl`)).rejects.toThrow(`${file}.jsonl: `);
  await expect(sample.save(`${file}/trace.jsonl`)).rejects.toThrow(`${file}/trace.jsonl: cannot be written`);
});
