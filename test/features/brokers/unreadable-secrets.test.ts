import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';
import { RSMock, Trace, type Broker } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { startTestBroker } from '../../support/test-broker';
import { avroOf, brokerFor, inBase64, objectOf, scratchFile, sendTo, TEXT } from './small-document';

const PASSWORD = 'Zq8xT4mWv9Lp7Hs2Kd5R';
const JSON_LOGIN = JSON.stringify({ password: PASSWORD });
const LOGIN = { Login: avroOf({ password: 'string' }) };
const avroText = (text: string): Buffer => Buffer.concat([Buffer.from([text.length * 2]), Buffer.from(text)]);
const AVRO_LOGIN = avroText(PASSWORD);

/** What is printed and saved, followed by whatever it has in base64. */
async function shownBy({ trace }: Pick<Broker, 'trace'>): Promise<{ shown: string; raw: Buffer }> {
  const file = scratchFile('jsonl');
  await trace.save(file);
  const text = [readFileSync(file, 'utf8'), trace.toString(), inspect(trace.messages)].join('\n');
  const decoded =
    text.match(/[\w+/]{16,}/g)?.map((run) => Buffer.from(run, 'base64').toString('latin1')) ?? [];
  return { shown: [text, ...decoded].join('\n'), raw: (await Trace.load(file)).messages[0]!.raw };
}

test.each([
  ['Avro with an added field', LOGIN, Buffer.concat([AVRO_LOGIN, Buffer.from([2])])],
  ['Avro whose bytes are all printable', LOGIN, Buffer.concat([AVRO_LOGIN, avroText('a'.repeat(20))])],
  ['Avro after a schema id', LOGIN, Buffer.concat([Buffer.from([0, 0, 0, 0, 1]), AVRO_LOGIN])],
  ['broken Avro in data_base64', LOGIN, inBase64(Buffer.concat([AVRO_LOGIN, Buffer.from([2])]))],
  [
    'bytes where JSON is due',
    { Login: { payload: objectOf({ password: TEXT }) } },
    Buffer.from(`\x02${PASSWORD}`),
  ],
  [
    'Protobuf',
    {
      Login: {
        payload: { schemaFormat: 'application/vnd.google.protobuf;version=3', schema: 'message A {}' },
      },
    },
    AVRO_LOGIN,
  ],
])('%s is withheld, and shows no absence', async (_, messages, payload) => {
  await using broker = await brokerFor(messages);
  await sendTo(broker, payload);
  const { shown, raw } = await shownBy(broker);

  expect(shown).not.toContain(PASSWORD);
  expect(raw).toHaveLength(0);
  expect(() => expect(broker).not.toHaveMessage({ body: { password: 'x' } })).toThrow('could not be read');
});

test('text that only breaks its contract is still shown', async () => {
  await using broker = await brokerFor({ Login: { payload: objectOf({ password: TEXT }) } });
  await sendTo(broker, '{"user": "ana');

  expect((await shownBy(broker)).raw.toString()).toBe('{"user": "ana');
});

test.each([
  ['Avro', LOGIN, inBase64(AVRO_LOGIN, 'application/avro')],
  ['Avro, beside a secret attribute', LOGIN, { ...inBase64(AVRO_LOGIN), authtoken: 'k7Qx92mBk7Qx' }],
  ['JSON, beside a secret attribute', { Any: {} }, { ...inBase64(JSON_LOGIN), authtoken: 'k7Qx92mBk7Qx' }],
  [
    'text, beside a secret attribute',
    { Any: {} },
    { ...inBase64(`password=${PASSWORD}`), authtoken: 'k7Qx92mBk7Qx' },
  ],
  ['JSON, in a batch', { Any: {} }, [inBase64(JSON_LOGIN)]],
])('a secret in data_base64 is hidden: %s', async (_, messages, payload) => {
  await using broker = await brokerFor(messages);
  await sendTo(broker, payload);
  const { shown } = await shownBy(broker);

  expect(shown).toContain('com.shop.paid');
  expect(shown).not.toContain(PASSWORD);
  expect(shown).not.toContain('k7Qx92mB');
});

test('a secret in data_base64 is hidden over HTTP too', async () => {
  await using inbox = await new RSMock('inbox').start();
  const body = JSON.stringify({ ...inBase64(JSON_LOGIN), authtoken: 'k7Qx92mBk7Qx' });
  await (
    await fetch(inbox.url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
  ).text();

  expect(inbox).toHaveMessage({ body: { password: PASSWORD } });
  expect((await shownBy(inbox)).shown).not.toContain(PASSWORD);
});

describe('with no content encoding', () => {
  test.each([0, 2, 6, 9])('deflate of level %d is read, redacted and altered', async (level) => {
    await using broker = await startTestBroker();
    broker.on({}).alter('user', 'ana');
    const { raw } = await sendTo(
      broker,
      deflateSync(JSON.stringify({ password: PASSWORD, user: 'ben' }), { level }),
    );

    expect(JSON.parse(inflateSync(raw).toString())).toEqual({ password: PASSWORD, user: 'ana' });
    expect(JSON.parse((await shownBy(broker)).raw.toString())).toEqual({
      password: '[redacted]',
      user: 'ana',
    });
  });

  test.each([
    ['gzip that is cut off', gzipSync(JSON_LOGIN).subarray(0, -6)],
    ['deflate that is cut off', deflateSync(JSON_LOGIN).subarray(0, -3)],
    ['gzip in data_base64', inBase64(gzipSync(JSON_LOGIN))],
  ])('%s is stored without its bytes', async (_, payload) => {
    await using broker = await startTestBroker();
    await sendTo(broker, payload);

    expect((await shownBy(broker)).raw).toHaveLength(0);
  });

  test('text and Avro that only begin as zlib does are left alone', async () => {
    await using broker = await brokerFor({ Row: avroOf({ a: 'int', b: 'int' }) });
    broker.on({ url: 'orders' }).alter('a', 1);

    expect((await broker.publish('other', 'x^2')).body?.value).toBe('x^2');
    expect((await sendTo(broker, Buffer.from([0x78, 0x9c, 1]))).raw).toEqual(Buffer.from([2, 0x9c, 1]));
  });
});
