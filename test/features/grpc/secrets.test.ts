import { inspect } from 'node:util';
import { GrpcClient, GrpcMock, MockResponse, type MockOptions, type Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { allShown, saved } from '../secrets/shown';
import { VALUE_FIXTURES } from './message-bytes';
import { afterTest, framed, rawCall } from './mock-callers';

const LOGIN = `${VALUE_FIXTURES}/login.proto`;
const PASSWORD = 'Zq81 kTr0/pLmä';
const TOKEN = 'aB3dE5gH7jK9';
const stub = () => new MockResponse();

async function serving(
  options?: MockOptions,
  proto = LOGIN,
): Promise<{ mock: GrpcMock; client: GrpcClient }> {
  const mock = await new GrpcMock('login', proto, options).start();
  afterTest(() => mock.stop());
  return { mock, client: new GrpcClient(proto, { endpoint: mock.url }) };
}

/** All that a trace shows and saves, with whatever is base64 or hex in it also decoded. */
async function searchable(trace: Trace): Promise<string> {
  const text = await allShown(trace);
  const decoded = (pattern: RegExp, encoding: BufferEncoding): string[] =>
    (text.match(pattern) ?? []).map((part) => Buffer.from(part, encoding).toString());
  return [text, ...decoded(/[\w+/]{8,}/g, 'base64'), ...decoded(/\b[\da-f]{8,}/g, 'hex')].join('\n');
}

async function storedSizes(trace: Trace): Promise<number[]> {
  return (await saved(trace)).loaded.messages.map(({ raw }) => raw.length);
}

async function collected(items: AsyncIterable<{ value: unknown }>): Promise<unknown[]> {
  const values = [];
  for await (const { value } of items) values.push(value);
  return values;
}

describe.each([undefined, 'gzip'] as const)('with compression %s', (compress) => {
  test.each([
    ['a short password beside a long one', { password: 'x7', remark: `Bearer ${TOKEN}` }],
    ['a number', { pin: 4821 }],
    ['a secret that only its form shows', { remark: 'card 4111111111111111' }],
  ])('a message with %s is stored without its bytes', async (_, attempt) => {
    const { mock, client } = await serving();
    mock.returnFor('SignIn', stub().replyWith({ greeting: 'hello' }));

    await client.with({ compress }).request('SignIn', attempt);

    for (const { trace } of [mock, client]) {
      expect(await storedSizes(trace)).toEqual([0, trace.messages[1].raw.length]);
      expect(await searchable(trace)).not.toMatch(/"x7"|pin"?: ?4821|4111111111111111|aB3dE5gH7jK9/);
    }
  });

  test('a frame keeps no secret, nor one that another message has named', async () => {
    const { mock, client } = await serving();
    mock.returnFor(
      'Renew',
      stub().replyWithStream({ token: TOKEN }, { greeting: `it was ${PASSWORD}` }, { greeting: 'bye' }),
    );

    await collected(client.with({ compress }).stream('Renew', [{ password: PASSWORD }, { remark: TOKEN }]));

    for (const { trace } of [mock, client]) {
      expect(await searchable(trace)).not.toMatch(/kTr0|aB3dE5gH7jK9/);
      expect((await storedSizes(trace)).filter((size) => size > 0)).toHaveLength(1);
    }
  });
});

test('metadata keeps no secret, also in base64', async () => {
  const { mock, client } = await serving();
  const base64 = (text: string): string => Buffer.from(text).toString('base64');
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    'api-key-bin': base64('Vw42nQ8sLk0'),
    'context-bin': base64(`\n\x0c${TOKEN}`),
    'other-bin': base64(`\xff${PASSWORD}`),
    'region-bin': base64('north'),
  };
  mock.returnFor('SignIn', stub().replyWith({ greeting: 'Vw42nQ8sLk0 is good' }));

  await client.with({ headers }).request('SignIn', { password: PASSWORD });

  expect(await searchable(mock.trace)).not.toMatch(/kTr0|aB3dE5gH7jK9|Vw42nQ8sLk0/);
  expect((await saved(mock.trace)).loaded.messages[0].headers['region-bin']).toBe(base64('north'));
});

test('a status keeps no secret, in its trailers or in its error', async () => {
  const { mock, client } = await serving();
  const detail = { '@type': 'login.Attempt', password: 'q9Z', remark: PASSWORD };
  mock.returnFor(
    'SignIn',
    stub().replyWithFault({ code: 'PERMISSION_DENIED', reason: `${PASSWORD} is wrong`, detail }),
  );

  const error = await client.request('SignIn', { password: PASSWORD }).catch((thrown: unknown) => thrown);

  expect(error).toMatchObject({ reason: `${PASSWORD} is wrong`, details: [{ password: 'q9Z' }] });
  expect(`${inspect(error)} ${JSON.stringify(error)}`).not.toMatch(/kTr0|q9Z/);
  for (const { trace } of [mock, client]) expect(await searchable(trace)).not.toMatch(/kTr0|q9Z/);
});

test('wrong input, a failed matcher and an unmatched call do not quote a secret', async () => {
  const { mock, client } = await serving();
  mock.returnFor('SignIn', stub().whenReceive({ password: TOKEN }).replyWith({}));
  const thrownBy = async (action: () => unknown): Promise<string> => {
    await expect((async () => action())()).rejects.toThrow();
    return (async () => action())().then(String, (error: unknown) => inspect(error));
  };

  const errors = [
    await thrownBy(() => client.request('SignIn', { pin: 'kTr0', password: [PASSWORD] })),
    await thrownBy(() => client.request('SignIn', { password: PASSWORD })),
    await thrownBy(() => expect(mock).toHaveMessage({ body: { password: TOKEN } })),
    await thrownBy(() => mock.verify()),
  ];

  expect(errors.join('\n')).not.toMatch(/kTr0|aB3dE5gH7jK9/);
});

test.each([
  ['is cut short', 'SignIn', [0x12, 40, ...Buffer.from(TOKEN)]],
  ['has its secret in the wrong wire type', 'SignIn', [0x1a, 12, ...Buffer.from(TOKEN)]],
  ['is a frame that is cut short', 'Renew', [0x12, 40, ...Buffer.from(TOKEN)]],
])('a message that %s keeps no secret', async (_, method, payload) => {
  const { mock } = await serving({ fallback: 'sample' });
  const { stream, ended } = rawCall(mock.url, `/login.Login/${method}`);

  stream.end(framed(payload));
  await ended();

  expect(mock.trace.messages.some(({ raw }) => raw.includes(TOKEN))).toBe(true);
  expect(await searchable(mock.trace)).not.toContain(TOKEN.slice(0, 8));
});

test('replay from a file serves stand-ins of the right types', async () => {
  const { mock, client } = await serving();
  const packed = { '@type': 'login.Attempt', user: 'ana', pin: 4821 };
  const session = {
    token: TOKEN,
    private_key: Buffer.from([1, 2]),
    otp: 123987,
    extra: packed,
    credentials: packed,
    greeting: 'hello',
  };
  mock.returnFor('SignIn', stub().replyWith(session));
  await client.request('SignIn', { password: PASSWORD });

  const double = await serving({ fallback: { replay: (await saved(client.trace)).loaded } });
  const { value } = await double.client.request('SignIn', { password: 'another' });

  expect(value).toMatchObject({
    greeting: 'hello',
    extra: { user: 'ana' },
    credentials: { '@type': expect.stringContaining('/') },
  });
  expect(value.token).not.toMatch(/^$|redacted|aB3dE5gH7jK9/);
  expect([value.private_key.length, value.otp, value.extra.pin]).not.toContain(0);
  expect(double.client.trace).toBeValid();
});

test('a file gives back the values and the bytes of messages that have no secret', async () => {
  const { mock, client } = await serving({}, `${VALUE_FIXTURES}/kinds.proto`);
  const scalars = {
    ...{ a_double: -0, a_float: NaN, an_int64: '-9007199254740993', a_uint64: '18446744073709551615' },
    ...{ some_bytes: Buffer.from([0, 255]), '#unknown': Buffer.from([0xa0, 6, 1]) },
  };
  mock.returnFor('Scalar', stub().replyWith(scalars));
  mock.returnFor('Json', stub().replyWith(null));
  mock.returnFor('Wrap', stub().replyWith('text'));
  await client.request('Scalar', scalars);
  await client.request('Json', { $binary: 'a', $number: 1 });
  await client.request('Wrap', 0);
  const contents = ({ messages }: Trace): unknown[] => messages.map(({ body, raw }) => [body?.value, raw]);

  const { loaded } = await saved(client.trace);

  expect(loaded.messages.map(({ body }) => body?.value)).toMatchObject([
    scalars,
    scalars,
    { $binary: 'a' },
    null,
    0,
    'text',
  ]);
  expect(contents(loaded)).toEqual(contents(client.trace));
  expect(contents((await saved(loaded)).loaded)).toEqual(contents(client.trace));
});
