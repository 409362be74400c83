import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Interceptor, RSMock, Service, WSMock } from 'choreo-rehearsal';
import { priceRequest, STORE } from '../../support/store-rig';
import { serve, useFolder } from './support';

const at = useFolder();
const BYTES = Buffer.concat([Buffer.of(0x89, 0xff), randomBytes(60_000)]);

/** Node's own client, which decompresses nothing. */
async function post(url) {
  const headers = { 'content-type': 'text/xml', soapaction: '"urn:store:getPrice"' };
  const [reply] = await once(http.request(url, { method: 'POST', headers }).end(priceRequest()), 'response');
  const body = await buffer(reply).catch(() => undefined);
  return { status: reply.statusCode, coding: reply.headers['content-encoding'], body };
}

async function record(contract, listener, options = {}) {
  using service = await serve(listener);
  await using tap = await new Interceptor(options)
    .intercept()
    .to(new Service(contract, { endpoint: `${service.url}/store` }));
  await post(tap.url);
  await tap.trace.settled();
  await tap.trace.save(at('trace.jsonl'));
  return { live: tap.trace, file: at('trace.jsonl') };
}

function sending(coding?) {
  const headers = {
    'content-type': 'image/png',
    ...(coding !== undefined && { 'content-encoding': coding }),
  };
  return (_, reply) => reply.writeHead(200, headers).end(BYTES);
}

async function replayed(contract, replay) {
  const options = { fallback: { replay } };
  await using mock = await (
    contract ? new WSMock('store', contract, options) : new RSMock('store', options)
  ).start();
  const reply = await post(mock.url);
  return { ...reply, verify: () => mock.verify() };
}

test.each(['identity', '', 'binary', 'None'])(
  'bytes with the coding "%s" are stored and replayed',
  async (coding) => {
    const { file } = await record(undefined, sending(coding));

    expect(await replayed(undefined, file)).toMatchObject({ status: 200, body: BYTES });
  },
);

test.each(['binary', 'None', '8bit', 'UTF-8'])('JSON with the coding "%s" is read', async (coding) => {
  const headers = { 'content-type': 'application/json', 'content-encoding': coding };
  const { live } = await record(undefined, (_, reply) => reply.writeHead(200, headers).end('{"n":1}'));

  expect(await live.waitFor({ status: 200, body: { n: 1 } }, { timeout: 500 })).toMatchObject({
    violations: [],
  });
});

describe.each([
  ['REST', undefined],
  ['SOAP', STORE],
])('in %s', (_, contract) => {
  test('an unknown compression is replayed from a live trace as it came, and refused from a file', async () => {
    const { live, file } = await record(contract, sending('zstd'));

    expect(await replayed(contract, live)).toMatchObject({ status: 200, coding: 'zstd', body: BYTES });
    const { status, verify } = await replayed(contract, file);
    expect(status).toBe(500);
    expect(verify).toThrow('Reply #2 cannot be replayed, since its file lacks its body');
  });

  test.each([
    ['only its beginning was kept', sending(), { limits: { maxBodyBytes: 50_000 } }],
    ['the service hung up during its reply', (_, reply) => reply.write(BYTES, () => reply.destroy()), {}],
  ])('a reply is refused when %s', async (reason, listener, options) => {
    for (const recording of Object.values(await record(contract, listener, options))) {
      const { status, verify } = await replayed(contract, recording);
      expect(status).toBe(500);
      expect(verify).toThrow(`Reply #2 cannot be replayed, since ${reason}`);
    }
  });
});

test.each([
  ['no further line', undefined, /^{"n":1}\n$/],
  ['the same line again', '{"n":1}\n', /^({"n":1}\n){2}$/],
  ['a line with a secret', '{"n":2,"password":"Zq81kTr0pLm4x"}\n', /"n":1.*"n":2/s],
])('a body of JSON lines with %s is replayed only once it has ended', async (_, line, whole) => {
  let resolve;
  const opened = new Promise((settle) => (resolve = settle));
  using service = await serve((_, reply) => {
    reply.writeHead(200, { 'content-type': 'application/x-ndjson' }).write('{"n":1}\n');
    resolve(reply);
  });
  await using tap = await new Interceptor()
    .intercept()
    .to(new Service(undefined, { endpoint: `${service.url}/store` }));
  const answered = post(tap.url);
  const reply = await opened;
  await tap.trace.settled();
  if (line) {
    reply.write(line);
    await tap.trace.waitFor({ stream: {} });
  }
  await tap.trace.save(at('open.jsonl'));
  reply.end();
  await answered;
  await tap.trace.settled();
  await tap.trace.save(at('ended.jsonl'));

  expect((await replayed(undefined, at('open.jsonl'))).verify).toThrow('since its body was still open');
  expect(String((await replayed(undefined, at('ended.jsonl'))).body)).toMatch(whole);
});
